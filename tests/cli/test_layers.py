"""The #include lines point the way that the architecture says."""

import re
import unittest

from tests.harness import ROOT

MAY_INCLUDE = {
    "common": {"common"},
    "asm": {"common", "asm"},
    "ld": {"common", "ld"},
    "loader": {"common", "loader"},
    "sim": {"common", "loader", "sim"},
}
# mrun's driver sees the other two stages, through their public headers alone.
DRIVER = re.compile(r"sim/(main|build|options)\.[ch]|sim/driver/.*")
PUBLIC_HEADERS = {"asm/assemble.h", "ld/link.h"}


def includes():
    for folder in MAY_INCLUDE:
        for file in sorted((ROOT / folder).rglob("*")):
            if file.suffix in (".c", ".h", ".l", ".y", ".def"):
                for header in re.findall(r'^\s*#\s*include "(.+)"', file.read_text(), re.MULTILINE):
                    yield file.relative_to(ROOT).as_posix(), header


def is_allowed(file, header):
    if "/" not in header:  # only a generated file may be named without its folder
        return not (ROOT / file).with_name(header).exists()
    return (header.split("/")[0] in MAY_INCLUDE[file.split("/")[0]]
            or DRIVER.fullmatch(file) and header in PUBLIC_HEADERS)


class Layers(unittest.TestCase):
    def test_includes_point_downwards(self):
        found = list(includes())
        self.assertEqual({file.split("/")[0] for file, _ in found}, set(MAY_INCLUDE))
        self.assertEqual([pair for pair in found if not is_allowed(*pair)], [])
