// Saying what is wrong with a statement that fits no form, and what would be right.
#pragma once

#include "asm/assembler.h"

void report_mismatch(Assembler *as);
