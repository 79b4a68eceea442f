"""Every row of the instruction table encodes as GNU as encodes it."""

import random

from tests.support.isa import instruction, read_rows
from tests.support.peer import BIG, LITTLE, NO_EXTRA_SYNC, PeerTest

TRIES = 24


def lines_for(dice, row):
    for _ in range(TRIES):
        # A call may not link into the register that it reads.
        source, link = dice.sample(range(31), 2)
        given = {"RS": f"${source}", "RD": f"${link}"} if "LINKS" in row.flags else {}
        label = dice.choice(["__start", "last"])
        yield instruction(dice, row, range(32), BRANCH=label, JUMP=label, **given)
        yield "nop"


class Encoding(PeerTest):
    def link(self, name, target):
        self.gnu("ld", "-Ttext=0x1234560", "-o", name, f"{name}.o", target=target)
        return [f"{word:08x}" for word in target.words(self.section(name, ".text", target))]

    def compare(self, target):
        dice = random.Random(1)
        lines = [line for row in read_rows() for line in lines_for(dice, row)]
        text = "\n".join([".set noreorder", ".set noat", ".globl __start", "__start:", *lines, "last: nop\n"])
        self.assemble("ours", text, target.flag)
        self.write("gnu.s", text.replace("rfe", ".set push; .set fp=32; .set mips1; rfe; .set pop"))
        self.gnu("as", "-mfp64", NO_EXTRA_SYNC, "gnu.s", "-o", "gnu.o", target=target)

        ours, theirs = self.link("ours", target), self.link("gnu", target)
        self.assertGreater(min(len(ours), len(theirs)), len(lines))
        self.assertEqual([entry for entry in zip(lines, ours, theirs) if entry[1] != entry[2]][:20], [])

    def test_little_endian(self):
        self.compare(LITTLE)

    def test_big_endian(self):
        self.compare(BIG)
