// Giving a register a value, which both the full check and the quick one do.
#pragma once

#include "sim/observe/check/checker.h"

ALWAYS_INLINE void set(Checker *checker, uint32_t pc, uint32_t reg) {
    checker->regs[reg].unset = 0;
    checker->written_at[reg] = pc;
    checker->written_step[reg] = checker->machine->steps;
    if (!checker->is_listed[reg]) {
        checker->is_listed[reg] = true;
        checker->exposed[checker->exposed_count++] = (uint8_t)reg;
    }
}

ALWAYS_INLINE void receive(Checker *checker, uint32_t pc, uint32_t reg, uint32_t address,
                           Shadow shadow) {
    set(checker, pc, reg);
    checker->regs[reg] = shadow;
    checker->overwritten_at[reg] = 0;
    checker->fetches[reg] = (Fetch){pc, address, address < checker->machine->cpu.regs[REG_SP]};
}

ALWAYS_INLINE void follow_load(Checker *checker, const Op *op, uint32_t pc, uint32_t address,
                               uint32_t size) {
    Shadow shadow = shadow_load(&checker->memory, address, size);
    if (LIKELY(!shadow.unset)) {
        set(checker, pc, op->d);
        return;
    }
    if (op->primitive == PRIM_LB || op->primitive == PRIM_LH) {
        shadow.unset = sign_extend(shadow.unset, 8 * size);
    } else if (shadow.unset == low_mask(8 * size) && !check_is_compiled(checker, pc)) {
        shadow.unset = ALL_BITS;
    }
    receive(checker, pc, op->d, address, shadow);
}
