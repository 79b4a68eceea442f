#include "asm/input.h"

#include "asm/dialect.h"
#include "asm/dwarf.h"
#include "asm/macro.h"
#include "asm/message.h"
#include "asm/tokens.h"
#include "common/file.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>

// The scanner's buffer is thrown away at each macro call, so it is refilled in small steps at
// first.
enum { FIRST_FEED = 128 };

// Towards the limit, starting a text counts as this many bytes, since even an empty one takes time.
enum { EXPANSION_OVERHEAD = 12, FILE_OVERHEAD = 4096 };

void input_move_to(Assembler *as, uint32_t offset) {
    as->input->offset = as->input->fed = offset;
    as->input->feed_size = FIRST_FEED;
    scanner_discard(as->scanner);
}

size_t input_feed(Input *input, char *buffer, size_t room) {
    const size_t size = min_u64(min_u64(room, input->feed_size), input->size - input->fed);
    memcpy(buffer, input->text + input->fed, size);
    // flex rescans a token at each zero byte. Strings are taken from the original text.
    for (char *zero = buffer; (zero = memchr(zero, 0, (size_t)(buffer + size - zero)));) {
        *zero = '\1';
    }
    input->fed += (uint32_t)size;
    input->feed_size = (uint32_t)min_u64(input->feed_size * UINT64_C(4), MAX_FILE_SIZE);
    return size;
}

Input *input_next_slot(Assembler *as, Loc from) {
    if (as->input == &as->inputs[MAX_INPUT_DEPTH - 1]) {
        fatal_at(as, from,
                 "macros and includes are nested past the limit of %d; does one use itself?",
                 MAX_INPUT_DEPTH);
        return NULL;
    }
    return as->input ? as->input + 1 : as->inputs;
}

static bool charge_expansion(Assembler *as, uint32_t size, Loc from) {
    as->expanded_bytes += size + EXPANSION_OVERHEAD;
    if (as->expanded_bytes > MAX_EXPANDED_BYTES || as->origins.count > MAX_EXPANSIONS) {
        fatal_at(as, from,
                 "macros, repeats and includes expand past the limit of %d MiB of text or %d uses",
                 MAX_EXPANDED_BYTES >> 20, MAX_EXPANSIONS);
    }
    return !as->stopped;
}

Input *input_push(Assembler *as, InputKind kind, Text text, Loc from) {
    const Input *outer = as->input;
    Input *input = input_next_slot(as, from);
    if (!input || (outer && !charge_expansion(as, text.length, from))) {
        return NULL;
    }
    input->kind = kind;
    input->text = text.start;
    input->size = text.length;
    input->origin = from.origin;
    input->line = input->first_line = from.line;
    input->line_start = 0;
    input->conditional_depth = as->conditionals.count;
    input->called_from = outer && kind != INPUT_FILE ? outer->called_from : (LinePoint){0};
    input->owner = NULL;
    input->pushed_at = from;
    input->repeats_left = 0;
    as->input = input;
    input_move_to(as, 0);
    return input;
}

static uint32_t add_file_origin(Assembler *as, AsmFile file, Loc parent) {
    file.table_index = dwarf_source_index(as, file.name);
    vec_add(as->arena, &as->files, file);
    vec_add(as->arena, &as->origins, (Origin){.file = as->files.count - 1, .parent = parent});
    return as->origins.count - 1;
}

// Names what is wrong with a file that cannot be assembly source, or returns null.
static const char *not_source_because(Bytes contents) {
    const uint8_t *start = contents.data;
    if (object_has_magic(contents)) {
        return "is an object or an executable, not assembly source";
    }
    if (contents.size >= 2 && (read_u16(start, true) == 0xfffe || read_u16(start, true) == 0xfeff ||
                               !start[0] != !start[1])) {
        return "is saved as UTF-16 (Notepad calls it \"Unicode\"); save it as UTF-8";
    }
    if (contents.size >= 5 &&
        (memcmp(start, "{\\rtf", 5) == 0 || memcmp(start, "PK\3\4", 4) == 0)) {
        return "is a word processor's document; save it as plain text";
    }
    return NULL;
}

Input *input_push_file(Assembler *as, const char *name, Bytes contents, Loc from) {
    const char *problem = not_source_because(contents);
    if (problem) {
        diag_report(as->diag, SEVERITY_ERROR, (Place){name, 1, 1, {0}}, "this file %s", problem);
        as->stopped = true;
        return NULL;
    }
    Source *source = source_new(as->arena, name, contents);
    Input *input = input_push(as, INPUT_FILE, (Text){source->text, source->size}, from);
    if (input) {
        input->origin = add_file_origin(as, (AsmFile){.source = source, .name = name}, from);
        input->line = 1;
    }
    return input;
}

bool input_pop(Assembler *as) {
    Input *input = as->input;
    if (as->conditionals.count > input->conditional_depth) {
        error_at(as, vec_last(&as->conditionals)->loc, "this .if has no .endif");
        as->conditionals.count = input->conditional_depth;
    }
    if (input->repeats_left && input->kind == INPUT_MACRO) {
        as->input--;
        macro_expand_each(as, input->owner, input->next_item, input->repeats_left,
                          input->pushed_at);
        return true;
    }
    if (input->repeats_left && charge_expansion(as, input->size, input->pushed_at)) {
        input->repeats_left--;
        input->line = input->first_line;
        input->line_start = 0;
        input_move_to(as, 0);
        return true;
    }
    if (input == as->inputs) {
        return false;
    }
    as->input--;
    input_move_to(as, as->input->offset);
    return true;
}

Loc input_expansion_loc(const Input *input, uint32_t offset) {
    if (input->kind == INPUT_EQV) {
        return input->pushed_at;
    }
    uint32_t low = 0;
    uint32_t high = input->kind == INPUT_MACRO ? input->shifts.count : 0;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (input->shifts.items[middle].offset <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const ColumnShift *shift = low ? &input->shifts.items[low - 1] : NULL;
    const int64_t column = (int64_t)offset - input->line_start + 1 -
                           (shift && shift->offset >= input->line_start ? shift->columns : 0);
    return (Loc){input->origin, input->line, column < 1 ? 1 : (uint32_t)column};
}

static bool may_include(const Assembler *as, const char *path) {
    return file_is_regular(path) && !access_refuses(as->diag->readable, path);
}

// Beside the file that asks, as MARS looks; then in the current folder and each -I, as GNU as does.
static const char *search_for(Assembler *as, const char *name, Loc from) {
    const char *path = file_beside(as->arena, file_of(as, from.origin)->source->name, name);
    path = may_include(as, path) ? path : name;
    vec_each (folder, &as->options->include_folders) {
        path = may_include(as, path) ? path : arena_printf(as->arena, "%s/%s", *folder, name);
    }
    return may_include(as, path) ? path : NULL;
}

const char *input_find_file(Assembler *as, const Operand *name, Bytes *contents) {
    const Loc loc = name->value.loc;
    const char *written = arena_copy(as->arena, name->text.start, name->text.length);
    const char *path = search_for(as, written, loc);
    as->lacks_include |= !path;
    if (!path && as->diag->readable) {
        // The words are the same whether or not the file exists, so that they give nothing away.
        statement_error(as, loc,
                        "cannot include '%s': --sandbox allows only the files on the command line, "
                        "and those below an -I folder",
                        written);
    } else if (!path) {
        if (statement_error(as, loc, "cannot find the file '%s'", written)) {
            diag_help(
                as->diag,
                "it is looked for beside this file, in the current folder, and in each -I folder");
        }
    } else if (!file_read(as->arena, same_text(path, "-") ? "./-" : path, contents)) {
        statement_error(as, loc, "cannot read '%s': %s", path, strerror(errno));
    } else {
        as->expanded_bytes += FILE_OVERHEAD;
        MapEntry *seen = map_enter_text(as->arena, &as->included_paths, path);
        if (!seen->value) {
            seen->value = as;
            vec_add(as->arena, &as->included, path);
        }
        return path;
    }
    return NULL;
}

void input_include(Assembler *as, const Operand *name) {
    Bytes contents;
    const char *path = input_find_file(as, name, &contents);
    if (!path) {
        return;
    }
    // Inside an .if, a file may include itself and still come to an end.
    for (const Input *open = as->inputs; open <= as->input; open++) {
        if (open->kind == INPUT_FILE && open->conditional_depth == as->conditionals.count &&
            file_is_same(file_of(as, open->origin)->source->name, path)) {
            statement_error(as, name->value.loc,
                            "'%s' is already being included, so this would never end", path);
            return;
        }
    }
    input_push_file(as, path, contents, as->statement.loc);
}

// # 12 "file.S" 1
static bool follow_line_marker(Assembler *as, const char *comment) {
    char *end = NULL;
    const unsigned long line = comment[1] == ' ' && isdigit((unsigned char)comment[2])
                                   ? strtoul(comment + 2, &end, 10)
                                   : 0;
    const char *close = end && starts_with(end, " \"") ? strrchr(end, '"') : NULL;
    if (!close || close < end + 3 || line > MAX_FILE_SIZE) {
        return false;
    }
    dialect_note(as, CONSTRUCT_LINE_MARKER, (Loc){0});
    if (as->options->sandbox) {
        return true;
    }
    Input *input = as->input;
    const Origin origin = as->origins.items[input->origin];
    const AsmFile file = {.source = as->files.items[origin.file].source,
                          .name = arena_copy(as->arena, end + 2, (size_t)(close - end - 2)),
                          .line_shift = (int32_t)line - (int32_t)input->line - 1};
    input->origin = add_file_origin(as, file, origin.parent);
    return true;
}

static bool is_preprocessor_directive(const char *comment) {
    char word[8] = "";
    char next = '\0';
    if (sscanf(comment, "# %7[a-z] %c", word, &next) != 2) {
        return false;
    }
    if (same_text(word, "include")) {
        return next == '<' || next == '"';
    }
    // "# if x is odd" and "# define the table" are what people write as comments.
    return same_text(word, "ifdef") || same_text(word, "ifndef") ||
           (comment[1] != ' ' && (same_text(word, "define") || same_text(word, "if")));
}

void input_check_hash_line(Assembler *as, Text comment, Loc loc) {
    const bool first_line = as->input == as->inputs && loc.line == 1;
    const bool may_need_cpp = ends_with(as->files.items[0].name, ".S") && !as->follows_line_markers;
    if (as->input->kind != INPUT_FILE ||
        !(first_line || as->follows_line_markers || may_need_cpp)) {
        return;
    }
    const char *text = arena_copy(as->arena, comment.start, comment.length);
    if ((first_line || as->follows_line_markers) && loc.column == 1 &&
        follow_line_marker(as, text)) {
        as->follows_line_markers = true;
    } else if (may_need_cpp && is_preprocessor_directive(text)) {
        fatal_at(as, loc,
                 "this line is for the C preprocessor; preprocess the file with 'gcc -E' or 'cpp' "
                 "first");
    }
}
