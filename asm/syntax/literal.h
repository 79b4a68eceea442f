// Numbers, characters and strings as the source spells them.
#pragma once

#include "asm/source/statement.h"

void literal_integer(Assembler *as, Text text, Loc loc, Value *value);

Value literal_real(Assembler *as, const char *text, Loc loc);
// Both take the text with its quotes. A string's bytes last until the next statement.
Value literal_character(Assembler *as, Text text, Loc loc);
Text literal_string(Assembler *as, Text quoted, Loc loc);
