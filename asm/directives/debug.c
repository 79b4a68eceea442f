// .file and .loc, by which a compiler says where its code came from.
#include "asm/directives/directive.h"
#include "asm/object/lines.h"
#include "asm/object/symbols.h"
#include "asm/source/message.h"

enum { MAX_FILE_NUMBER = 1 << 16 };

static const char *string_operand(Assembler *as, uint32_t index) {
    const Operand *operand = &as->statement->operands[index];
    return index < as->statement->count && operand->kind == OPERAND_STRING
               ? arena_copy(as->arena, operand->text.start, operand->text.length)
               : NULL;
}

static void name_file(Assembler *as, const Directive *directive) {
    (void)directive;
    if (as->statement->operands[0].kind != OPERAND_VALUE) {
        as->lines->compiled_from = string_operand(as, 0);
        return;
    }
    const uint32_t number =
        (uint32_t)directive_number(as, 0, "the file's number", 0, MAX_FILE_NUMBER, 1);
    const char *first = string_operand(as, 1);
    const char *second = string_operand(as, 2);
    if (!first) {
        statement_error(as, as->statement->loc, ".file needs a name in double quotes");
        return;
    }
    if (!as->lines->compiled_from) {
        as->lines->compiled_from = second ? second : first;
    }
    while (as->lines->compiler_table.count <= number) {
        vec_add(as->arena, &as->lines->compiler_table, (TableFile){0});
    }
    as->lines->compiler_table.items[number] =
        second ? (TableFile){first, second} : (TableFile){NULL, first};
}

static const char *word_operand(const Assembler *as, uint32_t index) {
    const Symbol *name =
        index < as->statement->count ? as->statement->operands[index].value.name : NULL;
    return name ? name->name : "";
}

static void mark_line(Assembler *as, const Directive *directive) {
    (void)directive;
    LinePoint point = {
        .file = (uint32_t)directive_number(as, 0, "the file's number", 0, MAX_FILE_NUMBER, 0),
        .line = (uint32_t)directive_number(as, 1, "the line", 0, INT32_MAX, 0)};
    if (point.file >= as->lines->compiler_table.count ||
        !as->lines->compiler_table.items[point.file].name) {
        warning_at(as, as->statement->loc, "no .file has the number %u, so this .loc is ignored",
                   point.file);
        return;
    }
    point.column =
        *word_operand(as, 2) ? 0 : (uint32_t)directive_number(as, 2, "the column", 0, INT32_MAX, 0);
    for (uint32_t i = 2; i < as->statement->count; i++) {
        const char *word = word_operand(as, i);
        if (same_text(word, "is_stmt")) {
            as->lines->loc_is_statement = directive_number(as, ++i, "is_stmt", 0, 1, 1);
        } else if (same_text(word, "view") && *word_operand(as, i + 1)) {
            // Views tell apart the rows at one address. Debuggers manage with all of them 0.
            symbol_assign(as, as->statement->operands[++i].value.name, &(Value){0},
                          as->statement->loc);
        }
        point.ends_prologue |= same_text(word, "prologue_end");
    }
    if (as->options->sandbox) {
        return;
    }
    if (!as->lines->has_compiler_lines) {
        lines_use_compiler_lines(as);
    }
    point.is_statement = as->lines->loc_is_statement;
    as->sections->last_may_move = false;
    lines_add_row(as, point);
}

static const Directive rows[] = {
    {".file", "[number] [\"folder\"] \"name\"", "Name a compiler's source file.", "x|x*",
     .run = name_file},
    {".loc", "file line [column] [options]",
     "The code that follows came from there. With any .loc, the line table is the compiler's.",
     "vv|v*", .run = mark_line},
};

const DirectiveGroup debug_directives = {"Debugging information", rows, COUNT_OF(rows)};
