"""The translator must be invisible: every engine gives the same output, messages and report.

The interpreter is the reference here. tests/peers/test_random.py compares that with QEMU.
"""

import itertools
import random
import resource
import signal
import struct
import subprocess

from tests.harness import BIN, ENGINES, FAULT, LIMIT, NOT_STARTED, SANITIZED, ToolTest, add_test
from tests.isa import instruction
from tests.random_program import EDGE_DOUBLES, EDGE_NUMBERS, EDGE_SINGLES, EDGE_WORDS, ROWS, Program

HEAD = ".set noreorder\n.set noat\n"
EXIT = "li $a0, 0\n li $v0, 4001\n syscall\n"
# Adds up what it is told in $k1, and goes on after the instruction, or after its branch and slot.
SKIPPING_HANDLER = """
        .ktext 0x80000180
        .irp register, 8, 13, 14
        mfc0 $k0, $\\register
        addu $k1, $k1, $k0
        .endr
        mfc0 $k0, $13
        slt $1, $k0, $0
        sll $1, $1, 2
        mfc0 $k0, $14
        addu $k0, $k0, $1
        addiu $k0, $k0, 4
        mtc0 $k0, $14
        eret
"""


class EngineTest(ToolTest):
    def outcome(self, engine, *words, **options):
        result = self.mrun(f"--engine={engine}", "--report", "report.json", *words, **options)
        return {**self.read_json("report.json"), "stdout": result.stdout, "stderr": result.err}

    def agree(self, source, *flags, status=0):
        """Returns the outcome, which all the engines must share."""
        return self.agree_on(*flags, self.write("main.s", source), status=status)

    def agree_on(self, *words, status=0):
        expected = self.outcome("interp", *words, status=status)
        for engine in (*ENGINES[1:], "auto"):
            self.assertEqual(self.outcome(engine, *words, status=status), expected, engine)
        return expected


# Templates. Each case is one instruction with one placing of its operands. The driver runs it on
# every row of values, and hashes all that it could have changed.

IN_HOST, IN_MEMORY = ("$2", "$4"), ("$24", "$25")
SINGLES, DOUBLES = ("$f2", "$f3", "$f4", "$f30", "$f31"), ("$f2", "$f4", "$f30")
PLACES = {"GPR": (*IN_HOST, *IN_MEMORY, "$0"), "BASE": (*IN_HOST, *IN_MEMORY), "SINGLE": SINGLES, "DOUBLE": DOUBLES}
PLACES |= {"GPR_TWICE": PLACES["GPR"], "WORD": SINGLES, "LONG": DOUBLES, "HIGH_HALF": DOUBLES}
NEVER_TRANSLATED = {"SYSCALL", "MFC0", "MTC0", "ERET", "RFE", "DI", "EI", "ABSENT", "CTC1", "JR"}
VALUE_ROWS, MOST_PLACINGS = 36, 40
FLOAT_WORDS = ("$f2", "$f3", "$f4", "$f5", "$f30", "$f31")

TEMPLATE_DRIVER = """
        .rept 40                        # the registers used most near the start get the host's
        addu $3, $5, $6
        addu $7, $8, $9
        addu $10, $11, $11
        .endr
        la $5, cases
        la $6, buffer
case:   la $7, values
        li $3, 0
row:    {load}
        mthi $2
        mtlo $25
        sw $24, 0($6)
        sw $4, 4($6)
        andi $8, $2, 3                  # the rounding mode
        li $9, {flush}
        or $8, $8, $9
        ctc1 $8, $31
        ctc1 $10, $25
        lw $8, 0($5)
        jalr $11, $8
        nop
        {hash}
        la $8, cases
        addiu $7, $7, 44
        bne $7, $8, row
        nop
        sw $3, 0($5)
        addiu $5, $5, 4
        la $8, buffer
        bne $5, $8, case
        nop
        la $5, cases
        subu $6, $8, $5
        li $4, 1
        li $2, 4004
        syscall
"""


def placings(dice, row):
    fields = [field for field in row.fields if field.kind in PLACES]

    def is_first_of_its_kind(places):
        return all(first in places[:places.index(second)] for first, second in (IN_HOST, IN_MEMORY) if second in places)

    every = list(filter(is_first_of_its_kind, itertools.product(*(PLACES[field.kind] for field in fields))))
    return [dict(zip((field.name for field in fields), places))
            for places in dice.sample(every, min(len(every), MOST_PLACINGS))]


def template_case(dice, row, given):
    line = instruction(dice, row, [0], **given, OFFSET=str(dice.choice([0, 0, 1, 4])), BRANCH="1f", JUMP="1f")
    if row.has("BRANCH", "JUMP"):
        changed = dice.choice(PLACES["GPR"])
        slot = dice.choice(["nop", f"addiu {changed}, {changed}, 1", f"xori {changed}, $4, 1", "slt $2, $4, $25"])
        return [dice.choice(["nop", f"slt {changed}, $2, $25", "c.lt.s $f2, $f4"]), line, slot, "addiu $3, $3, 1", "1:"]
    if not row.has("BASE"):
        return [line]
    base, index = given["BASE"], given.get("INDEX", "$0")
    if index == base:
        return [f"srl {base}, $6, 1", line]
    return [f"andi {index}, {index}, 4", f"andi {base}, {base}, 3", f"addu {base}, {base}, $6",
            *([f"ll $0, 0({base})"] if row.primitive == "SC" else []), line]


def value_row(dice):
    def pair():
        number = dice.choice([dice.choice(EDGE_NUMBERS), dice.uniform(-9, 9)])
        single = struct.unpack("<I", struct.pack("<f", number))[0]
        return dice.choice([struct.unpack("<II", struct.pack("<d", number)), (single, single ^ 1 << 31),
                            dice.choice([divmod(dice.choice(EDGE_DOUBLES), 1 << 32)[::-1], EDGE_SINGLES[:2]])])
    words = [dice.choice([*EDGE_WORDS, dice.getrandbits(32)]) for _ in range(4)]
    return [*words, dice.getrandbits(8), *pair(), *pair(), *pair()]


def template_program(dice, entry, flush):
    cases = [template_case(dice, row, given) for row in ROWS if row.primitive not in NEVER_TRANSLATED
             for given in placings(dice, row)]
    load = [f"lw {register}, {4 * i}($7)" for i, register in enumerate((*IN_HOST, *IN_MEMORY, "$10"))]
    load += [f"lwc1 {register}, {20 + 4 * i}($7)" for i, register in enumerate(FLOAT_WORDS)]
    reads = [*(f"move $8, {register}" for register in (*IN_HOST, *IN_MEMORY, "$k1", "$ra")), "mfhi $8", "mflo $8",
             *(f"mfc1 $8, {register}" for register in FLOAT_WORDS), "cfc1 $8, $31",
             *(f"lw $8, {offset}($6)" for offset in (0, 4, 8))]
    fold = [line for read in reads for line in (read, "rotr $3, $3, 5", "addu $3, $3, $8")]
    driver = TEMPLATE_DRIVER.format(load="\n".join(load), hash="\n".join(fold), flush=flush << 24)
    lines = [HEAD, f".globl {entry}\n{entry}:", driver, EXIT,
             *(f"case{i}: " + "\n".join([*case, "jr $11", "nop"]) for i, case in enumerate(cases)),
             ".data\nvalues:", *(f".word {str(value_row(dice))[1:-1]}" for _ in range(VALUE_ROWS)),
             "cases:", *(f".word case{i}" for i in range(len(cases))), "buffer: .space 32", SKIPPING_HANDLER]
    return cases, "\n".join(lines)


class Templates(EngineTest):
    def check(self, entry, order):
        cases, source = template_program(random.Random(entry + order), entry, flush=(entry, order) == ("__start", "-EL"))
        self.write("main.s", source)
        hashes = [struct.unpack(f"{len(cases)}I", self.mrun(order, f"--engine={engine}", "main.s").stdout)
                  for engine in (ENGINES[0], ENGINES[-1])]
        self.assertGreater(len(set(hashes[0])), len(cases) // 2)
        self.assertEqual([case for case, a, b in zip(cases, *hashes) if a != b][:3], [])


class Tangle(Program):
    """Blocks that branch, call, return and switch to one another at random, until the step limit."""

    def __init__(self, seed):
        super().__init__(seed, floating=seed % 3 == 0, faults=False, parts=0)
        self.has_slots, self.has_handler = seed % 4 != 1, seed % 2 == 0
        self.count = self.dice.choice([6, 20, 60, 200])
        self.leaving = self.dice.choice([0, 0.3, 2])
        self.free = [*range(2, 22), 24, 25, 28, 30]

    def near(self, here):
        reach = self.dice.choice([1, 3, 3, self.count])
        return f"B{(here + self.dice.randint(-reach, reach + 1)) % self.count}"

    def risky(self):
        a, b = self.register(), self.register()
        return self.dice.choice([f"add {a}, {a}, {b}", f"lw {a}, 0($sp)", f"sh {a}, 2($sp)", f"tlt {a}, {b}",
                                 f"addiu $sp, $sp, {self.dice.choice([-4, 4, -1, 1])}", "move $sp, $23",
                                 f"lw {a}, 0({b})", f"div $0, {a}, {b}"])

    def one(self):
        return self.risky() if self.has_handler and self.dice.random() < 0.15 else self.single()

    def transfer(self, here):
        target, row = self.near(here), self.dice.choice(self.branches)
        chance = f"andi $1, $22, {self.dice.choice([1, 3, 7, 31]) << self.dice.randrange(11)}"
        kinds = {(chance, f"{self.dice.choice(['bne', 'bnel', 'beq'])} $1, $0, {target}"): 5,
                 (instruction(self.dice, row, self.registers, BRANCH=f"B{(here + 2) % self.count}", JUMP=target),):
                     2 * (not row.has("JUMP")),
                 (f"jal {target}",): self.leaving, (f"la $1, {target}", "jalr $1"): self.leaving / 2,
                 ("jr $ra",): self.leaving, ("move $1, $ra", "jr $1"): self.leaving / 4,
                 ("andi $1, $22, 60", "lw $k0, table($1)", "jr $k0"): self.leaving / 2}
        lines = self.dice.choices(list(kinds), list(kinds.values()))[0]
        # The way round keeps the program from being caught in a small part of itself.
        way_round = ["andi $1, $22, 0x300", f"beq $1, $0, B{(here + 1) % self.count}", "nop"]
        return [*way_round * (self.dice.random() < 0.5 or "j" in lines[-1][0]), *lines, self.one() if self.has_slots else "nop"]

    def block(self, here):
        if here % 5 == 0:
            self.registers = [0, *self.dice.sample(self.free, self.dice.choice([4, 12, 24]))]
        body = [line for _ in range(self.dice.randrange(8))
                for line in self.dice.choice([[self.one()]] * 5 + [self.computed_access(), self.guarded()])]
        shuffle = ["sll $1, $22, 7", "addu $22, $22, $1", "addiu $22, $22, 12345", "rotr $22, $22, 9"]
        return [f"B{here}:", *body, *shuffle, *self.transfer(here)]

    def source(self):
        floats = [line for n in range(0, 32, 2) for line in self.set_float(n)] * self.floating
        return "\n".join([HEAD, "main: la $23, memory + 128", "move $sp, $23", "la $ra, B0", *floats,
                          *(f"li ${n}, {self.word()}" for n in self.free),
                          *(line for here in range(self.count) for line in self.block(here)), "j B0", "nop",
                          ".data", "table:", *(f".word {self.near(n)}" for n in range(16)),
                          ".space 65536", "memory: .space 65536", SKIPPING_HANDLER * self.has_handler])


class Tangles(EngineTest):
    def check(self, seed):
        tangle = Tangle(seed)
        steps = 350000 + seed * 7919 % 100000
        flags = ["-EB"] * (seed % 5 == 0) + ["--delay-slots=none"] * (not tangle.has_slots)
        outcome = self.agree(tangle.source(), *flags, "--max-steps", steps, "--show", "memory:64", status=(LIMIT, FAULT))
        self.assertTrue(outcome["steps"] == steps or outcome["status"] == FAULT)


for entry_point, byte_order in itertools.product(("main", "__start"), ("-EL", "-EB")):
    add_test(Templates, f"{entry_point.strip('_')}_{byte_order[1:]}", Templates.check, entry_point, byte_order)
for tangle_seed in range(24):
    add_test(Tangles, f"seed_{tangle_seed}", Tangles.check, tangle_seed)
