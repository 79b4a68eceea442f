"""The source archive and the Debian package work with nothing of the checkout."""

import os
import shutil

from tests.support.harness import ENGINES
from tests.support.install import InstallTest


class Packages(InstallTest):
    def test_debian_package(self):
        self.make("deb")
        package, = self.folder.glob("mipskit_*.deb")
        self.assertPrints(self.command("dpkg-deb", "--field", package, "Depends"), "libc6",
                          *(["libzydis"] if "jit" in ENGINES else []))
        self.command("dpkg-deb", "--extract", package, "root")
        self.expect_working_tools(self.path("root/usr"))
        self.assertIn("elfutils", self.read("root/usr/share/doc/mipskit/NOTICES"))

    def test_source_archive_builds_and_installs(self):
        self.make("dist")
        archive, = self.folder.glob("mipskit-*.tar.gz")
        self.command("tar", "xf", archive)
        tree = self.path(archive.name.removesuffix(".tar.gz"))
        self.command("make", f"-j{os.cpu_count()}", "install", "CFLAGS=-O0", f"PREFIX={self.path('prefix')}",
                     cwd=tree, env={"MAKEFLAGS": ""}, seconds=300)
        shutil.rmtree(tree)
        self.expect_working_tools(self.path("prefix"))
