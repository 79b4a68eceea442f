// The DWARF line table, which ties addresses to source lines. Each section's rows are encoded as
// its bytes are emitted: the source's own lines, until a .loc shows that a compiler has better
// ones.
#pragma once

#include "asm/assembler.h"

enum { LONGEST_LEB128 = 10 };

// Returns the length, which is at least `shortest`.
uint32_t encode_leb128(uint8_t out[LONGEST_LEB128], int64_t value, bool is_signed,
                       uint32_t shortest);

// The number that rows give to an assembly source file.
uint32_t dwarf_source_index(Assembler *as, const char *name);

// A row for the next byte of the current section.
void dwarf_add_row(Assembler *as, LinePoint point);

static inline void dwarf_note_source_line(Assembler *as, LinePoint point) {
    const LinePoint *last = &as->section->lines.last;
    if ((point.line != last->line || point.file != last->file) && !as->has_compiler_lines) {
        point.is_statement = section_is_code(as->section);
        dwarf_add_row(as, point);
    }
}

// Writes .debug_line, and a compilation unit for it unless the source has its own.
void dwarf_finish(Assembler *as);

// Drops the rows for the source's own lines, and makes no more.
void dwarf_use_compiler_lines(Assembler *as);
