// Machine words as assembly text.
#pragma once

#include "common/isa/isa.h"

typedef struct {
    char text[96];
} InsnText;

// "addiu $sp, $sp, -8". A word that is no instruction comes out as ".word 0x...".
InsnText disassemble(uint32_t word, uint32_t address);

// The same, with the text `hole` in place of a low field that the linker has yet to fill.
InsnText disassemble_with_hole(uint32_t word, const char *hole);

// How the instruction is written: "lw rt, offset(base)".
InsnText insn_synopsis(InsnId id);

// The word cut into the fields of its format: "op=001001 rs=11101 rt=11101 immediate=...".
InsnText insn_bit_fields(uint32_t word);

// "immediate", "register", "base", "PC-relative" or "pseudo-direct".
const char *insn_addressing_mode(InsnId id);
