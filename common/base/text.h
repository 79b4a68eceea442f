// Pieces of text that need not end in a zero byte, and showing a user's text safely.
#pragma once

#include "common/base/vec.h"

typedef struct {
    const char *start;
    uint32_t length;
} Text;

Text text_of(const char *string);
Text text_trim(Text text);
bool text_equals(Text a, Text b);
bool text_is(Text text, const char *word);
// `list` is words between spaces, in any case. One that ends in '*' stands for any that starts so.
bool text_is_listed(Text word, const char *list);

// Names and sources come from users' files, and must not be able to steer the terminal. So these
// three turn control characters into '?'.
void buffer_append_safely(Arena *arena, Buffer *buffer, Text text);
// Adds the line's end too.
void buffer_add_line(Arena *arena, Buffer *buffer, const char *format, ...) PRINTF_LIKE(3, 4);
// For a line of source: tabs become spaces, and a very long line is cut.
const char *text_printable(Arena *arena, Text text);
