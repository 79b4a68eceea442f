"""--pipeline, --cache, --stats and --profile, against values worked out on paper."""

import random
import re
from collections import OrderedDict

from tests.support.harness import FAULT, LIMIT, NOT_STARTED, ToolTest, add_test

# With its own __start, a program runs exactly the instructions written. This one ends with three
# that never stall, and $gp points to memory.
START = ".globl __start\n__start:\n"
EXIT = "\nli $v0, 10\n li $t8, 0\n li $t9, 0\n syscall\n"
EXIT_STEPS = 4


class LabTest(ToolTest):
    def measure(self, body, *flags, rest="", status=0):
        """The body starts on line 3."""
        self.result = self.run_source(START + body + EXIT + rest, "--report", "r.json", *flags, status=status)
        return self.read_json("r.json")


# The code, then its stalls with forwarding and without.
HAZARDS = {
    "independent": ("li $t0, 1; li $t1, 2; li $t2, 3", {}, {}),
    "adjacent_use": ("li $t0, 1; addu $t1, $t0, $t0", {}, {"data": 2}),
    "use_two_later": ("li $t0, 1; nop; addu $t1, $t0, $t0", {}, {"data": 1}),
    "use_three_later": ("li $t0, 1; nop; nop; addu $t1, $t0, $t0", {}, {}),
    "one_stall_serves_both": ("li $t0, 1; move $t1, $t0; move $t2, $t0", {}, {"data": 2}),
    "chain": ("li $t0, 1; move $t1, $t0; move $t2, $t1", {}, {"data": 4}),
    "zero_is_no_result": ("lw $zero, 0($gp); addu $t1, $zero, $zero", {}, {}),
    "overwriting_is_no_use": ("lw $t0, 0($gp); li $t0, 1", {}, {}),
    "load_use": ("lw $t0, 0($gp); move $t1, $t0", {"load-use": 1}, {"load-use": 2}),
    "load_gap_use": ("lw $t0, 0($gp); nop; move $t1, $t0", {}, {"load-use": 1}),
    "load_store": ("lw $t0, 0($gp); sw $t0, 4($gp)", {"load-use": 1}, {"load-use": 2}),
    "odd_half_of_a_double": ("lwc1 $f3, 0($gp); mov.d $f4, $f2", {"load-use": 1}, {"load-use": 2}),
    "hi_and_lo": ("mult $t0, $t1; mflo $t2", {}, {"data": 2}),
    "branch_on_result": ("li $t0, 1; beqz $t0, on; on:", {"branch": 1}, {"data": 2}),
    "branch_on_load": ("lw $t0, 0($gp); beqz $t0, on; on:", {"branch": 2}, {"load-use": 2}),
    "branch_on_earlier_load": ("lw $t0, 0($gp); nop; beqz $t0, on; on:", {"branch": 1}, {"load-use": 1}),
    "cancelled_slot": ("bnel $zero, $zero, on; on:", {"flush": 1}, {"flush": 1}),
    "likely_and_taken": ("beql $zero, $zero, on; on:", {}, {}),
}


class Pipeline(LabTest):
    def expect_stalls(self, body, causes, *flags):
        report = self.measure(body, "--pipeline", *flags)
        self.assertEqual({name: n for name, n in report["pipeline"]["causes"].items() if n}, causes)
        self.assertEqual(report["stalls"], sum(causes.values()))
        self.assertEqual(report["cycles"], report["steps"] + 4 + sum(causes.values()))
        return report

    def hazard(self, body, with_forwarding, without):
        self.expect_stalls(body, with_forwarding)
        self.expect_stalls(body, without, "--no-forwarding")

    def test_loop_with_slots_and_without(self):
        loop = "li $t0, 5\nloop: addiu $t0, $t0, -1\n bnez $t0, loop"
        self.assertEqual(self.expect_stalls(loop, {"branch": 5})["cycles"], 1 + 5 * 3 + EXIT_STEPS + 5 + 4)
        report = self.expect_stalls(loop, {"branch": 5, "flush": 4}, "--delay-slots=none")
        self.assertEqual([(line["line"], line["stalls"]) for line in report["pipeline"]["lines"]], [(5, 9)])
        self.assertSays(self.result, "28 cycles, 15 instructions, CPI 1.867", "main.s:5  bnez $t0, loop")

    def test_a_flushed_cycle_also_separates_writer_and_reader(self):
        self.expect_stalls("li $t0, 1; j on; on: move $t1, $t0", {"flush": 1}, "--delay-slots=none", "--no-forwarding")

    def diagram(self):
        """Each row's stages by cycle, read from the columns under the heading's numbers."""
        rows = []
        for line in self.read("d.txt").split("\nPipeline")[0].splitlines():
            if "from cycle" in line:
                columns = {found.start(): int(found[0]) for found in list(re.finditer(r"\d+", line))[1:]}
            elif " IF " in line:
                cells = list(re.finditer(r"IF|ID|EX|MEM|WB|--|xx", line))
                rows.append((columns[cells[0].start()], " ".join(cell[0] for cell in cells)))
        return rows

    def test_diagram(self):
        self.measure("lw $t0, 0($gp); move $t1, $t0; j on; nop; on:", "--pipeline=d.txt", "--pipeline-range=1:4",
                     "--delay-slots=none")
        self.assertEqual(self.diagram(), [(1, "IF ID EX MEM WB"), (2, "IF ID -- EX MEM WB"), (3, "IF -- ID EX MEM WB"),
                                          (5, "IF xx"), (6, "IF ID EX MEM WB")])
        self.assertIn("waits for $t0 (load-use)", self.read("d.txt"))

    def test_diagram_of_a_later_stretch(self):
        for first in ("31", "here"):
            self.measure("nop\n" * 30 + "here:" + "nop\n" * 30, "--pipeline=d.txt", f"--pipeline-range={first}:20")
            self.assertEqual([cycle for cycle, _ in self.diagram()], list(range(31, 51)))

    def test_figures_survive_a_fault_and_a_limit(self):
        self.assertEqual(self.measure("nop; nop; lw $t0, 0($zero)", "--pipeline", status=FAULT)["cycles"], 6)
        self.assertEqual(self.measure("b __start", "--pipeline", "--max-steps=100", status=LIMIT)["cycles"], 104)


for name, case in HAZARDS.items():
    add_test(Pipeline, name, Pipeline.hazard, *case)


class Cache(LabTest):
    def counts(self, shape, body):
        cache = self.measure(body, f"--cache={shape}")["cache"]
        return cache["hits"], cache["misses"]

    def loads(self, shape, *offsets):
        return self.counts(shape, "".join(f"lw $t0, {offset}($gp)\n" for offset in offsets))

    def test_a_block_serves_its_neighbours(self):
        self.assertEqual(self.loads("1K:16:1", *range(0, 64, 4)), (12, 4))

    def test_a_second_way_ends_a_conflict(self):
        self.assertEqual(self.loads("64:16:1", 0, 64, 0, 64), (0, 4))
        self.assertEqual(self.loads("64:16:2", 0, 64, 0, 64), (2, 2))

    def test_the_least_recently_used_goes_and_not_the_first_in(self):
        self.assertEqual(self.loads("8:4:2", 0, 4, 0, 8, 0, 4), (2, 4))

    def test_a_store_allocates_and_is_written_back(self):
        report = self.measure("sw $0, 0($gp)\n lw $t0, 4($gp)\n lw $t0, 16($gp)", "--cache=16:16:1")
        self.assertEqual([(line["line"], line["hits"], line["misses"]) for line in report["cache_lines"]],
                         [(3, 0, 1), (5, 0, 1), (4, 1, 0)])
        self.assertEqual(report["cache_write_backs"], 1)

    def test_a_double_may_touch_two_blocks(self):
        self.assertEqual(self.counts("64:8:1", "ldc1 $f0, 4($gp); ldc1 $f0, 8($gp)"), (1, 2))

    def test_devices_are_not_cached(self):
        self.assertEqual(self.counts("64:8:1", "lw $t0, 0xffff0008"), (0, 0))

    def test_agrees_with_a_plain_model(self):
        offsets = random.Random(1).choices(range(0, 1024, 4), k=2000)
        for size, block, ways in ((4, 4, 1), (256, 16, 1), (256, 8, 4), (384, 32, 3), (512, 4, 128)):
            sets = [OrderedDict() for _ in range(size // block // ways)]
            hits = 0
            for number in (offset // block for offset in offsets):
                held = sets[number % len(sets)]
                hits += held.pop(number, False)
                held[number] = True
                if len(held) > ways:
                    held.popitem(last=False)
            self.assertEqual(self.loads(f"{size}:{block}:{ways}", *offsets), (hits, len(offsets) - hits))


class Counts(LabTest):
    def functions(self, body, rest, *flags, **options):
        profile = self.measure(body, "--profile", *flags, rest=rest, **options)["profile"]
        return {row["name"]: (row["self"], row["inclusive"], row["calls"]) for row in profile["functions"]}

    def test_stats(self):
        report = self.measure("li $t0, 3\nloop: lw $t1, ($gp); sw $t1, ($gp); addiu $t0, $t0, -1; bnez $t0, loop\n"
                              "mult $t0, $t0; add.s $f0, $f0, $f0; nop", "--stats")
        stats = report["stats"]
        self.assertEqual({name: n for name, n in stats["classes"].items() if n},
                         dict(alu=7, load=3, store=3, branch=3, multiply=1, float=1, system=1, nop=4))
        self.assertEqual((stats["nops_in_slots"], stats["branches_taken"], stats["mnemonics"]["lw"]), (3, 2, 3))
        self.assertSays(self.result, "Instructions: 23")

    def test_code_is_charged_to_the_function_that_ran_it(self):
        rest = "f: nop\n shared: jr $ra\n g: b shared\n"
        self.assertEqual(self.functions("jal f; jal f; jal g", rest),
                         {"__start": (10, 20, 0), "f": (6, 6, 2), "g": (4, 4, 1)})

    def test_recursion_is_counted_once(self):
        rest = ("down: beqz $a0, out; addiu $sp, $sp, -8; sw $ra, ($sp); addiu $a0, $a0, -1; jal down\n"
                "lw $ra, ($sp); addiu $sp, $sp, 8\n out: jr $ra\n")
        self.assertEqual(self.functions("li $a0, 3; jal down", rest, "--delay-slots=none")["down"], (26, 26, 4))

    def test_a_jump_to_a_marked_function_is_a_tail_call(self):
        rest = ".type g, @function\n f: j g\n g: nop; jr $ra\n"
        self.assertEqual(self.functions("jal f", rest), {"__start": (6, 11, 0), "f": (2, 5, 1), "g": (3, 3, 1)})

    def test_calls_that_never_return(self):
        found = self.functions("jal f", "f: jal f\n", "--max-steps=3000000", status=LIMIT)
        self.assertEqual(found["f"], (2999998, 2999998, 1500000))

    def test_lines(self):
        lines = self.measure("li $t0, 4\nloop: addiu $t0, $t0, -1\n bnez $t0, loop", "--profile")["profile"]["lines"]
        self.assertEqual([(line["line"], line["steps"]) for line in lines[:3]], [(5, 8), (4, 4), (3, 1)])


class Mistakes(ToolTest):
    def test_bad_options_are_refused_by_name(self):
        for flags, words in {
            "--cache=1024": "SIZE:BLOCK:WAYS",
            "--cache=1024:12:1": "power of two",
            "--cache=1024:16:0": "WAYS",
            "--cache=0:16:1": "sets",
            "--cache=16:16:2": "sets",
            "--cache=1G:4:1": "at most",
            "--cache=a:b:c": "whole number",
            "--pipeline --pipeline-range=5": "--pipeline=FILE",
            "--pipeline=d --pipeline-range=0": "from 1",
            "--pipeline=d --pipeline-range=mian": "did you mean 'main'",
            "--profile=main.s": "main.s",
            "--pipeline=no/such/folder": "no/such/folder",
        }.items():
            with self.subTest(flags):
                self.assertSays(self.run_source("main: jr $ra\n", *flags.split(), status=NOT_STARTED), words)
