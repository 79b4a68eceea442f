#include "asm/source/raw.h"

#include "asm/source/input.h"
#include "common/base/words.h"

#include <ctype.h>

static bool is_line_end(char character) {
    return character == '\n' || character == '\r';
}

uint32_t raw_token_length(Text text, uint32_t at) {
    const char *start = text.start + at;
    const uint32_t room = text.length - at;
    uint32_t length = 1;
    if (start[0] == '#') {
        while (length < room && !is_line_end(start[length])) {
            length++;
        }
    } else if (start[0] == '"') {
        while (length < room && start[length] != '"' && !is_line_end(start[length])) {
            const bool escapes =
                start[length] == '\\' && length + 1 < room && !is_line_end(start[length + 1]);
            length += escapes ? 2 : 1;
        }
        if (length < room && start[length] == '"') {
            length++;
        }
    } else if (start[0] == '\'') {
        const uint32_t close = room > 1 && start[1] == '\\' ? 3 : 2;
        length =
            close < room && start[close] == '\'' && !is_line_end(start[close - 1]) ? close + 1 : 1;
    } else if (start[0] == '/' && room > 1 && start[1] == '*') {
        const char *close = memmem(start + 2, room - 2, "*/", 2);
        length = close ? (uint32_t)(close + 2 - start) : room;
    } else if (!isascii(start[0]) && end_of_name(text, at) > at) {
        length = end_of_name(text, at) - at; // a letter may end in the byte of a no-break space
    }
    return length;
}

Text raw_peek_statement(const Assembler *as) {
    const Input *input = as->inputs->current;
    const Text rest = {input->text + input->offset, input->size - input->offset};
    uint32_t length = 0;
    while (length < rest.length) {
        const char character = rest.start[length];
        if (is_line_end(character) || character == ';' || character == '#') {
            break;
        }
        length += character == '"' || character == '\'' || character == '/'
                      ? raw_token_length(rest, length)
                      : 1;
    }
    return (Text){rest.start, length};
}

void raw_skip_statement(Assembler *as, Text statement) {
    Input *input = as->inputs->current;
    const Text all = {input->text, input->size};
    for (uint32_t i = 0; i < statement.length; i++) {
        if (statement.start[i] == '\n') { // inside a /* comment */
            input->line++;
        }
    }
    uint32_t at = input->offset + statement.length;
    if (at < all.length && all.start[at] == '#') {
        at += raw_token_length(all, at);
    }
    if (at < all.length && is_line_end(all.start[at])) {
        if (at + 1 < all.length && all.start[at] == '\r' && all.start[at + 1] == '\n') {
            at++;
        }
        input->line++;
        input->line_start = at + 1;
    }
    input_move_to(as, at < all.length ? at + 1 : at);
}

Text raw_first_word(Text text, Text *rest) {
    uint32_t start = 0;
    while (start < text.length && is_space(text.start[start])) {
        start++;
    }
    const uint32_t end = end_of_name(text, start);
    *rest = text_trim((Text){text.start + end, text.length - end});
    return (Text){text.start + start, end - start};
}

Text text_without_quotes(Text text) {
    const bool quoted =
        text.length >= 2 && text.start[0] == '"' && raw_token_length(text, 0) == text.length;
    return quoted ? (Text){text.start + 1, text.length - 2} : text;
}

static Text word_after_labels(Text statement) {
    Text word = raw_first_word(statement, &statement);
    while (statement.length && statement.start[0] == ':') {
        word = raw_first_word((Text){statement.start + 1, statement.length - 1}, &statement);
    }
    return word;
}

Text raw_skip_block(Assembler *as, const char *openers, const char *closers, const char *pauses) {
    uint32_t depth = 0;
    while (as->inputs->current->offset < as->inputs->current->size) {
        const Text statement = raw_peek_statement(as);
        const Text word = word_after_labels(statement);
        if (word.length && word.start[0] == '.') {
            if (depth == 0 && (text_is_listed(word, closers) || text_is_listed(word, pauses))) {
                input_move_to(as, (uint32_t)(word.start - as->inputs->current->text));
                return word;
            }
            if (text_is_listed(word, openers)) {
                depth++;
            } else if (text_is_listed(word, closers)) {
                depth--;
            }
        }
        raw_skip_statement(as, statement);
    }
    return (Text){0};
}
