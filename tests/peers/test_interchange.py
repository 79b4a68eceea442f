"""Each of our tools can stand in for its GNU or QEMU counterpart, and GNU's tools read our files."""

import itertools
import re

from tests.support.harness import add_test
from tests.support.peer import BIG, LITTLE, PeerTest

MAIN = """\
        .globl  __start
        .text
__start:
        la      $a1, message
        lw      $a2, length
        jal     say
        lw      $t0, pointer
        lbu     $a0, 0($t0)
        li      $v0, 4001
        syscall
        .data
        .space  0x8000                  # so that %hi has to round up
message:
        .ascii  "linked\\n"
pointer:
        .word   status + 1
"""
SAY = """\
        .globl  say, length, status
        .text
say:    li      $a0, 1
        li      $v0, 4004
        syscall
        jr      $ra
        .data
length: .word   7
status: .byte   1, 42
"""


class Interchange(PeerTest):
    def build(self, assembler, linker, target):
        for name, text in (("main", MAIN), ("say", SAY)):
            if assembler == "mas":
                self.assemble(name, text, target.flag)
            else:
                self.gnu("as", self.write(f"{name}.s", text), "-o", f"{name}.o", target=target)
        words = ("main.o", "say.o", "-o", "a")
        result = self.mld(*words) if linker == "mld" else self.gnu("ld", *words, target=target)
        self.assertEqual(result.err, "")

    def combination(self, assembler, linker, runner, target):
        self.build(assembler, linker, target)
        self.assertEqual(self.command("mrun" if runner == "mrun" else target.qemu, "a", status=42).out, "linked\n")
        for file in ("main.o", "say.o", "a"):
            self.assertSoundElf(file)

    def lines_are_found(self, linker, target):
        self.build("mas", linker, target)
        symbols = {name: int(address, 16) for address, name in re.findall(r"(\w+) T (\w+)", self.gnu("nm", "a").out)}
        for name, offset, place in [("__start", 0, "main.s:4"), ("__start", 4, "main.s:4"),
                                    ("__start", 16, "main.s:6"), ("say", 8, "say.s:5")]:
            found = self.gnu("addr2line", "-fse", "a", hex(symbols[name] + offset)).out
            self.assertEqual(found.split(), [name, place])


for order in (LITTLE, BIG):
    for tools in itertools.product(("mas", "as"), ("mld", "ld"), ("mrun", "qemu")):
        add_test(Interchange, f"{order.name}/{'+'.join(tools)}", Interchange.combination, *tools, order)
    for each in ("mld", "ld"):
        add_test(Interchange, f"{order.name}/lines/{each}", Interchange.lines_are_found, each, order)
