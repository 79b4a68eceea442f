// Values as the trace and the debugger show them: as a number, and then as bits.
#pragma once

#include "sim/cpu/machine.h"

typedef struct {
    char text[64];
} ValueText;

// "-1 (0xffffffff)"
ValueText word_text(uint32_t bits);

// "1.5 (0x3fc00000)"
ValueText single_text(uint32_t bits);
ValueText double_text(uint64_t bits);

// As a word or a single, whichever the register is for.
ValueText register_text(const Cpu *cpu, uint32_t reg);

static inline bool reg_is_floating(uint32_t reg) {
    return reg >= REG_F0 && reg < REG_HI;
}
