// From addresses to labels and source lines, and back, for linked files. Nothing is read until the
// first question, so a run that goes well pays nothing.
#pragma once

#include "common/elf/object.h"

typedef struct {
    const char *name; // as the user wrote it
    const char *path;
    bool compiled; // it is a compiler's source or output, not hand-written assembly
} LineFile;

typedef struct {
    uint32_t address;
    uint32_t line;
    const LineFile *file; // null where a run of code or data ends
    uint32_t order;
    bool is_statement;
} LineRow;

typedef struct {
    const char *name;
    uint32_t address;
    uint32_t size; // 0 if it is not known
    uint32_t section_end;
    bool is_code, is_function, is_global;
} Label;

typedef struct {
    const Object *object;
    uint32_t bias; // how far from its linked addresses it was loaded
} DebugFile;

typedef VEC(LineRow) LineRows;
typedef VEC(Label) Labels;

typedef struct {
    Diag *diag;
    VEC(DebugFile) files;
    bool has_rows, has_labels;
    LineRows rows;
    Labels labels, functions;
} DebugInfo;

void debuginfo_add(DebugInfo *info, const Object *object, uint32_t bias);

// Both in order of address.
const LineRows *debuginfo_rows(DebugInfo *info);
const Labels *debuginfo_labels(DebugInfo *info);

// These return null where nothing is known.
const LineRow *debuginfo_row(DebugInfo *info, uint32_t address);
const Label *debuginfo_label_before(DebugInfo *info, uint32_t address);
const Label *debuginfo_function(DebugInfo *info, uint32_t address);

// A global of that name, or else the first private label.
const Label *debuginfo_label_named(DebugInfo *info, const char *name);

// With the line's text, if the source is still there.
Place debuginfo_line_place(DebugInfo *info, const LineFile *file, uint32_t line);
Place debuginfo_place(DebugInfo *info, uint32_t address);

// "table+8", or null.
const char *debuginfo_describe(DebugInfo *info, uint32_t address);

// "main.s:12", or the address if it has no line.
const char *debuginfo_where(DebugInfo *info, uint32_t address);
