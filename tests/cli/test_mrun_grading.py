"""Limits, the rule for files, and the report."""

import os
import resource
import subprocess

from tests.support.guest import call, program, show
from tests.support.harness import BIN, BUILT_FOR, CAN_LIMIT_ADDRESSES, ENGINES, FAULT, LIMIT, NOT_STARTED, ToolTest

# The jal to main and its nop take two steps, and each turn of the loop three.
COUNTER = "main: addiu $t0, $t0, 1\n j main\n"


class Limits(ToolTest):
    def test_steps_are_exact(self):
        for engine in ENGINES:
            for steps in 0, 1, 2, 3, 4, 5, 1026, 1027, 1028, 3_000_002:
                self.run_source(COUNTER, f"--engine={engine}", f"--max-steps={steps}", "--report=r", status=LIMIT)
                report = self.read_json("r")
                self.assertEqual((report["stop"], report["steps"], report["registers"]["t0"]),
                                 ("limit", steps, steps // 3))

    def test_a_program_may_use_all_of_its_steps(self):
        self.run_source(program(""), "--max-steps=4")
        self.run_source(program(""), "--max-steps=3", status=LIMIT)

    def test_output_is_cut_exactly(self):
        for printer in call(4, a0="text"), call(4004, a0=1, a1="text", a2=3):
            result = self.run_source(program(printer + "j main", 'text: .asciiz "abc"'), "--max-output=7", status=LIMIT)
            self.assertEqual(result.out, "abcabca")
            self.run_source(program(printer, 'text: .asciiz "abc"'), "--max-output=3")

    def test_timeout_while_computing_or_sleeping(self):
        for source in COUNTER, program(call(32, a0=100000)):
            self.assertSays(self.run_source(source, "--timeout=0.05", status=LIMIT), "--timeout", "main.s:")

    def test_timeout_while_blocked_on_input_or_output(self):
        for text in call(5), call(1) + "j main":
            with subprocess.Popen([BIN / "mrun", "--timeout=0.2", self.write("a.s", program(text))], cwd=self.folder,
                                  stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
                self.addCleanup(child.kill)
                self.assertEqual(child.wait(20), LIMIT)

    def test_timeout_when_nobody_reads_the_message_either(self):
        with subprocess.Popen([BIN / "mrun", "--timeout=0.2", self.write("a.s", program(call(1) + "j main"))],
                              cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
            self.addCleanup(child.kill)
            self.assertEqual(child.wait(20), LIMIT)

    def test_closed_output_does_not_land_in_a_file(self):
        self.write("a.s", program(call(13, a0="name", a1=1) + call(1), 'name: .asciiz "file"'))
        # Node puts /dev/null in the place of a closed stream, before we can look.
        result = self.command("sh", "-c", '"$0" a.s >&-', BIN / "mrun", status=0 if BUILT_FOR == "node" else NOT_STARTED)
        self.assertEqual("cannot write" in result.err, result.status != 0)
        self.assertEqual(self.read("file"), "")

    def test_timeout_while_building(self):
        with subprocess.Popen([BIN / "mrun", "--timeout=0.2", "--report=r", "-"], cwd=self.folder,
                              stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            self.addCleanup(child.kill)
            self.assertEqual(child.wait(20), LIMIT)
        report = self.read_json("r")
        self.assertEqual((report["stop"], report["status"], report["steps"]), ("limit", LIMIT, 0))
        self.assertIn("before the program started", report["message"])

    def test_decoded_code_counts_toward_the_limit_on_memory(self):
        # Writes `jr $ra; nop` on each page of the stack, and calls it.
        source = """.globl __start
                    __start: li $s0, 0x03e00008
                    and $s1, $sp, -4096
                    loop: addiu $s1, $s1, -4096
                    sw $s0, ($s1)
                    jalr $s1
                    j loop"""
        for engine in ENGINES:
            result = self.run_source(source, f"--engine={engine}", "--max-memory=1M", "--report=r", status=LIMIT)
            self.assertSays(result, "--max-memory")
            self.assertEqual(self.read_json("r")["stop"], "limit")

    def test_memory(self):
        grab = program(call(9, a0=2 << 20) + "sw $v0, 2000000($v0)")
        self.run_source(grab, "--max-memory=3M")
        self.assertSays(self.run_source(grab, "--max-memory=1M", status=LIMIT), "--max-memory")
        self.run_source(program(call(9, a0=1 << 24) + "j main"), status=LIMIT)
        self.assertSays(self.run_source(program("", ".space 2000000"), "--max-memory=1M", status=NOT_STARTED),
                        "--max-memory")

    def test_a_crash_after_a_refused_mmap_is_the_limit(self):
        mmap = call(4210, a0=0, a1=8 << 20, a2=3, a3=0x802)
        self.assertEqual(self.run_source(program(mmap + show("$v0")), "--max-memory=1M").out, "12 ")
        self.run_source(program(mmap + "sw $zero, ($v0)"), "--max-memory=1M", status=LIMIT)

    def test_stack(self):
        source = program("subu $sp, $sp, 100000\n sw $zero, ($sp)")
        self.run_source(source, "--stack=100000")
        self.assertSays(self.run_source(source, "--stack=64K", status=FAULT), "stack overflow")

    def test_lost_output_is_an_error(self):
        self.write("a.s", program(call(1)))
        result = self.command("sh", "-c", f"'{BIN}/mrun' a.s > /dev/full", status=NOT_STARTED)
        self.assertSays(result, "No space left")

    if CAN_LIMIT_ADDRESSES:
        def test_runs_in_little_address_space(self):
            source = program(call(9, a0=1 << 29) + "li $t0, 7\n sw $t0, 4000($v0)\n lw $t1, 4000($v0)\n" + show("$t1"))
            self.assertEqual(self.run_source(source, limits={resource.RLIMIT_AS: 200 << 20}).out, "7 ")

        def test_reports_running_out_of_host_memory(self):
            source = program(call(9, a0=1 << 29) + "next: sw $v0, ($v0)\n addiu $v0, $v0, 4096\n j next")
            self.run_source(source, "--report=r", limits={resource.RLIMIT_AS: 120 << 20}, status=LIMIT)
            self.assertIn("out of memory", self.read_json("r")["message"])


class Files(ToolTest):
    def setUp(self):
        super().setUp()
        self.write("work/inside", "x")
        self.write("other/secret", "x")
        os.symlink("../other/secret", self.path("work/link"))
        os.symlink("../other/new", self.path("work/dangling"))

    def opens(self, path, *flags, arguments=(), writing=False):
        """Both families of calls must give the same answer, and say why if it is no."""
        answers = []
        for opener in call(13, a0="name", a1=int(writing)) + show("$v0"), \
                call(4005, a0="name", a1=0x101 * writing, a2=0o644) + show("$v0"):
            self.write("work/a.s", program(opener, f'name: .asciiz "{path}"'))
            result = self.mrun(*flags, "a.s", "--", *arguments, cwd="work")
            answers.append(result.out == "3 ")
            self.assertEqual("may not open" in result.err, not answers[-1], result)
        self.assertEqual(answers[0], answers[1])
        return answers[0]

    def test_the_current_folder_and_no_further(self):
        self.assertTrue(self.opens("inside"))
        self.assertTrue(self.opens("../work/fresh", writing=True))
        for path in "../other/secret", "link", self.path("other/secret"):
            self.assertFalse(self.opens(path), path)
        self.assertFalse(self.opens("dangling", writing=True))
        self.assertMissing("other/new")

    def test_arguments_and_allowed_folders(self):
        self.assertTrue(self.opens("../other/secret", arguments=["../other/secret"]))
        self.assertTrue(self.opens("link", "--allow-dir", "../other"))

    def test_sandbox(self):
        self.assertFalse(self.opens("inside", "--sandbox", arguments=["inside"]))
        self.assertTrue(self.opens("../other/secret", "--sandbox", "--allow-dir=../other"))

    def test_removing_and_renaming_obey_the_rule(self):
        text = call(4010, a0="far") + show("$v0") + call(4038, a0="far", a1="near") + show("$v0")
        self.write("work/a.s", program(text, 'far: .asciiz "../other/secret"\n near: .asciiz "mine"'))
        self.assertEqual(self.mrun("a.s", cwd="work").out, "13 13 ")
        self.assertEqual(self.read("other/secret"), "x")

    def test_sandbox_confines_includes(self):
        self.write("other/part.inc", "nop\n")
        self.write("work/a.s", program('nop\n.include "../other/part.inc"'))
        self.mrun("a.s", cwd="work")
        self.mrun("--sandbox", "a.s", cwd="work", status=NOT_STARTED)

    def test_sandbox_hides_the_environment(self):
        source = ".globl __start\n__start: lw $t0, 12($sp)\n sltu $t0, $zero, $t0\n" + call(17, a0="$t0")
        self.run_source(source, status=1)
        self.run_source(source, "--sandbox", status=0)


class Report(ToolTest):
    def report(self, source, *flags, status):
        self.run_source(source, *flags, "--report", "r.json", status=status)
        report = self.read_json("r.json")
        self.assertEqual(set(report), {"stop", "status", "steps", "message", "location", "registers", "memory"})
        self.assertEqual(report["status"], status)
        return report

    def test_exit(self):
        source = program("li $s0, -1\n" + call(17, a0=123), "cells: .word 4, -2, 6")
        report = self.report(source, "--show=cells:2", status=123)
        self.assertEqual((report["stop"], report["steps"], report["registers"]["s0"], report["memory"]),
                         ("exit", 6, 0xffffffff, {"cells": [4, 0xfffffffe]}))

    def test_fault(self):
        report = self.report(program("nop\n lw $t0, ($zero)"), status=FAULT)
        self.assertEqual((report["stop"], report["steps"], report["location"]),
                         ("fault", 3, {"file": "main.s", "line": 2, "pc": 0x400004}))

    def test_assembly_error(self):
        report = self.report(program("nop\n frob $t0"), "--show=x", status=NOT_STARTED)
        self.assertEqual((report["stop"], report["location"]["line"]), ("error", 2))
        self.assertIn("frob", report["message"])

    def test_usage_errors(self):
        for flags in ["--max-steps=many"], ["--bogus", "3"], ["--timeout=-1"], ["--engine=fast"], ["--show=nowhere"], \
                ["--stack=2G"], ["--allow-dir=missing"], ["--delay-slots=some"]:
            self.assertEqual(self.report(program(""), *flags, status=NOT_STARTED)["stop"], "error")
            self.path("r.json").unlink()

    def test_input_that_is_not_utf8(self):
        self.run_source(program(call(5)), "--report=r", stdin=b'\xff"x\n', status=FAULT)
        self.assertIn('"x', self.read_json("r")["message"])

    def test_never_replaces_an_input(self):
        self.run_source(program(""), "--report=main.s", status=NOT_STARTED)
        self.assertEqual(self.read("main.s"), program(""))

    def test_show_alone_prints(self):
        result = self.run_source(program("", "cells: .word 4, -2"), "--show=cells:2")
        self.assertEqual((result.out, result.err), ("", "cells: 4 -2\n"))
