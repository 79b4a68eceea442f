#include "common/base/text.h"

#include <ctype.h>

enum { LONGEST_SHOWN = 200, TAB_WIDTH = 8 };

Text text_trim(Text text) {
    while (text.length && isspace((unsigned char)text.start[0])) {
        text.start++;
        text.length--;
    }
    while (text.length && isspace((unsigned char)text.start[text.length - 1])) {
        text.length--;
    }
    return text;
}

void buffer_append_safely(Arena *arena, Buffer *buffer, Text text) {
    uint8_t *added = buffer_extend(arena, buffer, text.length);
    for (uint32_t i = 0; i < text.length; i++) {
        const uint8_t byte = (uint8_t)text.start[i];
        added[i] = byte < ' ' || byte == 0x7f ? '?' : byte;
    }
}

void buffer_add_line(Arena *arena, Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    buffer_append_safely(arena, buffer, text_of(line));
    vec_add(arena, buffer, '\n');
}

const char *text_printable(Arena *arena, Text text) {
    Buffer shown = {0};
    for (uint32_t i = 0; i < text.length && i < LONGEST_SHOWN; i++) {
        if (text.start[i] == '\t') {
            const uint32_t spaces = TAB_WIDTH - shown.count % TAB_WIDTH;
            memset(buffer_extend(arena, &shown, spaces), ' ', spaces);
        } else {
            buffer_append_safely(arena, &shown, (Text){text.start + i, 1});
        }
    }
    if (text.length > LONGEST_SHOWN) {
        buffer_printf(arena, &shown, "...");
    }
    return buffer_text(arena, &shown);
}

Text text_of(const char *string) {
    return (Text){string, (uint32_t)strlen(string)};
}

bool text_equals(Text a, Text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.start, b.start, a.length) == 0);
}

bool text_is(Text text, const char *word) {
    return text_equals(text, text_of(word));
}

bool text_is_listed(Text word, const char *list) {
    while (*list) {
        const size_t length = strcspn(list, " *");
        if ((list[length] == '*' ? word.length >= length : word.length == length) &&
            strncasecmp(word.start, list, length) == 0) {
            return true;
        }
        list += length + strspn(list + length, " *");
    }
    return false;
}
