// The stack of texts being read: the main file, included files, macro expansions and .eqv texts.
#pragma once

#include "asm/source/origin.h"

typedef enum { INPUT_FILE, INPUT_MACRO, INPUT_REPEAT, INPUT_EQV } InputKind;

// In an expansion, the text from `offset` to the end of its line stands `columns` too far right.
typedef struct {
    uint32_t offset;
    int32_t columns;
} ColumnShift;

// Text that is being read.
typedef struct Input {
    InputKind kind;
    const char *text;
    uint32_t size;
    uint32_t offset; // of the next token
    uint32_t fed;    // how much the scanner has been given
    uint32_t feed_size;
    uint32_t origin, line, line_start, first_line;
    uint32_t conditional_depth; // when it began
    Loc pushed_at;
    LinePoint called_from; // for a macro: the line that the line table gives its code
    const void *owner;     // the Macro or .eqv Symbol that it expands
    uint64_t repeats_left;
    // For .irp: what starts the next repetition, and its argument.
    void (*repeat)(Assembler *as, const struct Input *ended);
    const Text *next_item;

    // Each expansion at this depth reuses these two.
    Buffer expansion;
    VEC(ColumnShift) shifts;
} Input;

typedef struct {
    Loc loc;
    bool taken, has_else;
} Conditional;

typedef struct Inputs {
    Input *stack;
    Input *current; // the top of the stack
    VEC(Conditional) conditionals;
    bool lacks_if; // an .if failed to parse, so its .endif must not be reported
    Strings included;
    Map included_paths; // the same, to look up
    bool lacks_include; // a file was not found, so an unknown word may well be one of its macros
    bool follows_line_markers;
    uint64_t expanded_bytes;
    uint32_t expansion_count;
    void *scanner;
    void (*reset_scanner)(void *scanner); // has it forget the text that it has read ahead
} Inputs;

// These start to read another text. They report a limit and return null instead.
Input *input_push(Assembler *as, InputKind kind, Text text, Loc from);
Input *input_push_file(Assembler *as, const char *name, Bytes contents, Loc from);

// Ends the newest text, or starts its next repetition. Returns false at the end of the main file.
bool input_pop(Assembler *as);

// The slot that input_push will use next, so that an expansion can be built in its buffer.
Input *input_next_slot(Assembler *as, Loc from);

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
    if (as->inputs->current->called_from.file) {
        return as->inputs->current->called_from;
    }
    const AsmFile *file = &as->origins->files.items[as->origins->all.items[loc.origin].file];
    return (LinePoint){.file = file->table_index, .line = loc.line + (uint32_t)file->line_shift};
}
