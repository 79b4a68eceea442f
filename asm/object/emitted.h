// A record of what each statement emitted. It is kept only for --listing, and to follow $at.
#pragma once

#include "asm/object/section.h"

typedef enum {
    EMITTED_DATA,
    EMITTED_INSTRUCTION,
    EMITTED_SLOT_NOP,
    EMITTED_HAZARD_NOP,
    EMITTED_MOVED
} EmittedKind;

typedef struct {
    EmittedKind kind;
    Loc loc;
    const Symbol *head;
    const AsmSection *section;
    uint32_t offset, size;
    bool under_noat;
} Emitted;

typedef struct EmittedRecord {
    bool is_kept;
    VEC(Emitted) all;
} EmittedRecord;

// Records that the current statement is about to add `size` bytes.
void emitted_note(Assembler *as, EmittedKind kind, uint32_t size);
