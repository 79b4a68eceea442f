"""The samples print what they should, also under --check, and their Makefile fragment works."""

import os
import re

from tests.support.harness import add_test
from tests.support.sample import SampleTest


class Samples(SampleTest):
    def runs_cleanly(self, sample, *words):
        self.assertEqual(self.expect_output(sample, *words).err, "")

    def test_shared_library_is_replaced_without_linking(self):
        self.runs_cleanly("shared", "compare")
        self.runs_cleanly("shared", "compare", "MRUNFLAGS=--check")

    def test_filling_saves_a_cycle_each_time_round(self):
        self.make("pipeline", "check")
        self.expect_output("pipeline", "compare")
        cycles = []
        for slots in ("nop", "fill"):
            self.mrun("--pipeline", f"--delay-slots={slots}", "--report", "report.json", "pipeline/sum.s")
            cycles.append(self.read_json("report.json")["cycles"])
        self.assertIn(cycles[0] - cycles[1], range(100, 103))  # the start-up routine may have a slot or two

    def test_unused_member_stays_out(self):
        self.make("library")
        program = self.read_bytes("library/build/scores")
        self.assertIn(b"print_line", program)
        self.assertNotIn(b"print_hex", program)

    def test_grading(self):
        self.expect_output("grading", "-j4", "run")
        self.assertRegex(self.read("grading/build/typo.log"), r"typo\.s:2:")

    def test_grading_refuses_a_submission_that_includes_the_answers(self):
        self.write("grading/submissions/peek.s", 'gcd: jr $ra\n.data\n.incbin "tests/answers.txt"\n')
        self.assertRegex(self.make("grading", "run").out, r"peek +unbuilt")
        self.assertIn("--sandbox", self.read("grading/build/peek.log"))

    def test_grading_keeps_the_answers_out_of_its_logs(self):
        self.write("grading/tests/answers.txt", "the answer is 8128\n")
        self.write("grading/submissions/quote.s", '# 1 "tests/answers.txt"\ngcd: lw $t0, 1\n')
        self.write("grading/submissions/read.s", '.include "../tests/answers.txt"\n')
        self.make("grading", "run")
        for name in ("quote", "read"):
            self.assertRegex(self.read(f"grading/build/{name}.log"), rf"{name}\.s:\d+.* error")
            self.assertNotIn("8128", self.read(f"grading/build/{name}.log"))

    def test_grading_refuses_a_name_that_make_would_split(self):
        self.write("grading/submissions/two words.s", "")
        self.assertSays(self.make("grading", status=2), "two words.s", "rename")

    def test_fragment_rebuilds_only_what_an_include_changes(self):
        self.write("own/Makefile", "include ../../packaging/mipskit.mk\n")
        self.write("own/main.s", '.include "value.inc"\nmain: li $a0, VALUE\n li $v0, 1\n syscall\n jr $ra\n')
        self.write("own/other.s", "nop\n")
        self.write("own/value.inc", "VALUE = 1\n")
        self.assertEqual(self.make("own", "run").out, "1")
        self.write("own/value.inc", "VALUE = 2\n")
        later = self.path("own/build/program").stat().st_mtime + 0.01
        os.utime(self.path("own/value.inc"), (later, later))
        self.assertEqual(re.findall(r"\w+\.s\b", self.make("own", "-n").out), ["main.s"])
        self.assertEqual(self.make("own", "run").out, "2")


for name in ("hello", "library", "convention", "compiler", "fib"):
    for goal in ("run", "check"):
        add_test(Samples, f"{name}/{goal}", Samples.runs_cleanly, name, goal)
