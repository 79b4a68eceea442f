#include "common/source.h"

#include <ctype.h>

enum { LONGEST_SHOWN = 200, TAB_WIDTH = 8 };

Source *source_new(Arena *arena, const char *name, Bytes contents) {
    const size_t mark = contents.size >= 3 && memcmp(contents.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    Source *source = arena_new(arena, Source);
    source->name = name;
    source->text = contents.size ? (const char *)contents.data + mark : "";
    source->size = (uint32_t)(contents.size - mark);
    return source;
}

uint32_t source_line_count(Arena *arena, Source *source) {
    if (source->line_starts.count == 0) {
        const char *text = source->text;
        vec_add(arena, &source->line_starts, 0);
        for (uint32_t i = 0; i + 1 < source->size; i++) {
            if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) {
                vec_add(arena, &source->line_starts, i + 1);
            }
        }
    }
    return source->line_starts.count;
}

uint32_t source_line_of(Arena *arena, Source *source, uint32_t offset) {
    uint32_t low = 1;
    uint32_t high = source_line_count(arena, source);
    while (low < high) {
        const uint32_t middle = (low + high + 1) / 2;
        if (source->line_starts.items[middle - 1] <= offset) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

Text source_line(Arena *arena, Source *source, uint32_t line) {
    const uint32_t count = source_line_count(arena, source);
    if (line == 0 || line > count) {
        return (Text){0};
    }
    const uint32_t start = source->line_starts.items[line - 1];
    uint32_t end = line < count ? source->line_starts.items[line] : source->size;
    while (end > start && (source->text[end - 1] == '\n' || source->text[end - 1] == '\r')) {
        end--;
    }
    return (Text){source->text + start, end - start};
}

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

const char *text_printable(Arena *arena, Text text) {
    Buffer shown = {0};
    for (uint32_t i = 0; i < text.length && i < LONGEST_SHOWN; i++) {
        const uint8_t byte = (uint8_t)text.start[i];
        if (byte == '\t') {
            const uint32_t spaces = TAB_WIDTH - shown.count % TAB_WIDTH;
            memset(buffer_extend(arena, &shown, spaces), ' ', spaces);
        } else {
            vec_add(arena, &shown, iscntrl(byte) ? '?' : byte);
        }
    }
    if (text.length > LONGEST_SHOWN) {
        buffer_printf(arena, &shown, "...");
    }
    return buffer_text(arena, &shown);
}
