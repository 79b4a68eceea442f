// Operands and names in the words of a message.
#pragma once

#include "asm/object/symbols.h"

// "the register $t1", "the number 32"
const char *describe_operand(Assembler *as, const Operand *operand);

// Reports an undefined word that seems meant for a register. Returns whether it is one.
bool report_bad_register(Assembler *as, const Symbol *word, Loc loc);
