// Which mnemonics, directives and system calls show the tool that a source was written for.
#pragma once

#include "asm/assembler.h"

// Ties the words of constructs.def to their mnemonics and directives, and notes the options.
void constructs_register(Assembler *as);

// Call it before a syscall is emitted.
void constructs_note_system_call(Assembler *as);
