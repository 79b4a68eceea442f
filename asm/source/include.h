// Finding the files that a source includes, and following what a C preprocessor left in it.
#pragma once

#include "asm/source/statement.h"

// Finds a file for .include or .incbin. Reports a failure and returns null.
const char *input_find_file(Assembler *as, const Operand *name, Bytes *contents);
void input_include(Assembler *as, const Operand *name);

// Looks at a comment that starts a line: it may be a C preprocessor's directive or line marker.
void input_check_hash_line(Assembler *as, Text comment, Loc loc);
