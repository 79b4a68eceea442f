"""mas: each kind of mistake is named once, at its place; and input past a limit is refused quickly."""

import resource

from tests.support.harness import CAN_LIMIT_ADDRESSES, ToolTest, add_test

MEMORY = {resource.RLIMIT_AS: 2 << 30} if CAN_LIMIT_ADDRESSES else None


class Mistakes(ToolTest):
    def is_named(self, source, place, *phrases, name="a.s"):
        result = self.mas(self.write(name, source), status=1, limits=MEMORY)
        self.assertSays(result, f"{name}:{place}", *phrases)
        self.assertEqual(result.err.count(": error: "), 1, result.err)
        self.assertMissing("a.o")

    def test_every_line_is_reported_in_one_run(self):
        result = self.mas(self.write("a.s", 'addui $t0, $t0, 1\nli $vo, 1\n.asciiz "open\nlw $t0, 4($t0\nnop\nj 1f\n'), status=1)
        self.assertEqual([line.split(":")[1] for line in result.err.splitlines() if ": error: " in line], list("12346"))

    def test_the_chain_of_macros_and_includes_is_shown(self):
        self.write("m.inc", ".macro set(%register)\n  li %register, $t1\n.end_macro\nset($t0)\n")
        self.assertSays(self.mas(self.write("a.s", 'nop\n.include "m.inc"\n'), status=1),
                        "m.inc:2:17: error", "m.inc:4:1: note: in the macro 'set'", "a.s:2:1: note: in the file included")

    def test_line_markers_are_followed(self):
        self.assertSays(self.mas(self.write("a.s", '# 1 "x.S"\nnop\n# 40 "y.h" 1\nbad $2\n'), status=1), "y.h:40:1")

    def test_the_linker_tells_a_jump_to_data_from_a_far_one(self):
        program = self.assemble("a", ".data\nx: .word 1\n.text\nmain: jal x")
        self.assertSays(self.mld(program, status=1), "a.s:4", "'x', which is among the data")

    def test_an_unpreprocessed_file(self):
        self.is_named("# if it is odd\n#define N 4\n", "2:1", "gcc -E", name="a.S")

    def test_warnings_do_not_stop_it(self):
        self.write("a.s", '.data\nn: .byte 010, 300\n.asciiz "\\d"\n.text\njr n\njalr $ra\nadd $t0, $t0, n\n')
        self.assertSays(self.mas("a.s"), "octal", "8 bits", "not an escape", "assembled as j", "jr $ra", "the address of 'n'")
        self.assertEqual(self.mas("-W", "a.s").err, "")
        self.mas("--fatal-warnings", "a.s", status=1)


for name, *row in [
    ("missing_colon", ".data\nn: .word 1\ncount .word 5", "3:1", "'count:'"),
    ("remark_after_semicolon", "nop ; does nothing", "1:7", "comment starts with '#'"),
    ("register_as_constant", "add $t0, $t1, $t10", "1:15", "no register '$t10'"),
    ("register_in_address", "lw $t0, 4($t11)", "1:11", "no register '$t11'"),
    ("missing_dollar", "lw $t0, 4(t1)", "1:11", "'$t1'"),
    ("missing_parentheses", "lw $t0, $t1", "1:9", "write ($t1)"),
    ("odd_double", "add.d $f1, $f2, $f4", "1:7", "even"),
    ("other_assembler", "mov $t0, $t1", "1:1", "'move'"),
    ("string_in_word", '.word "hi"', "1:7", ".asciiz"),
    ("broken_constant", "N = 3 +\nsll $t0, $t0, N\n.space N", "1:1", "middle of an operand"),
    ("constant_divided_by_zero", "N = 1/0\nsll $t0, $t0, N", "1:7", "zero"),
    ("empty_eqv", ".eqv N\nsll $t0, $t0, N", "1:1", "the text"),
    ("misspelt_text", ".data\n.txet\nmain: nop", "2:1", "'.text'"),
    ("or_not", ".word 5 ! 3", "1:9", "a | ~b"),
    ("after_a_comment_with_a_lone_cr", "/* a\rb */\rmov $2, $3", "3:1", "'move'"),
    ("broken_condition", ".if 1 +\nnop\n.else\n.endif", "1:1", "middle of an operand"),
    ("jump_into_a_word", "nop\nx: j x + 2", "2:6", "offset 2 from 'x'"),
    ("two_points", ".float 1.5.2", "1:8", "not a number"),
    ("too_wide", "li $t0, 0x1ffffffff", "1:9", "32 bits"),
    ("address_in_half", "x: .half x", "1:10", ".word"),
    ("undefined_size", ".space SIZE", "1:8", "'SIZE' is not defined"),
    ("eqv_too_late", "li $t0, N\n.eqv N 4", "1:9", "before its .eqv"),
    ("division_by_zero", ".word 1 / 0", "1:11", "zero"),
    ("at_in_use", "sw $t0, x($at)", "1:1", "$at"),
    ("unpaired_hi", "x: lui $t0, %hi(x+4)", "1:13", "%lo"),
    ("unknown_directive", ".wrod 1", "1:1", "'.word'"),
    ("other_isa", ".set mips16", "1:6", "not supported"),
    ("too_new", ".set mips1\nseb $t0, $t0", "2:1", "mips32r2"),
    ("open_macro", "nop\n.macro m\nnop", "2:1", ".end_macro"),
    ("open_if", "nop\n.if 1\nnop", "2:1", ".endif"),
    ("macro_arguments", ".macro m(%a)\n.end_macro\nm(1, 2)", "3:1", "2 arguments"),
    ("missing_include", '.include "none.s"', "1:10", "none.s"),
    ("utf16", "nop\n".encode("utf-16"), "1:1", "UTF-16"),
    ("typeset_dash", "li $t0, \u20131", "1:9", "dash"),
    ("value_depends_on_itself", ".data\na: .space b - a + 1\nb:", "3:1", "settled"),
    ("endless_eqv", ".eqv A B\n.eqv B A\nli $t0, A", "3:9", "itself"),
    ("endless_gnu_macro", ".macro m\nm\nm\n.endm\nm", "2:1", "limit of 200"),
    ("deep_expression", f".word {'(' * 5000}1{')' * 5000}", "1:1", "limit"),
    ("huge_repetition", ".rept 100000\n.rept 100000\n#" + "." * 2000 + "\n.endr\n.endr", "2:1", "limit"),
    ("huge_argument", ".macro m a\nm \\a\\a\\a\\a\n.endm\nm x", "2:1", "limit"),
    ("huge_sections", ".bss\n.space 1000000000\n.space 1000000000", "3:1", "limit"),
]:
    add_test(Mistakes, name, Mistakes.is_named, *row)
