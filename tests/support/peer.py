"""The independent tools that ours are compared with. `make deps-dev` installs them."""

import itertools
import os
import struct
from dataclasses import dataclass

from tests.support.harness import ToolTest

CLANG = os.environ.get("CLANG", "clang-19")
# Debian's GNU as works around a fault of one processor by adding a sync before each ll.
NO_EXTRA_SYNC = "-mno-fix-loongson3-llsc"


@dataclass(frozen=True)
class Target:
    name: str
    flag: str
    order: str  # as the struct module writes it

    def tool(self, name):
        return f"{self.name}-linux-gnu-{name}"

    @property
    def qemu(self):
        return f"qemu-{self.name}"

    def words(self, data):
        return list(struct.unpack(f"{self.order}{len(data) // 4}I", data))


LITTLE, BIG = Target("mipsel", "-EL", "<"), Target("mips", "-EB", ">")


class PeerTest(ToolTest):
    def gnu(self, tool, *words, target=LITTLE, **options):
        flags = ["-mips32r2", "-G0"] if tool == "as" else []
        return self.command(target.tool(tool), *flags, *words, **options)

    def section(self, file, name, target=LITTLE):
        self.gnu("objcopy", f"--dump-section={name}=section.bin", file, "section.elf", target=target)
        return self.read_bytes("section.bin")

    def assertSoundElf(self, file):
        result = self.gnu("readelf", "--all", "--debug-dump=info,line,abbrev,aranges", file)
        self.assertEqual(result.err, "")

    def assertSameItems(self, ours, theirs, what):
        """Shows only the first few differences, since one slip may shift all the rest."""
        pairs = enumerate(itertools.zip_longest(ours, theirs))
        self.assertEqual([(index, mine, right) for index, (mine, right) in pairs if mine != right][:5], [], what)
