"""Valgrind's tools read our profiles, and Icarus Verilog our memory images."""

import re

from tests.support.peer import PeerTest

CALLS = """\
        .globl __start
__start: jal outer
        jal leaf
        li $v0, 10
        syscall
outer:  move $s0, $ra
        jal leaf
        jr $s0
        .include "leaf.inc"
"""
LEAF = "leaf: lw $t0, 0($gp)\n move $t1, $t0\n jr $ra\n"

SUM = """\
        .data
values: .word 3, 40, 500
        .text
main:   addiu $t0, $zero, 0x2000
        addiu $t1, $t0, 12
loop:   lw    $t2, 0($t0)
        addu  $v1, $v1, $t2
        addiu $t0, $t0, 4
        bne   $t0, $t1, loop
"""
# A single-cycle processor with just those four instructions.
CPU = """\
module cpu;
  reg [31:0] text [0:5], data [0:2], r [0:31], pc, i, imm, steps;
  initial begin
    $readmemh("sum.text", text);
    $readmemh("sum.data", data);
    for (i = 0; i < 32; i = i + 1) r[i] = 0;
    pc = 0;
    for (steps = 0; pc < 24; steps = steps + 1) begin
      i = text[pc / 4];
      imm = {{16{i[15]}}, i[15:0]};
      pc = pc + 4;
      case (i[31:26])
        0: r[i[15:11]] = r[i[25:21]] + r[i[20:16]];
        5: if (r[i[25:21]] != r[i[20:16]]) pc = pc + (imm << 2);
        9: r[i[20:16]] = r[i[25:21]] + imm;
        35: r[i[20:16]] = data[(r[i[25:21]] + imm - 'h2000) / 4];
      endcase
    end
    $display("%0d %0d", r[3], steps);
  end
endmodule
"""


class Labs(PeerTest):
    def annotated(self, *flags):
        result = self.command("callgrind_annotate", "--threshold=100", "--show-percs=no", "--auto=no", *flags, "out")
        self.assertEqual(result.err, "")
        return {name: tuple(map(int, counts.split()))
                for counts, name in re.findall(r"^([\d ]+) \S+:(\w+)$", result.out, re.MULTILINE)}

    def test_callgrind_annotate_reads_the_profile(self):
        self.write("leaf.inc", LEAF)
        self.run_source(CALLS, "--profile=out", "--pipeline", "--cache=64:16:1")
        # Instructions, stalls, hits and misses.
        self.assertEqual(self.annotated(), {"__start": (6, 0, 0, 0), "outer": (5, 0, 0, 0), "leaf": (8, 2, 1, 1)})
        self.assertEqual(self.annotated("--inclusive=yes"),
                         {"__start": (19, 2, 1, 1), "outer": (9, 1, 0, 1), "leaf": (8, 2, 1, 1)})
        source = self.command("callgrind_annotate", "--show=Ir", "--show-percs=no", "out", "leaf.inc").out
        self.assertRegex(source, r"(?m)^ *4 +jr \$ra$")

    def test_a_verilog_processor_runs_the_hex_images_as_mrun_runs_the_link(self):
        link = (self.assemble("sum", SUM, "--delay-slots=none", "--allow=addiu,addu,lw,bne"),
                "-e", "main", "-Ttext=0", "-Tdata=0x2000")
        self.mld("--oformat=hex", "-o", "sum", *link)
        self.command("iverilog", "-o", "cpu", self.write("cpu.v", CPU))
        self.assertEqual(self.command("vvp", "cpu").out, "543 14\n")
        self.mld("-o", "sum.elf", *link)
        self.mrun("--report", "r.json", "sum.elf")
        report = self.read_json("r.json")
        self.assertEqual((report["registers"]["v1"], report["steps"]), (543, 14))
