"""Random programs made from the instruction table, for comparing simulators.

A program is a list of parts, each a loop with branches and calls inside, after which it writes out its
whole state. It may end in a fault. Given an argument, it catches the fault's signal and writes the
registers that the kernel saved, which is how QEMU's state at a fault is seen.
"""

import math
import random
import struct

from tests.support.isa import instruction, read_rows

PARTS = 30
MEMORY_BYTES = 256
# $22 counts the turns of a loop, $23 points into the memory, and $sp and $ra are left to their jobs.
FREE = [n for n in range(31) if n not in (22, 23, 29)]
STATE_NAMES = [*(f"${n}" for n in range(32)), *(f"$f{n}" for n in range(32)), "hi", "lo", "fcsr", "padding",
               *(f"memory+{n}" for n in range(0, MEMORY_BYTES, 4))]

ROWS = read_rows()
FLOATING = ("SINGLE", "DOUBLE", "WORD", "HIGH_HALF", "FCC")
TRAPS = ("TGE", "TGEU", "TLT", "TLTU", "TEQ", "TNE")
# These leave the program, need a kernel or 64-bit FPU registers, or get operands chosen for them below.
SPECIAL = {"SYSCALL", "BREAK", "RDHWR", "NOP", "MFC0", "MTC0", "ERET", "RFE", "DI", "EI", "ABSENT", "JR", "CFC1",
           "CTC1", "LL", "SC", "LD_FLOOR", "SD_FLOOR", "ADD_TRAP", "SUB_TRAP", *TRAPS}
ORDINARY = [row for row in ROWS if row.primitive not in SPECIAL and not row.has("LONG")]
ALIGNMENT = {"LW": 4, "SW": 4, "LH": 2, "LHU": 2, "SH": 2, "LD": 8, "SD": 8}

EDGE_WORDS = [0, 1, 2, 31, 32, 0x7fff, 0x8000, 0xffff, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff]
EDGE_NUMBERS = [0.0, -0.0, 1.0, 0.5, 2.5, -3.5, 2.0 ** 31, -2.0 ** 31, 2.0 ** 31 - 0.5, 3e38, 2e-38, 1e-44,
                math.inf, -math.inf]
EDGE_SINGLES = [0x7fbfffff, 0x7fc00000, 0xff800001]
EDGE_DOUBLES = [0x7ff7ffffffffffff, 0x7ff8000000000000, 0x7fefffffffffffff, 0x0010000000000000, 5]

# Each is some set-up, and an instruction that faults on the last turn of a loop, when $22 is 0.
FAULTS = [
    (["li $8, 0x7fffffff", "subu $8, $8, $22"], "addi $9, $8, 1"),
    (["li $8, 0x7fffffff", "sltiu $9, $22, 1"], "add $8, $8, $9"),
    (["lui $8, 0x8000", "addu $8, $8, $22", "li $9, 1"], "sub $9, $8, $9"),
    (["sltiu $8, $22, 1", "addu $8, $8, $23"], "lw $9, 0($8)"),
    (["sltiu $8, $22, 1", "addu $8, $8, $23"], "sh $9, 2($8)"),
    (["move $8, $23", "movz $8, $0, $22"], "lw $0, 4($8)"),
    (["move $8, $23", "movz $8, $0, $22"], "sb $9, 4($8)"),
    (["la $8, __start", "movn $8, $23, $22"], "sw $9, 0($8)"),
    ([], "teq $22, $0"),
    ([], "tlti $22, 1"),
    (["li $8, 0x400", "ctc1 $8, $31", "mtc1 $22, $f0", "cvt.d.w $f0, $f0", "li $8, 1", "mtc1 $8, $f2",
      "cvt.d.w $f2, $f2"], "div.d $f2, $f2, $f0"),
]

SUPPORT = """
dump:   sw $1, 4-{state}($23)
        addiu $1, $23, -{state}
{save}
        mfhi $2
        sw $2, 256($1)
        mflo $2
        sw $2, 260($1)
        cfc1 $2, $31
        sw $2, 264($1)
        li $4, 1
        move $5, $1
        li $6, {size}
        li $2, 4004
        syscall
{restore}
        jr $31
        lw $1, 4($1)

# SIGILL, SIGTRAP, SIGFPE, SIGBUS and SIGSEGV
catch:  .irp signal, 4, 5, 8, 10, 11
        li $4, \\signal
        la $5, action
        li $6, 0
        li $7, 16
        li $2, 4194
        syscall
        .endr
        jr $31
        nop
caught: li $4, 2
        addiu $5, $6, 32                # the saved pc and registers, 8 bytes each
        li $6, 33 * 8
        li $2, 4004
        syscall
        li $4, 123
exit:   li $2, 4001
        syscall

        .data
action: .word 8, caught, 0, 0, 0, 0     # SA_SIGINFO
        .align 3
state:  .space {registers}
memory: .word {memory}
        .bss
        .align 3
        .space 16384
stack:
"""


class Program:
    def __init__(self, seed, floating, faults, parts=PARTS):
        self.dice = random.Random(seed)
        self.floating = floating
        rows = [row for row in ORDINARY if floating or not row.has(*FLOATING)]
        self.branches = [row for row in rows if row.has("BRANCH", "JUMP")]
        self.plain = [row for row in rows if row not in self.branches]
        self.registers = FREE
        self.label_count = 0
        self.functions = []
        self.parts = [self.part() for _ in range(parts)]
        self.ending = self.fault() if faults else ["li $4, 0", "j exit", "nop"]

    def label(self):
        self.label_count += 1
        return f"L{self.label_count}"

    def register(self):
        return f"${self.dice.choice(self.registers)}"

    def word(self):
        return self.dice.choice([self.dice.choice(EDGE_WORDS), self.dice.getrandbits(32), self.dice.getrandbits(6)])

    def set_float(self, even):
        dice = self.dice
        value = dice.choice(EDGE_NUMBERS) if dice.random() < 0.3 else dice.uniform(-100, 100)
        if dice.random() < 0.5:
            bits = dice.choice(EDGE_DOUBLES) if dice.random() < 0.1 else int.from_bytes(struct.pack(">d", value), "big")
            halves = bits & 0xffffffff, bits >> 32
        else:
            halves = [dice.choice(EDGE_SINGLES) if dice.random() < 0.1 else int.from_bytes(struct.pack(">f", each), "big")
                      for each in (value, dice.uniform(-9, 9))]
        return [line for i, half in enumerate(halves) for line in (f"li $1, {half:#x}", f"mtc1 $1, $f{even + i}")]

    def offset(self, row):
        return self.dice.randrange(-64, 56, ALIGNMENT.get(row.primitive, 1))

    def single(self):
        """One instruction, which may go in a delay slot."""
        row = self.dice.choice(self.plain)
        return instruction(self.dice, row, self.registers, BASE="$23", OFFSET=str(self.offset(row)), INDEX="$0")

    def computed_access(self):
        row = self.dice.choice([row for row in self.plain if row.has("BASE")])
        pointer = f"${self.dice.choice([n for n in self.registers if n])}"
        lines = [f"andi {pointer}, {self.register()}, {64 - ALIGNMENT.get(row.primitive, 1)}"]
        if not row.has("OFFSET"):
            return [*lines, instruction(self.dice, row, self.registers, BASE="$23", INDEX=pointer)]
        return [*lines, f"addu {pointer}, {pointer}, $23",
                instruction(self.dice, row, self.registers, BASE=pointer, OFFSET=str(self.offset(row)))]

    def guarded(self):
        """Instructions that could fault, with operands that keep them from it."""
        a, b, c = self.register(), self.register(), self.register()
        choices = [[f"sra {a}, {a}, 1", f"sra {b}, {b}, 1", f"{self.dice.choice(['add', 'sub'])} {c}, {a}, {b}"],
                   [f"sra {a}, {a}, 1", f"addi {b}, {a}, {self.dice.randint(-32768, 32767)}"],
                   [f"{self.dice.choice(['tne', 'tlt', 'tltu'])} {a}, {a}", "teq $23, $0", "tgeu $0, $23"],
                   [f"ll {a}, 8($23)", f"sc {b}, 8($23)"]]
        if self.floating:
            choices += [[f"andi {a}, {a}, 0x7f", f"ctc1 {a}, $31"],  # the rounding mode and the flags
                        [f"cfc1 {a}, ${self.dice.choice([25, 26, 28, 31, 31])}"]]
        return self.dice.choice(choices)

    def branch(self, depth, may_call):
        row = self.dice.choice([row for row in self.branches if may_call or "LINKS" not in row.flags])
        label = self.label()
        return [instruction(self.dice, row, self.registers, BRANCH=label, JUMP=label), self.single(),
                *self.code(self.dice.randrange(4), depth + 1, may_call), f"{label}:"]

    def call(self):
        name = self.label()
        self.functions += [f"{name}:", *self.code(self.dice.randrange(6), 1, False), "jr $31", self.single()]
        return [*self.dice.choice([[f"jal {name}"], [f"la $25, {name}", "jalr $25"]]), self.single()]

    def switch(self):
        table, end = self.label(), self.label()
        cases = [line for _ in range(4) for line in (f"b {end}", self.single())]
        return [f"andi $1, {self.register()}, 24", f"la $25, {table}", "addu $25, $25, $1", "jr $25", self.single(),
                f"{table}:", *cases, f"{end}:"]

    def code(self, count, depth=0, may_call=True):
        kinds = {lambda: [self.single()]: 20, self.computed_access: 3, self.guarded: 2, self.switch: 0.3,
                 lambda: self.branch(depth, may_call): 4 * (depth < 2), self.call: int(may_call)}
        return [line for make in self.dice.choices(list(kinds), list(kinds.values()), k=count) for line in make()]

    def loop(self, body, closing):
        top = self.label()
        setup = [line for n in range(0, 32, 2) for line in self.set_float(n)] if self.floating else []
        setup += [f"li ${n}, {self.word():#x}" for n in self.registers if self.dice.random() < 0.7]
        return [*setup, f"li $22, {self.dice.choice([1, 1, 2, 5, 300])}", f"{top}:", "addiu $22, $22, -1", *body,
                f"bgtz $22, {top}", closing]

    def part(self):
        # Few registers make instructions depend on each other; many make a translator run short.
        self.registers = [0, *self.dice.sample(FREE[1:], self.dice.choice([4, 10, len(FREE) - 1]))]
        return [*self.loop(self.code(self.dice.randint(3, 30)), self.single()), "jal dump", "nop"]

    def fault(self):
        setup, culprit = self.dice.choice(FAULTS)
        body = ["ctc1 $0, $31", *self.code(8), *setup]
        lines = self.loop(body, culprit) if self.dice.random() < 0.4 else self.loop([*body, culprit], "nop")
        return [*lines, "li $4, 1", "j exit", "nop"]

    def source(self):
        registers = 4 * len(STATE_NAMES) - MEMORY_BYTES
        save = [f"sw ${n}, {4 * n}($1)" for n in range(2, 32)] + [f"swc1 $f{n}, {128 + 4 * n}($1)" for n in range(32)]
        support = SUPPORT.format(state=registers + MEMORY_BYTES // 2, registers=registers, size=4 * len(STATE_NAMES),
                                 save="\n".join(save), restore="\n".join(f"lw ${n}, {4 * n}($1)" for n in range(2, 8)),
                                 memory=", ".join(str(self.word()) for _ in range(MEMORY_BYTES // 4)))
        start = [".set noreorder", ".set noat", ".globl __start", "__start:", "lw $8, 0($sp)", "addiu $8, $8, -2",
                 "bgezal $8, catch", "nop", "la $sp, stack", f"la $23, memory + {MEMORY_BYTES // 2}",
                 *(f"li ${n}, {self.word():#x}" for n in FREE), "mthi $8", "mtlo $9"]
        return "\n".join([*start, *(line for part in self.parts for line in part), *self.ending, *self.functions, support])
