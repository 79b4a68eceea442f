// Instructions may go only where code belongs, at a multiple of 4.
#pragma once

#include "asm/assembler.h"

// Call it before the operands are read, so that the labels just above have their final values.
void begin_instruction(Assembler *as);
