"""The base class of the linker's tests."""

import re

from tests.support.elf import Elf
from tests.support.harness import ToolTest

PRINT_A0 = "li $v0, 1\nsyscall\n"
EXIT = "li $v0, 10\nsyscall\n"

# Two files that need each kind of hole, and a %hi that carries.
TOTAL = {
    "main": """\
        .data
table:  .word twice, label
        .space 0x8000
label:  .asciiz "Total: "
        .text
        .globl main
main:   la   $a0, label
        li   $v0, 4
        syscall
        lw   $a0, count
        jal  twice
        move $a0, $v0
        b    show
""",
    "util": """\
        .data
        .globl count, twice, show
count:  .word 21
        .text
twice:  addu $v0, $a0, $a0
        jr   $ra
show:   li   $v0, 1
        syscall
"""}


def routine(name, body):
    return f".text\n.globl {name}\n{name}: {body}\njr $ra\n"


def printing(*lines):
    """A main that prints what the lines leave in $v0."""
    return ".text\n.globl main\nmain:\n" + "\n".join(lines) + "\nmove $a0, $v0\n" + PRINT_A0 + EXIT


def explained_patches(text):
    """Each patch that --explain shows: (address, type, word before, word after, its instruction)."""
    pattern = r"^    0x(\w{8})  (R_MIPS_\w+) .*\n.*\n +0x(\w{8}) .*->  0x(\w{8})  (.*)$"
    return [(int(address, 16), kind, int(before, 16), int(after, 16), instruction)
            for address, kind, before, after, instruction in re.findall(pattern, text, re.MULTILINE)]


class LinkTest(ToolTest):
    def objects(self, *flags, **sources):
        return [self.assemble(name, source, *flags) for name, source in sources.items()]

    def archive(self, name, modifiers="rcs", **sources):
        self.command("ar", modifiers, name, *self.objects(**sources))
        return name

    def link(self, *words, output="prog"):
        self.mld("-o", output, *words)
        return Elf(self.read_bytes(output))

    def output_of(self, *words):
        self.link(*words)
        return self.mrun("prog").out

    def refusal(self, *words):
        result = self.mld("-o", "prog", *words, status=1)
        self.assertMissing("prog")
        return result
