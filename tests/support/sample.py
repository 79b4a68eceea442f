"""Builds and runs a copy of a folder of samples/, as its reader would."""

import shutil

from tests.support.harness import BIN, ROOT, ToolTest


class SampleTest(ToolTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "packaging", self.path("packaging"))
        self.folder /= "samples"
        shutil.copytree(ROOT / "samples", self.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("build"))

    def make(self, sample, *words, **options):
        return self.command("make", "-s", f"MIPSKIT_BIN={BIN}", *words, cwd=sample, env={"MAKEFLAGS": ""}, **options)

    def expect_output(self, sample, *words):
        result = self.make(sample, *words)
        self.assertEqual(result.out, self.read(f"{sample}/expected.txt"))
        return result
