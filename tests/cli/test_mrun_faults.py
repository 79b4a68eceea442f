"""Faults are explained with their line, their values and a backtrace."""

import os
import pty
import signal
import subprocess

from tests.support.guest import EXIT, call, program
from tests.support.harness import BIN, ENGINES, FAULT, ToolTest, add_test

DATA = "table: .word 1, 2"
FAULTS = {
    "null": ("li $t0, 0\n lw $t1, 0($t0)", "main.s:2", "$t0", "null pointer"),
    "unaligned": ("la $t0, table\n sh $t1, 1($t0)", "main.s:2", "table+1", "multiple of 2"),
    "load_into_zero": ("nop\n lw $zero, 8($zero)", "main.s:2", "0x00000008"),
    "past_the_data": ("li $t0, 0x10400000\n lw $t1, ($t0)", "main.s:2", "nearest label", "table"),
    "store_into_code": ("la $t0, main\n sw $t0, ($t0)", "main.s:2", "read-only code"),
    "above_the_stack": ("li $sp, 0x80000000\n lw $ra, ($sp)", "main.s:2", "above the stack"),
    "jump_into_data": ("la $t0, table\n jr $t0", "main.s:2", "table", "holds data"),
    "call_of_nothing": ("li $t0, 64\n jalr $t0", "main.s:2", "0x00000040", "in main at"),
    "unaligned_jump": ("la $t0, main+2\n jr $t0", "main.s:2", "multiple of 4"),
    "overflow": ("li $t0, 0x80000000\n addi $t0, $t0, -1", "main.s:2", "-2147483649", "addiu"),
    "index": ("li $t3, 1\n lw $t1, table($t3)", "main.s:2", "$t3 = 1"),
    "product": ("li $t0, 0x10000\n mulo $t0, $t0, $t0", "main.s:2", "4294967296"),
    "division": ("li $t1, 0\n div $t2, $t0, $t1", "main.s:2", "division by zero"),
    "trap": ("li $t0, 3\n teqi $t0, 3", "main.s:2", "$t0 = 3"),
    "unknown_word": ("nop\n .word 0xfc000000", "unknown instruction 0xfc000000"),
    "tlb": ("nop\n tlbwi", "main.s:2", "not simulated"),
    "branch_in_slot": (".set noreorder\n b next\n .word 0x1000ffff\n next: nop", "delay slot"),
    "string_by_value": (call(4, a0=7), "main.s:3", "print_string", "$a0 = 7"),
    "negative_sbrk": (call(9, a0=-4), "main.s:3", "-4"),
    "enabled_float": ("li $t0, 0x400\n ctc1 $t0, $31\n li.s $f2, 1.0\n div.s $f0, $f2, $f4", "main.s:4",
                      "division by zero"),
}


class Faults(ToolTest):
    def test_a_message_starts_its_own_line_on_a_terminal(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.write("a.s", program(call(1, a0=42) + "break"))
        subprocess.run([BIN / "mrun", "a.s"], cwd=self.folder, stdout=theirs, stderr=theirs, check=False)
        shown = b""
        while b"error" not in shown:
            shown += os.read(ours, 100)
        self.assertTrue(shown.startswith(b"42\r\n"), shown)

    def is_explained(self, text, *phrases):
        for engine in ENGINES:
            result = self.run_source(program(text, DATA), f"--engine={engine}", status=FAULT)
            self.assertSays(result, *phrases)
            self.assertEqual(result.out, "")

    def test_output_comes_before_the_fault(self):
        self.assertEqual(self.run_source(program(call(1, a0=5) + "break"), status=FAULT).out, "5")

    def backtrace(self, source, *flags):
        lines = self.run_source(source, *flags, status=FAULT).err.splitlines()
        return [line[8:] for line in lines if line[8:].startswith(("in ", "called ", "... "))]

    def test_backtrace_names_private_functions_and_skips_finished_calls(self):
        source = "main: jal done\n jal outer\n done: jr $ra\n outer: nop\n loop: jal inner\n inner: break\n"
        for slots in "nop", "none":
            self.assertEqual(self.backtrace(source, f"--delay-slots={slots}"),
                             ["in inner at main.s:6", "called from outer at main.s:5", "called from main at main.s:2"])

    def test_recursion_is_folded(self):
        source = "main: li $a0, 100\n jal down\n down: addi $a0, $a0, -1\n teq $a0, $zero\n jal down\n"
        self.assertEqual(self.backtrace(source), ["in down at main.s:4", "called from down at main.s:5",
                                                  "... and 98 more of the same", "called from main at main.s:2"])

    def test_mutual_recursion_is_folded(self):
        source = "main: li $a0, 50\n jal f\n f: addi $a0, $a0, -1\n teq $a0, $zero\n jal g\n g: jal f\n"
        self.assertIn("... and those 2 calls 48 more times", self.backtrace(source))

    def test_runaway_recursion_keeps_its_outermost_call(self):
        source = "main: jal deep\n deep: addi $sp, $sp, -8\n sw $ra, ($sp)\n jal deep\n"
        for engine in ENGINES:
            result = self.run_source(source, f"--engine={engine}", status=FAULT)
            self.assertSays(result, "main.s:3", "stack overflow", "called from main at main.s:1")
            self.assertEqual(result.err.count("called from deep"), 1)

    def test_a_return_that_skips_a_level_leaves_both(self):
        source = "main: jal f\n break\n f: move $s0, $ra\n jal g\n g: move $ra, $s0\n jr $ra\n"
        self.assertEqual(self.backtrace(source), ["in main at main.s:2"])

    def test_ctrl_c_gives_a_backtrace(self):
        for wait in "j spin\n", call(5), call(32, a0=60000):
            self.write("main.s", f"main: jal work\n{EXIT}work: {call(11, a0=65)}spin: {wait}")
            with subprocess.Popen([BIN / "mrun", "main.s"], cwd=self.folder, stdin=subprocess.PIPE,
                                  stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
                self.addCleanup(child.kill)
                self.assertEqual(child.stdout.read(1), b"A")
                child.send_signal(signal.SIGINT)
                self.assertEqual(child.wait(20), 130)
                self.assertRegex(child.stderr.read().decode(), r"(?s)Ctrl-C.*in work at.*called from main at main.s:1")


for name, fault in FAULTS.items():
    add_test(Faults, name, Faults.is_explained, *fault)
