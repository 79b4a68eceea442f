"""Seeded random programs go through the same states under QEMU and each engine. SEEDS=N tries more."""

import os
import struct

from tests.support.harness import ENGINES, FAULT, add_test
from tests.support.peer import BIG, LITTLE, NO_EXTRA_SYNC, PeerTest
from tests.support.random_program import MEMORY_BYTES, PARTS, STATE_NAMES, Program

REGISTER_NAMES = ("zero at v0 v1 a0 a1 a2 a3 t0 t1 t2 t3 t4 t5 t6 t7 s0 s1 s2 s3 s4 s5 s6 s7 t8 t9 k0 k1 "
                  "gp sp fp ra").split()


class RandomPrograms(PeerTest):
    def compare(self, seed, floating, faults):
        target = BIG if seed % 4 == 3 else LITTLE
        program = Program(seed, floating, faults)
        self.gnu("as", "-mfp32", "-modd-spreg", NO_EXTRA_SYNC, self.write("a.s", program.source()),
                 "-o", "a.o", target=target)
        self.gnu("ld", "a.o", "-o", "a", target=target)
        status = FAULT if faults else 0
        qemu = self.command(target.qemu, "a", "catch", status=status)
        self.assertEqual(len(qemu.stdout), PARTS * len(STATE_NAMES) * 4)

        reports = []
        for engine in (*ENGINES, "auto"):
            result = self.mrun(f"--engine={engine}", "--report=report.json", f"--show=memory:{MEMORY_BYTES // 4}",
                               "a", status=None)
            self.expect_states(program, engine, target.words(result.stdout), target.words(qemu.stdout))
            self.assertEqual((result.status, len(result.stdout)), (status, len(qemu.stdout)), result.err)
            reports.append(self.read_json("report.json"))
            self.assertEqual(reports[-1], reports[0], engine)
        if faults:
            self.expect_state_at_fault(reports[0], struct.unpack(f"{target.order}33Q", qemu.stderr))

    def expect_states(self, program, engine, ours, theirs):
        size = len(STATE_NAMES)
        for number, part in enumerate(program.parts):
            wrong = [f"{name} is {mine:#x}, not {right:#x}" for name, mine, right
                     in zip(STATE_NAMES, ours[number * size:], theirs[number * size:]) if mine != right]
            if wrong:
                self.fail(f"under --engine={engine}, {'; '.join(wrong)} after part {number}:\n{'; '.join(part)}")

    def expect_state_at_fault(self, report, saved):
        pc, *registers = (value & 0xffffffff for value in saved)
        self.assertEqual({name: report["registers"][name] for name in REGISTER_NAMES},
                         dict(zip(REGISTER_NAMES, registers)))
        self.assertIn(report["location"]["pc"], (pc, pc + 4))  # for a delay slot, the kernel names the branch


for each in range(int(os.environ.get("SEEDS", 24))):
    add_test(RandomPrograms, f"integer/{each}", RandomPrograms.compare, each, False, False)
    add_test(RandomPrograms, f"floating/{each}", RandomPrograms.compare, each, True, False)
    add_test(RandomPrograms, f"fault/{each}", RandomPrograms.compare, each, each % 3 == 0, True)
