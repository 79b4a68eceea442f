// Habits that would give a wrong result without a word: counting on there being no nops, and
// keeping a value in $at. Each is judged at the end of a pass, by following the flow of control.
#pragma once

#include "asm/assembler.h"

// Call it for a statement that has $ra or $at among its operands, before it emits anything.
void habits_note_return_address(Assembler *as);
void habits_note_at(Assembler *as);

// Call it once the fixups are settled.
void habits_check(Assembler *as);
