// Taking a macro's text apart: its arguments, and the places in its body where they go.
#include "asm/macro/macro.h"
#include "asm/object/symbols.h"
#include "asm/source/raw.h"
#include "common/base/words.h"

#include <ctype.h>

static bool is_operator(char character) {
    return character && strchr("+-*/|&^<>=", character);
}

static uint32_t skip_spaces(Text text, uint32_t at) {
    while (at < text.length && is_space(text.start[at])) {
        at++;
    }
    return at;
}

// Whether the spaces from `at` to `next` are inside one argument, as in "a + b" but not in "1 -2".
static bool spaces_join(Text text, uint32_t at, uint32_t next) {
    if (next == text.length || is_operator(text.start[at - 1])) {
        return next < text.length;
    }
    const bool is_sign =
        next + 1 < text.length && strchr("+-", text.start[next]) && !is_space(text.start[next + 1]);
    return is_operator(text.start[next]) && !is_sign;
}

static uint32_t end_of_argument(Text text, uint32_t at) {
    for (int32_t depth = 0; at < text.length;) {
        const char character = text.start[at];
        const uint32_t next =
            is_space(character) ? skip_spaces(text, at) : at + raw_token_length(text, at);
        if (depth <= 0 &&
            (character == ',' || (is_space(character) && !spaces_join(text, at, next)))) {
            break;
        }
        if (character == '(') {
            depth++;
        } else if (character == ')') {
            depth--;
        }
        at = next;
    }
    return at;
}

void macro_split_arguments(Text text, Arguments *arguments) {
    arguments->count = 0;
    for (uint32_t at = skip_spaces(text, 0); at < text.length;) {
        const uint32_t end = end_of_argument(text, at);
        if (arguments->count++ < MAX_PARAMETERS) {
            arguments->items[arguments->count - 1] = (Text){text.start + at, end - at};
        }
        at = skip_spaces(text, end);
        if (at < text.length && text.start[at] == ',') {
            at = skip_spaces(text, at + 1);
        }
    }
}

// To MARS a comma is only a space, so no argument is empty.
static void drop_empty(Arguments *arguments) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < arguments->count; i++) {
        if (arguments->items[i].length) {
            arguments->items[kept++] = arguments->items[i];
        }
    }
    arguments->count = kept;
}

void macro_split_mars_arguments(Text text, Arguments *arguments) {
    const bool enclosed = text.length >= 2 && text.start[0] == '(' &&
                          text.start[text.length - 1] == ')' &&
                          end_of_argument(text, 0) == text.length;
    macro_split_arguments(enclosed ? (Text){text.start + 1, text.length - 2} : text, arguments);
    if (arguments->count <= MAX_PARAMETERS) {
        drop_empty(arguments);
    }
}

int32_t macro_parameter_named(const Macro *macro, Text name) {
    vec_each (parameter, &macro->parameters) {
        if (name.length && text_equals(parameter->name, name)) {
            return (int32_t)(parameter - macro->parameters.items);
        }
    }
    return INSERT_NOTHING;
}

// The word at `at`, whose first character may be anything.
static Text word_at(Text text, uint32_t at, bool with_dots) {
    const uint32_t end = end_of_name(text, end_of_name(text, at) == at ? at + 1 : at);
    const char *dot = with_dots ? NULL : memchr(text.start + at + 1, '.', end - at - 1);
    return (Text){text.start + at, dot ? (uint32_t)(dot - text.start) - at : end - at};
}

// Ends a piece at `end`. The next starts `replaced` characters later.
static void add_piece(Assembler *as, Macro *macro, uint32_t *start, uint32_t end, int32_t insert,
                      uint32_t replaced) {
    const Text text = {macro->body.start + *start, end - *start};
    const bool starts_line =
        memchr(text.start, '\n', text.length) || memchr(text.start, '\r', text.length);
    vec_add(as->arena, &macro->pieces, (Piece){text, insert, replaced, starts_line});
    *start = end + replaced;
}

// \name is a parameter, \@ counts expansions, and \() ends a name.
static uint32_t cut_gnu_body(Assembler *as, Macro *macro) {
    const Text body = macro->body;
    uint32_t start = 0;
    for (uint32_t at = 0; at + 1 < body.length; at = (uint32_t)max_u64(at + 1, start)) {
        if (body.start[at] != '\\') {
            continue;
        }
        Text name = word_at(body, at + 1, true);
        name = macro_parameter_named(macro, name) >= 0 ? name : word_at(body, at + 1, false);
        if (macro_parameter_named(macro, name) >= 0) {
            add_piece(as, macro, &start, at, macro_parameter_named(macro, name), name.length + 1);
        } else if (body.start[at + 1] == '@') {
            add_piece(as, macro, &start, at, INSERT_COUNTER, 2);
        } else if (at + 2 < body.length && memcmp(body.start + at, "\\()", 3) == 0) {
            add_piece(as, macro, &start, at, INSERT_NOTHING, 3);
        }
    }
    return start;
}

// The next name or %parameter outside strings and comments. Null at the end.
static Text next_word(Text body, uint32_t *at, bool *starts_statement) {
    for (; *at < body.length; *at += raw_token_length(body, *at)) {
        const char character = body.start[*at];
        if (end_of_name(body, *at) > *at || character == '%') {
            const Text word = word_at(body, *at, true);
            *at += word.length;
            return word;
        }
        *starts_statement = character == '\n' || character == '\r' || character == ';' ||
                            (*starts_statement && (is_space(character) || character == ':'));
    }
    return (Text){0};
}

static bool before_colon(Text body, uint32_t at) {
    while (at < body.length && isblank((unsigned char)body.start[at])) {
        at++;
    }
    return at < body.length && body.start[at] == ':';
}

// Each use gets its own copy of the labels that the body defines.
static uint32_t cut_mars_body(Assembler *as, Macro *macro) {
    const Text body = macro->body;
    Map labels = {0};
    bool first = true;
    Text word;
    for (uint32_t at = 0; (word = next_word(body, &at, &first)).start;) {
        first &= before_colon(body, at);
        if (first && !isdigit((unsigned char)word.start[0]) &&
            !text_is_listed(word, ".data .text")) {
            map_enter(as->arena, &labels, word.start, word.length)->value = macro;
        }
    }
    uint32_t start = 0;
    first = true;
    for (uint32_t at = 0; (word = next_word(body, &at, &first)).start;) {
        const bool is_head = first && !before_colon(body, at);
        first &= !is_head;
        if (macro_parameter_named(macro, word) >= 0) {
            add_piece(as, macro, &start, at - word.length, macro_parameter_named(macro, word),
                      word.length);
        } else if (!is_head && map_get(&labels, word.start, word.length)) {
            add_piece(as, macro, &start, at, INSERT_LABEL_SUFFIX, 0);
        }
    }
    return start;
}

void macro_cut(Assembler *as, Macro *macro) {
    uint32_t start = macro->from_mars ? cut_mars_body(as, macro) : cut_gnu_body(as, macro);
    add_piece(as, macro, &start, macro->body.length, INSERT_NOTHING, 0);
}
