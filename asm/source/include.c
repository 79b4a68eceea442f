#include "asm/source/include.h"

#include "asm/source/dialect.h"
#include "asm/source/input.h"
#include "asm/source/message.h"
#include "common/base/file.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>

// Towards the limit on expansion, opening a file counts as this many bytes.
enum { FILE_OVERHEAD = 4096 };

static bool may_include(const Assembler *as, const char *path) {
    return sources_has(&as->diag->sources, path);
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
    as->inputs->lacks_include |= !path;
    if (!path && as->diag->sources.readable) {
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
    } else if (!sources_read(&as->diag->sources, path, contents)) {
        statement_error(as, loc, "cannot read '%s': %s", path, strerror(errno));
    } else {
        as->inputs->expanded_bytes += FILE_OVERHEAD;
        MapEntry *seen = map_enter_text(as->arena, &as->inputs->included_paths, path);
        if (!seen->value) {
            seen->value = as;
            vec_add(as->arena, &as->inputs->included, path);
        }
        return path;
    }
    return NULL;
}

static bool is_same_file(const char *a, const char *b) {
    return same_text(a, b) || file_is_same(a, b);
}

void input_include(Assembler *as, const Operand *name) {
    Bytes contents;
    const char *path = input_find_file(as, name, &contents);
    if (!path) {
        return;
    }
    // Inside an .if, a file may include itself and still come to an end.
    for (const Input *open = as->inputs->stack; open <= as->inputs->current; open++) {
        if (open->kind == INPUT_FILE && open->conditional_depth == as->inputs->conditionals.count &&
            is_same_file(file_of(as, open->origin)->source->name, path)) {
            statement_error(as, name->value.loc,
                            "'%s' is already being included, so this would never end", path);
            return;
        }
    }
    input_push_file(as, path, contents, as->statement->loc);
}

// # 12 "file.S" 1
static bool follow_line_marker(Assembler *as, const char *comment) {
    char *end = NULL;
    const unsigned long line = comment[1] == ' ' && isdigit((unsigned char)comment[2])
                                   ? strtoul(comment + 2, &end, 10)
                                   : 0;
    const char *close = end && starts_with(end, " \"") ? strrchr(end, '"') : NULL;
    if (!close || close < end + 2 || line > MAX_FILE_SIZE) {
        return false;
    }
    dialect_note(as, CONSTRUCT_LINE_MARKER, (Loc){0});
    if (as->options->sandbox) {
        return true;
    }
    Input *input = as->inputs->current;
    const Origin origin = as->origins->all.items[input->origin];
    Source *source = as->origins->files.items[origin.file].source;
    AsmFile file = {source, arena_copy(as->arena, end + 2, (size_t)(close - end - 2)),
                    (int32_t)line - (int32_t)input->line - 1};
    if (!*file.name) {
        file = (AsmFile){source, source->name}; // as after a compiler's inline assembly
    }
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
    // A compiler says which line of C its inline assembly came from.
    if (source_is_temporary(as) && as->inputs->current->kind == INPUT_FILE) {
        follow_line_marker(as, arena_copy(as->arena, comment.start, comment.length));
        return;
    }
    const bool first_line = as->inputs->current == as->inputs->stack && loc.line == 1;
    const bool may_need_cpp =
        ends_with(as->origins->files.items[0].name, ".S") && !as->inputs->follows_line_markers;
    if (as->inputs->current->kind != INPUT_FILE ||
        !(first_line || as->inputs->follows_line_markers || may_need_cpp)) {
        return;
    }
    const char *text = arena_copy(as->arena, comment.start, comment.length);
    if ((first_line || as->inputs->follows_line_markers) && loc.column == 1 &&
        follow_line_marker(as, text)) {
        as->inputs->follows_line_markers = true;
    } else if (may_need_cpp && is_preprocessor_directive(text)) {
        fatal_at(as, loc,
                 "this line is for the C preprocessor; preprocess the file with 'gcc -E' or 'cpp' "
                 "first");
    }
}
