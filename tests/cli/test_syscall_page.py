"""The tables in docs/reference/syscalls.md are those of common/isa/syscalls.def. UPDATE=1 rewrites them."""

import os
import re
import unittest

from tests.support.harness import ROOT

PAGE = ROOT / "docs/reference/syscalls.md"
TABLE = (ROOT / "common/isa/syscalls.def").read_text()


def registers(names):
    return ", ".join(f"`${name.lower()}`" for name in re.findall(r"\w+", names))


def meaning(text):
    return re.sub(r"\$\w+", r"`\g<0>`", text)


def classroom_rows():
    rows = re.findall(r'^CLASSROOM\((\d+), +(\w+), +\(.*?\), +\((.*?)\), +"(.*)"\)', TABLE, re.MULTILINE)
    return ["| `$v0` | Name | Meaning | Sets |", "|---|---|---|---|",
            *(f"| {number} | {name} | {meaning(text)} | {registers(sets)} |" for number, name, sets, text in rows)]


def linux_rows():
    rows = re.findall(r'^LINUX\((\d+), +(\w+), +\d, +"(.*)"\)', TABLE, re.MULTILINE)
    return ["| `$v0` | Name | Meaning |", "|---|---|---|",
            *(f"| {number} | {name} | {meaning(text)} |" for number, name, text in rows)]


class SyscallPage(unittest.TestCase):
    def test_is_up_to_date(self):
        page = PAGE.read_text()
        for family, rows in ("CLASSROOM", classroom_rows()), ("LINUX", linux_rows()):
            self.assertEqual(len(rows) - 2, TABLE.count(f"\n{family}("), "a row was not understood")
            before, marker, rest = page.partition(f"<!-- {family} -->\n")
            page = before + marker + "\n".join(rows) + "\n" + rest[rest.index("<!-- end -->"):]
        if os.environ.get("UPDATE"):
            PAGE.write_text(page)
        self.assertTrue(page == PAGE.read_text(), "stale: run UPDATE=1 make test ONLY=SyscallPage")
