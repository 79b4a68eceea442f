// Saying what is wrong with a statement that fits no form, and what would be right.
#pragma once

#include "asm/assembler.h"

// "the register $t1", "the number 32"
const char *describe_operand(Assembler *as, const Operand *operand);

void report_unknown_head(Assembler *as);
void report_mismatch(Assembler *as);

// Reports an undefined word that seems meant for a register. Returns whether it is one.
bool report_bad_register(Assembler *as, const Symbol *word, Loc loc);
