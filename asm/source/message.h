// Messages about the source, with the chain of macros and includes that led there.
#pragma once

#include "asm/source/statement.h"

// Reports the current statement's first mistake and drops the rest, which would only be its
// echoes. Returns whether it reported, so that the caller can add help.
bool statement_error(Assembler *as, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);

void error_at(Assembler *as, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
void warning_at(Assembler *as, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
void note_at(Assembler *as, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);

// An error after which going on would be slow or senseless.
void fatal_at(Assembler *as, Loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
