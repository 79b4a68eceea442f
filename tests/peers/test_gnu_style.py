"""Hand-written code in GNU's style comes out of mas as it does out of GNU as."""

from tests.support.peer import BIG, LITTLE, PeerTest

SOURCE = r"""
        .set    noreorder
        .equ    FRAME, 8 * 3
        .macro  push first, rest:vararg
        addiu   $sp, $sp, -4
        sw      \first, 0($sp)
        .ifnb   \rest
        push    \rest
        .endif
        .endm
        .macro  spin count=3
        li      $t0, \count
.Lspin\@:
        bnez    $t0, .Lspin\@
        addiu   $t0, $t0, -1
        .endm

        .section .rodata, "a", @progbits
table:  .irp    n, 1, 2, 3
        .word   \n << 4 | 1, 2f - 1f, table + \n
        .endr
        .balign 8, 0xaa
        .incbin "blob", 2, 3
        .pushsection .data
data:   .rept   FRAME / 8
        .half   (. - data) / 2
        .endr
        .popsection
        .asciz  "end\t\101"
        .data
        .dword  0x0102030405060708
        .double -2.5e3

        .text
        .globl  __start
__start:
1:      push    $ra, $s0, $s1
        spin
        spin    count=70000
        lui     $t1, %hi(table + 0x8004)
        lui     $t2, %hi(table)
        lw      $t1, %lo(table + 0x8004)($t1)
        addiu   $t2, $t2, %lo(table)
        .if     FRAME > 16 && !0
        beq     $t1, $t2, 2f
        .else
        break
        .endif
        addiu   $sp, $sp, FRAME
        b       1b
        addiu   $v0, $zero, 2f - 1b
2:      jal     1b
        nop
"""


class GnuStyle(PeerTest):
    def test_links_to_the_same_bytes(self):
        self.write("blob", b"abcdefg")
        self.write("a.s", SOURCE)
        for target in LITTLE, BIG:
            self.gnu("as", "a.s", "-o", "gnu.o", target=target)
            self.mas(target.flag, "a.s", "-o", "ours.o")
            for name in "gnu", "ours":
                self.gnu("ld", "-Ttext=0x500000", "--section-start=.rodata=0x600000", "-Tdata=0x700000",
                         f"{name}.o", "-o", name, target=target)
            for section in ".text", ".rodata", ".data":
                self.assertEqual(self.section("ours", section, target).rstrip(b"\0").hex(" ", -4),
                                 self.section("gnu", section, target).rstrip(b"\0").hex(" ", -4), section)
