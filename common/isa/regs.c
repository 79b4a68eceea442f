#include "common/isa/regs.h"

#include "common/base/bits.h"

#include <ctype.h>
#include <stdlib.h>

static const char names[REG_COUNT][6] = {
    "$zero", "$at",   "$v0",   "$v1",   "$a0",   "$a1",   "$a2",   "$a3",   "$t0",  "$t1",  "$t2",
    "$t3",   "$t4",   "$t5",   "$t6",   "$t7",   "$s0",   "$s1",   "$s2",   "$s3",  "$s4",  "$s5",
    "$s6",   "$s7",   "$t8",   "$t9",   "$k0",   "$k1",   "$gp",   "$sp",   "$fp",  "$ra",  "$f0",
    "$f1",   "$f2",   "$f3",   "$f4",   "$f5",   "$f6",   "$f7",   "$f8",   "$f9",  "$f10", "$f11",
    "$f12",  "$f13",  "$f14",  "$f15",  "$f16",  "$f17",  "$f18",  "$f19",  "$f20", "$f21", "$f22",
    "$f23",  "$f24",  "$f25",  "$f26",  "$f27",  "$f28",  "$f29",  "$f30",  "$f31", "$hi",  "$lo",
    "$fcc0", "$fcc1", "$fcc2", "$fcc3", "$fcc4", "$fcc5", "$fcc6", "$fcc7",
};

const char *reg_name(uint32_t reg) {
    return names[reg];
}

uint32_t reg_by_name(const char *name) {
    if (isdigit((unsigned char)name[0])) {
        char *end = NULL;
        const unsigned long number = strtoul(name, &end, 10);
        return *end == '\0' && number < REG_F0 ? (uint32_t)number : REG_COUNT;
    }
    if (!islower((unsigned char)name[0])) {
        return REG_COUNT;
    }
    uint32_t reg = 0;
    while (reg < REG_COUNT && !same_text(names[reg] + 1, name)) {
        reg++;
    }
    return same_text(name, "s8") ? REG_FP : reg;
}

bool reg_is_callee_saved(uint32_t reg) {
    return (reg >= REG_S0 && reg <= REG_S7) || reg == REG_SP || reg == REG_FP ||
           (reg >= REG_F20 && reg < REG_HI);
}
