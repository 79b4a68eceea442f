"""Runs the top Makefile's packaging targets on the tools under test."""

import shutil

from tests.support.harness import BIN, ROOT, TOOLS, ToolTest

HELLO = ROOT / "samples/hello/hello.s"


class InstallTest(ToolTest):
    def make(self, *words):
        """Uses a copy of the tools under test, which is gone again before anything installed runs."""
        build = self.path("build")
        shutil.copytree(BIN, build / "bin")
        built = [f"--old-file={build}/bin/{tool}" for tool in TOOLS]
        self.command("make", "-sC", ROOT, f"BUILD={build}", f"SUBMAKE=make {' '.join(built)}", *built, *words,
                     env={"MAKEFLAGS": ""})
        for package in [*build.glob("*.deb"), *build.glob("*.tar.gz")]:
            package.rename(self.path(package.name))
        shutil.rmtree(build)

    def expect_working_tools(self, prefix):
        self.command(prefix / "libexec/mipskit/as", HELLO, "-o", "hello.o")
        self.command(prefix / "libexec/mipskit/ld", "hello.o", "-o", "hello")
        self.assertEqual(self.command(prefix / "bin/mrun", "hello").out, "Hello, world!\n")
