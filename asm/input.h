// The stack of texts being read: the main file, included files, macro expansions and .eqv texts.
#pragma once

#include "asm/assembler.h"

// These start to read another text. They report a limit and return null instead.
Input *input_push(Assembler *as, InputKind kind, Text text, Loc from);
Input *input_push_file(Assembler *as, const char *name, Bytes contents, Loc from);

// Ends the newest text, or starts its next repetition. Returns false at the end of the main file.
bool input_pop(Assembler *as);

// The slot that input_push will use next, so that an expansion can be built in its buffer.
Input *input_next_slot(Assembler *as, Loc from);

// Finds a file for .include or .incbin. Reports a failure and returns null.
const char *input_find_file(Assembler *as, const Operand *name, Bytes *contents);
void input_include(Assembler *as, const Operand *name);

// For the scanner: hands it more text, and tells it to forget what it holds.
size_t input_feed(Input *input, char *buffer, size_t room);
void input_move_to(Assembler *as, uint32_t offset);

Loc input_expansion_loc(const Input *input, uint32_t offset);

static inline Loc input_loc(const Input *input, uint32_t offset) {
    if (LIKELY(input->kind == INPUT_FILE)) {
        return (Loc){input->origin, input->line, offset - input->line_start + 1};
    }
    return input_expansion_loc(input, offset);
}

// The line that the line table gives to a statement at `loc`.
static inline LinePoint input_line_point(const Assembler *as, Loc loc) {
    if (as->input->called_from.file) {
        return as->input->called_from;
    }
    const AsmFile *file = &as->files.items[as->origins.items[loc.origin].file];
    return (LinePoint){.file = file->table_index, .line = loc.line + (uint32_t)file->line_shift};
}

// Looks at a comment that starts a line: it may be a C preprocessor's directive or line marker.
void input_check_hash_line(Assembler *as, Text comment, Loc loc);
