// A text file and its lines. A line ends at LF, CR LF or a lone CR.
#pragma once

#include "common/vec.h"

typedef struct {
    const char *name;
    const char *text;
    uint32_t size;
    Words line_starts; // worked out on first use
} Source;

// A piece of text that need not end in a zero byte.
typedef struct {
    const char *start;
    uint32_t length;
} Text;

// Leaves out a UTF-8 byte order mark.
Source *source_new(Arena *arena, const char *name, Bytes contents);

uint32_t source_line_count(Arena *arena, Source *source);

// Lines count from 1. A line that does not exist has a null start.
uint32_t source_line_of(Arena *arena, Source *source, uint32_t offset);
Text source_line(Arena *arena, Source *source, uint32_t line);

Text text_trim(Text text);

// A copy that is safe to show on a terminal: control characters become '?', tabs become spaces,
// and a very long line is cut.
const char *text_printable(Arena *arena, Text text);
