"""Oddities that SPIM or MARS let through, and slips that students make, as found in public coursework."""

from tests.support.harness import ToolTest, add_test

PRINT = "li $v0, 1\n syscall\n"

# The source, what it prints, and its one warning, if any.
ACCEPTED = {
    "ra_saved_as_a_doubleword": (f"main: sd $ra, -8($sp)\n jal f\n ld $ra, -8($sp)\n jr $ra\nf: li $a0, 4\n{PRINT} jr $ra\n",
                                 "4", "goes alone"),
    "at_stored_to_a_label": (f".data\nx: .word 0\n.text\nmain: .set noat\n sw $at, x\n .set at\n li $a0, 1\n{PRINT}",
                             "1", "the value is lost"),
    "jalr_to_a_label": (f"f: li $a0, 2\n jr $ra\nmain: jalr f\n{PRINT}", "2", "assembled as jal"),
    "full_stop_for_a_comma": (f"main: li $4. 3\n{PRINT}", "3", "taken for a comma"),
    "data_without_a_directive": (f".data\n.asciiz \"a\"\n.text\n.data\nx: 5, -6\n.text\nmain: lw $a0, x+4\n{PRINT}",
                                 "-6", "taken as .word"),
    "scraps_after_the_data": (f"main: lb $a0, x\n{PRINT} jr $ra\n.data\nx: .byte 7\n beqz $a0, old\nold: li $a0, 1\n",
                              "7", "cannot run"),
    "latin_1_label": (f"main: j chão\n nop\nchão: li $a0, 8\n{PRINT}".encode("latin-1"), "8", None),
    "labels_in_other_scripts": (f"main: j kết\nkết: j おわり\nおわり: li $a0, 9\n{PRINT}", "9", None),
}

# The source, and what its one error says.
REFUSED = {
    "missing_include_hides_its_macros": ('.include "macros.asm"\nmain: print_int(1)\n done\n', "macros.asm"),
    "macro_before_its_definition": ("main: show_total($t0)\n", "must be defined"),
    "directive_glued_to_its_value": (".data\nx: .word17\n", "put a space after .word"),
    "directive_parted_from_its_dot": (".data\nx: . word 3\n", "no space after"),
    "greater_than_for_floats": ("c.gt.s $f0, $f2\n", "swap the operands"),
    "two_registers_in_an_address": ("lw $t0, x($t1+$t2)\nx:\n", "use addu first"),
    "constant_for_a_register": ("madd $t0, 10\n", "with li"),
    "float_register_in_sd": ("sd $f20, 8($sp)\n", "s.d"),
    "integer_register_in_s_s": ("s.s $a2, 8($sp)\n", "use lw or sw"),
    "string_without_a_directive": ('.data\nx: "text"\n', ".asciiz"),
    "code_that_runs_on_into_data": ("main: li $a0, 1\n.data\nx: .word 1\n li $v0, 1\n syscall\n", "put .text"),
    "function_in_the_data": ("main: jr $ra\n.data\nf: li $v0, 1\n jr $ra\n", "put .text"),
}


class PublicHabits(ToolTest):
    def is_accepted(self, source, output, warning):
        result = self.run_source(source)
        self.assertEqual((result.out, result.err.count("warning:")), (output, int(bool(warning))), result)
        self.assertSays(result, warning or "")

    def is_refused(self, source, words):
        result = self.mas(self.write("a.s", source), status=1)
        self.assertSays(result, words)
        self.assertEqual(result.err.count("error:"), 1, result)

    def test_spim_leaves_argc_on_top_of_the_stack(self):
        self.assertEqual(self.run_source(f"main: lw $a0, 0($sp)\n{PRINT}", "--compat=spim").out, "1")


for name, case in ACCEPTED.items():
    add_test(PublicHabits, name, PublicHabits.is_accepted, *case)
for name, case in REFUSED.items():
    add_test(PublicHabits, name, PublicHabits.is_refused, *case)
