"""The real gdb drives the stub, and --check is quiet about what real compilers produce."""

import re
import subprocess

from tests.cli.test_debugger import FACTORIAL
from tests.support.harness import BIN, CHECK_FAILED, FAULT, ROOT, SECONDS, add_test
from tests.support.peer import BIG, CLANG, LITTLE, PeerTest

KERNELS = ROOT / "tests/bench/programs"
PROGRAMS = ROOT / "tests/peers/programs"
FREESTANDING = ["-ffreestanding", "-fno-pic", "-mno-abicalls", "-fno-math-errno", f"-I{KERNELS}"]
FOUR_FACTORIAL = FACTORIAL.replace("li $v0, 5\n        syscall", "li $v0, 4\n        nop")

# Bit fields in unset words, padding, a switch in a recursion, and a call that gcc knows to leave registers alone.
AWKWARD = """
#include "bench.h"
struct flags { unsigned a : 3, b : 1, c : 9; char d; int e; };
struct __attribute__((packed)) odd { char c; int n; };
#define APART __attribute__((noinline))
APART static void fill(struct flags *f, struct odd *o, int n) { f->a = n; f->c = n * 3; f->e = n; o->n = n; }
APART static struct flags same(struct flags f) { return f; }
APART static int twice(int n) { return 2 * n; }
APART static int walk(int n) {
    switch (n % 7) {
    case 1: walk(n - 1);
    case 2: return n;
    case 3: put_char('c'); return walk(n - 2);
    case 4: put_char('d'); break;
    case 5: return walk(n - 4) + 1;
    case 6: return twice(walk(n - 1));
    }
    return 0;
}
int main(void) {
    int total = 0;
    for (int i = 0; i < 50; i++) {
        struct flags f; struct odd o; int late; char room[i + 1];
        fill(&f, &o, i);
        room[i] = i;
        if (i & 1) late = twice(i);
        struct flags g = same(f);
        total += twice(g.a) + g.c + o.n + walk(i) + room[i] + (i & 1 ? late : 0);
        if (g.a == 2) total++;
    }
    return total == 1;
}
"""


class Gdb(PeerTest):
    def build(self, source=FOUR_FACTORIAL, *flags):
        self.mld("-o", "a", self.assemble("main", source, *flags))

    def gdb(self, script, target=f"| {BIN}/mrun --gdb=- a"):
        commands = [word for line in f"target remote {target}; {script}".split("; ") for word in ("-ex", line)]
        result = self.command("gdb-multiarch", "-nx", "-batch", "a", *commands)
        self.values = re.findall(r"^\$\d+ = (.*)", result.out, re.MULTILINE)
        return result

    def test_breakpoints_steps_and_values_in_both_byte_orders(self):
        for target in (LITTLE, BIG):
            self.build(FOUR_FACTORIAL, target.flag)
            result = self.gdb("break main.s:22 if $s0 == 2; continue; print (int)calls; stepi; print $v0; "
                              "set $s0 = 5; set {int}&table = 77; print (int)table; set $f2 = 1.5; print $f2; "
                              "delete; continue")
            self.assertEqual(self.values, ["3", "1", "77", "1.5"])
            self.assertSays(result, str(4 * 3 * 120))
            self.assertPrints(result, "exited normally")

    def test_watchpoints_forward_and_back(self):
        self.build()
        result = self.gdb("watch (int)calls; continue; continue; print (int)calls; reverse-continue; print (int)calls; "
                          "delete; rwatch *(int *)&calls; continue; print $t0")
        self.assertEqual(self.values, ["2", "1", "2"])
        self.assertPrints(result, "Old value = 1\nNew value = 2", "Old value = 2\nNew value = 1")

    def test_reverse_execution_repeats_no_output(self):
        self.build()
        result = self.gdb("break main.s:14; continue; reverse-step; reverse-step; reverse-stepi; print $v0; "
                          "reverse-continue; print (int)calls; continue; continue")
        self.assertEqual(self.values, ["24", "0"])
        self.assertPrints(result, "No more reverse-execution history", "exited normally")
        self.assertEqual(result.err.count("24"), 1)

    def test_a_fault_is_a_signal(self):
        self.build("main: nop\n lw $t0, 0($zero)\n")
        self.assertPrints(self.gdb("continue; continue"), "received signal SIGSEGV", "main.s:2", "terminated")

    def test_c_by_source_lines(self):
        self.write("a.c", "int square(int n) {\n return n * n;\n}\nint main(void) {\n int x = square(7);\n return x;\n}\n")
        self.gnu("gcc", "-g", "-static", "a.c", "-o", "a")
        result = self.gdb("break square; continue; backtrace; finish; next; print x; reverse-next; continue")
        self.assertPrints(result, "square (n=7)", "in main () at a.c:5", "$2 = 49")
        self.assertSays(self.mrun("--debug", "a", stdin="break a.c:2\nc\nbt\nnext\nnext\n"), "from main at a.c:5")

    def test_on_a_loopback_port(self):
        self.build()
        with subprocess.Popen([BIN / "mrun", "--gdb=0", "a"], cwd=self.folder, text=True, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as stub:
            try:
                address = re.search(r"127\.0\.0\.1:\d+", stub.stderr.readline())[0]
                self.gdb("break main.s:10; continue; set $v0 = 9; detach", address)
                self.assertEqual((stub.communicate(timeout=SECONDS)[0], stub.returncode), ("9", 0))
            finally:
                stub.kill()


class CheckedC(PeerTest):
    def build(self, source, compiler, level, target=LITTLE):
        command = [target.tool("gcc")] if compiler == "gcc" else [CLANG, f"--target={target.name}-linux-gnu"]
        self.command(*command, *FREESTANDING, *level.split(), "-c", source, "-o", "a.o")
        self.gnu("gcc", *FREESTANDING, *level.split(), "-nostdlib", "-static", "a.o", KERNELS / "runtime.c", "-o", "a",
                 target=target)

    def kernel_is_clean(self, name, level):
        self.build(KERNELS / f"{name}.c", "gcc", level)
        self.mrun("--check", "--max-steps=5M", "a", status=(0, 124))

    def awkward_c_is_clean(self, compiler, level, target):
        self.build(self.write("a.c", AWKWARD), compiler, level, target)
        self.assertEqual(self.mrun("--check", "a").out, self.command(target.qemu, "a").out)

    def glibc_is_clean(self, source, level):
        self.gnu("gcc", level, "-static", source, "-lm", "-o", "a")
        plain = self.command(LITTLE.qemu, "a", "one", stdin="a b\n", status=None)
        self.assertEqual(self.mrun("--check", "a", "one", stdin="a b\n", status=plain.status).out, plain.out)

    def test_assembly_from_a_compiler_counts_as_compiled(self):
        self.write("a.c", AWKWARD + "void put_char(char letter) {}\n")
        for level in ("-O0", "-O2"):
            self.gnu("gcc", *FREESTANDING, level, "-S", "a.c")
            self.assertEqual(self.mrun("--check", "a.s").err, "")

    def test_an_unset_variable_is_found(self):
        self.build(self.write("a.c", "int main(void) {\n int n;\n n += 2;\n if (n) return 0;\n return 1;\n}\n"),
                   "gcc", "-O0 -g")
        self.assertSays(self.mrun("--check", "a", status=CHECK_FAILED), "a.c:4: error", "never set")


for flags in ("-O0", "-O2"):
    for kernel in ("recursion", "sort", "bytecode", "pointers", "strings", "division", "matrix", "floats"):
        add_test(CheckedC, f"{kernel}/{flags}", CheckedC.kernel_is_clean, kernel, flags)
    for program in sorted(PROGRAMS.glob("*.c")):
        add_test(CheckedC, f"glibc/{program.stem}/{flags}", CheckedC.glibc_is_clean, program, flags)
for flags in ("-O0", "-O2", "-O2 -g", "-Os -march=mips32"):
    for each in ("gcc", "clang"):
        for order in (LITTLE, BIG):
            add_test(CheckedC, f"awkward/{each}/{flags}/{order.name}", CheckedC.awkward_c_is_clean, each, flags, order)
