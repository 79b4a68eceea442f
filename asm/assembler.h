// One pass over a source file. Each part of the assembler keeps its own state, and this ties them
// together; a file can look inside only the parts whose headers it includes.
//
// Text comes from source/, and syntax/ cuts it into statements. Each goes to directives/, macro/ or
// encode/, which put bytes in the sections of object/. A value that is not known yet leaves a
// Fixup, which at the end is settled, or becomes a relocation for the linker.
#pragma once

#include "asm/assemble.h"

typedef struct Assembler Assembler;
typedef struct AsmSection AsmSection;
typedef struct Directive Directive;
typedef struct Macro Macro;
typedef struct Pseudo Pseudo;
typedef struct Symbol Symbol;

// A place in the source. `origin` indexes Origins.all.
typedef struct {
    uint32_t origin, line, column;
} Loc;

// What .set changes, and .set push saves.
typedef struct {
    bool noreorder, noat, soft_float;
    uint32_t at;
    Architecture architecture;
} Modes;

// What one pass leaves for the next. See assemble.c.
typedef struct {
    uint32_t number;
    const Assembler *pass;
    Buffer far_branches; // a flag for each branch
    Words leb128_sizes;
} Hindsight;

struct Assembler {
    Arena *arena;
    Diag *diag;
    const AsmOptions *options;
    Hindsight hindsight;
    bool needs_another_pass;
    bool stopped; // by a limit

    // What kind of code this is.
    Modes modes;
    VEC(Modes) mode_stack;
    AbiCalls abicalls;
    uint32_t fp_abi;
    bool compiled, uses_floating_point, uses_noreorder;

    struct Origins *origins;
    struct Inputs *inputs;
    struct Statement *statement;
    struct Dialect *dialect;
    struct Symbols *symbols;
    struct Sections *sections;
    struct Lines *lines;
    struct EmittedRecord *emitted;
    struct Slots *slots;
    struct Emitter *emitter;
    NameIndex *index; // null unless it is wanted
};

// A compiler's driver reuses the name of its temporary file, so those lines are no use to anyone.
static inline bool source_is_temporary(const Assembler *as) {
    return as->compiled && as->options->has_gnu_flags;
}
