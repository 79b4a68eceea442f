// The two tables that position-independent code needs from a static link.
#pragma once

#include "ld/relocate/patch.h"

typedef struct {
    uint32_t address;
    Buffer contents;
    const OutputSection *section; // once it is finished, unless it is empty
} GrowingSection;

enum { STUB_SIZE = 16 };

typedef struct PicTables {
    GrowingSection got, stubs;
    Map got_slots, got_pairs; // by the value that they hold
    Globals stubbed;
} PicTables;

void start_got_and_stubs(Link *link);
// Points a relocation's inputs at its GOT slot or its stub, which is made on first use.
void got_redirect(Link *link, Patch *patch, const RelocDef *def, RelocInputs *in);
void finish_got_and_stubs(Link *link);
