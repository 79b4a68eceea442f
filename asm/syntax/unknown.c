#include "asm/syntax/unknown.h"

#include "asm/object/section.h"
#include "asm/source/input.h"
#include "asm/source/message.h"
#include "asm/source/raw.h"
#include "common/base/suggest.h"

// Other assemblers' words, which are too far from ours for a spelling check to find.
static const char *usual_substitute(const char *name) {
    static const char *const pairs[][2] = {
        {"mov", "move"}, {"mv", "move"},       {"jmp", "j"},    {"jump", "j"},
        {"call", "jal"}, {"ret", "jr $ra"},    {"muli", "mul"}, {"multi", "mul"},
        {"divi", "div"}, {"ecall", "syscall"}, {"slli", "sll"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (same_text(pairs[i][0], name)) {
            return pairs[i][1];
        }
    }
    return NULL;
}

static const char *nearest_head(Assembler *as, const char *name) {
    enum { MOST_CONSIDERED = 20000 };
    Suggestion nearest = suggest_for(name);
    for (uint32_t i = 0; i < as->symbols->all.count && i < MOST_CONSIDERED; i++) {
        const Symbol *symbol = as->symbols->all.items[i];
        if (is_head(symbol)) {
            suggest_consider(&nearest, symbol->name);
        }
    }
    return usual_substitute(name) ? usual_substitute(name) : nearest.best;
}

// A better cure than the nearest spelling, where the statement's shape shows one.
static const char *shape_cure(Assembler *as, const char *name, bool like_macro_call) {
    const size_t letters = strcspn(name, "0123456789");
    const Symbol *stem = map_get(&as->symbols->by_name, name, letters);
    if (name[0] == '.' && name[letters] && stem && stem->meaning && stem->meaning->directive) {
        return arena_printf(as->arena, "put a space after %s", stem->name);
    }
    if (same_text(name, ".")) {
        return "a directive has no space after its '.'";
    }
    if (starts_with(name, "c.gt.") || starts_with(name, "c.ge.") || starts_with(name, "c.ne.")) {
        return "there are only c.eq, c.lt and c.le: swap the operands, or branch with bc1f";
    }
    return like_macro_call ? "a macro must be defined, or its file included, before it is used"
                           : NULL;
}

void report_unknown_head(Assembler *as) {
    Symbol *head = as->statement->head;
    if (as->inputs->lacks_include && head->name[0] != '.') {
        as->statement->failed = true;
        return;
    }
    const Loc loc = as->statement->loc;
    Text rest;
    const Text next = raw_first_word(raw_peek_statement(as), &rest);
    const Symbol *following = map_get(&as->symbols->by_name, next.start, next.length);
    const bool before_statement =
        following && is_head(following) &&
        (following->meaning->directive || rest.length || same_text(following->name, "syscall"));
    const char *nearest = nearest_head(as, head->name);
    if (head->kind == SYMBOL_REGISTER) {
        statement_error(as, loc,
                        "a line cannot start with a register; an instruction must come before %s",
                        head->name);
        return;
    }
    statement_error(as, loc,
                    head->name[0] == '.' ? "the directive '%s' is unknown or not supported"
                                         : "there is no instruction or macro '%s'",
                    head->name);
    const char *cure = shape_cure(as, head->name, !nearest && rest.length && rest.start[0] == '(');
    if (cure) {
        diag_help(as->diag, "%s", cure);
        return;
    }
    if (nearest && !before_statement) {
        diag_suggest(as->diag, nearest);
        if (same_text(nearest, ".text")) {
            section_switch(as, section_named(as, nearest)); // or the code would be blamed too
        }
    }
    head->botched = before_statement && head->kind == SYMBOL_UNDEFINED;
    if (before_statement || (next.length == 0 && rest.length == 0 && head->name[0] != '.')) {
        diag_help(as->diag, "if it is a label, it needs a colon: '%s:'", head->name);
    }
}
