"""Writes the large inputs: python3 -m tests.bench.generate KIND SIZE OUTPUT

Each is a program that prints a checksum, so that what a tool makes of it can be checked by running it.
"""

import random
import sys
from pathlib import Path

FUNCTIONS_IN_MODULE = 50
TEMPORARIES = [f"$t{n}" for n in range(8)]


def start(calls):
    """The entry point: the calls mix values into $s0, which is then written out."""
    lines = [".text", ".globl __start", "__start:", "li $s0, 1", *calls, "sw $s0, 0($sp)", "li $a0, 1",
             "move $a1, $sp", "li $a2, 4", "li $v0, 4004", "syscall", "li $a0, 0", "li $v0, 4001", "syscall"]
    return layout(lines)


def layout(lines):
    return "".join(f"{line}\n" if line.endswith(":") else f"\t{line}\n" for line in lines)


def arithmetic(dice):
    d, s, t = dice.choices(TEMPORARIES, k=3)
    kind = dice.randrange(7)
    if kind < 2:
        return f"{dice.choice(['addu', 'subu', 'xor', 'or', 'and', 'slt'])} {d}, {s}, {t}"
    if kind == 2:
        return f"{dice.choice(['addiu', 'xori', 'ori'])} {d}, {s}, {dice.randrange(30000)}"
    if kind == 3:
        return f"{dice.choice(['sll', 'srl', 'sra'])} {d}, {s}, {dice.randrange(32)}"
    if kind == 4:
        return dice.choice([f"li {d}, {dice.getrandbits(31):#x}", f"move {d}, {s}  # keep a copy"])
    return f"{dice.choice(['lw', 'sw'])} {d}, {4 * dice.randrange(4)}($a1)"


def function(dice, name, other):
    """Forty lines, with a branch, and data and a routine of another module."""
    def some(count):
        return [arithmetic(dice) for _ in range(count)]

    return [".data", f".globl data_{name}", f"data_{name}:", f".word {dice.getrandbits(31)}, 2, 3, 4",
            ".text", f".globl function_{name}", f"function_{name}:", "addiu $sp, $sp, -24", "sw $ra, 20($sp)",
            f"la $a1, data_{name}", *some(8), f"{dice.choice(['beq', 'bne', 'blt'])} $t0, $t1, skip_{name}",
            *some(5), f"jal mix_{other}", f"skip_{name}:",
            f"la $a1, data_{other}_{dice.randrange(FUNCTIONS_IN_MODULE)}", *some(6),
            f"lw $t3, data_{other}_{dice.randrange(FUNCTIONS_IN_MODULE)}", f"jal mix_{other}",
            "addu $s0, $s0, $t3", "lw $ra, 20($sp)", "addiu $sp, $sp, 24", "jr $ra"]


def module(dice, index, count):
    names = [f"{index}_{n}" for n in range(FUNCTIONS_IN_MODULE)]
    lines = [line for name in names for line in function(dice, name, dice.randrange(count))]
    lines += [f".globl mix_{index}", f"mix_{index}:", "rotr $s0, $s0, 5", "addu $s0, $s0, $t2", "jr $ra",
              f".globl module_{index}", f"module_{index}:", "move $s1, $ra",
              *(f"jal function_{name}" for name in names), "jr $s1"]
    return layout(lines)


def modules(dice, count):
    calls = [f"li {register}, 0" for register in TEMPORARIES] + [f"jal module_{i}" for i in range(count)]
    return [start(calls), *(module(dice, index, count) for index in range(count))]


def code(dice, line_count):
    lines_in_module = module(dice, 0, 1).count("\n")
    return "".join(modules(dice, -(-line_count // lines_in_module)))


MACROS = r"""
.macro push register
    addiu $sp, $sp, -4
    sw \register, 0($sp)
.endm
.macro pop register
    lw \register, 0($sp)
    addiu $sp, $sp, 4
.endm
.macro blend register, amount
    push \register
    addiu \register, $s0, \amount
.if \amount & 1
    rotr \register, \register, 3
.endif
    bltz \register, 1f
    xori \register, \register, \amount
1:  addu $s0, $s0, \register
    pop \register
.endm
"""


def macros(dice, count):
    return MACROS + start(f"blend {dice.choice(TEMPORARIES)}, {dice.randrange(30000)}" for _ in range(count))


def data(dice, line_count):
    def numbers(count, bits):
        return ", ".join(dice.choice([str, hex])(dice.getrandbits(bits)) for _ in range(count))

    lines = [".data", "first:"]
    for n in range(line_count // 5):
        lines += [f"table_{n}:", f".word {numbers(8, 31)}", f".half {numbers(6, 15)}",
                  f".byte {numbers(12, 7)}", f'.asciiz "message number {n} of the table\\n"']
    lines += [".align 2", "last:"]
    return layout(lines) + start(["la $t0, first", "la $t1, last", "sum:", "lw $t2, 0($t0)", "rotr $s0, $s0, 5",
                                  "addu $s0, $s0, $t2", "addiu $t0, $t0, 4", "bne $t0, $t1, sum"])


def statement(dice):
    a, b, c = dice.sample("abcd", 3)
    n = dice.randrange(1, 4000)
    return dice.choice([
        f"{a} += {b} * {n} ^ {c} >> {n % 31};",
        f"if ({b} % 64 < {n % 8}) {a} ^= {c} + {n}; else {c} -= {b};",
        f"{a} ^= memory[({b} + {n}) % 1024];",
        f"memory[{a} % 1024] = {b} - {c};",
        f"for (int i = 0; i < {n % 3 + 2}; i++) {a} = {a} * 5 + memory[i + {n % 1000}];",
        f"{a} = ({a} << {n % 31 + 1} | {a} >> {31 - n % 31}) + ((uint8_t *)memory)[{n}];"])


def flat(dice, count):
    """C whose time is spread evenly over many functions."""
    lines = ['#include "bench.h"', "uint32_t memory[1024];"]
    for n in range(count):
        lines += [f"__attribute__((noinline)) uint32_t step_{n}(uint32_t a, uint32_t b) {{",
                  f"uint32_t c = a + {n}, d = b ^ a;", *(statement(dice) for _ in range(14)),
                  "return a + b + c + d; }"]
    lines += ["int main(void) { uint32_t sum = 1;", "for (int round = 0; round < 1500 * SCALE; round++) {",
              *(f"sum = step_{n}(sum, round);" for n in range(count)), "} put_number(sum); return 0; }"]
    return "\n".join(lines) + "\n"


def numbers(dice, count):
    return "".join(f"{dice.getrandbits(24)}\n" for _ in range(count))


def main():
    kind, size, output = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
    dice = random.Random(1)
    if kind == "modules":
        output.mkdir(parents=True, exist_ok=True)
        for index, text in enumerate(modules(dice, size - 1)):
            (output / f"{index:03}.s").write_text(text)
    else:
        writers = {writer.__name__: writer for writer in (code, macros, data, flat, numbers)}
        output.write_text(writers[kind](dice, size))


if __name__ == "__main__":
    main()
