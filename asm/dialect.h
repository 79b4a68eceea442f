// Noting the constructs that show which tool the source was written for, and acting on the answer.
#pragma once

#include "asm/assembler.h"

// Ties the words of constructs.def to their mnemonics and directives, and notes the options.
void dialect_begin(Assembler *as);

void dialect_note_first(Assembler *as, Construct construct, Loc loc);

static inline void dialect_note(Assembler *as, Construct construct, Loc loc) {
    if (UNLIKELY(construct && !dialect_has(&as->dialect.notes, construct))) {
        dialect_note_first(as, construct, loc);
    }
}

// Call it before a syscall is emitted.
void dialect_note_system_call(Assembler *as);

// The answer may rest on a later line. If it turns out wrong, the pass is repeated.
Compat dialect_assume(Assembler *as);
bool dialect_assume_gnu(Assembler *as);
bool dialect_was_misjudged(const Assembler *as);
