#include "asm/mismatch.h"

#include "asm/match.h"
#include "asm/message.h"
#include "asm/pseudo.h"
#include "asm/raw.h"
#include "asm/section.h"
#include "common/disasm.h"
#include "common/suggest.h"

#include <ctype.h>
#include <inttypes.h>

const char *describe_operand(Assembler *as, const Operand *operand) {
    const Value *value = &operand->value;
    switch (operand->kind) {
    case OPERAND_REGISTER: return arena_printf(as->arena, "the register %s", value->name->name);
    case OPERAND_MEMORY:
        return arena_printf(as->arena, "an address based on %s", reg_name(operand->reg));
    case OPERAND_STRING: return "a string";
    case OPERAND_TAG:
        return arena_printf(as->arena, "'%s'", text_printable(as->arena, operand->text));
    default: break;
    }
    if (value->kind != VALUE_INTEGER) {
        return value->kind == VALUE_REAL
                   ? arena_printf(as->arena, "the real number %g", value->real)
                   : "a number of over 64 bits";
    }
    if (value->symbol) {
        return arena_printf(as->arena, "the %s '%s'",
                            value->symbol->kind == SYMBOL_ADDRESS ? "label" : "name",
                            value->symbol->name);
    }
    return value->minus ? "a negated label"
                        : arena_printf(as->arena, "the number %" PRId64, value->number);
}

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
    for (uint32_t i = 0; i < as->symbols.count && i < MOST_CONSIDERED; i++) {
        const Symbol *symbol = as->symbols.items[i];
        if (is_head(symbol)) {
            suggest_consider(&nearest, symbol->name);
        }
    }
    return usual_substitute(name) ? usual_substitute(name) : nearest.best;
}

// A better cure than the nearest spelling, where the statement's shape shows one.
static const char *shape_cure(Assembler *as, const char *name, bool like_macro_call) {
    const size_t letters = strcspn(name, "0123456789");
    const Symbol *stem = map_get(&as->names, name, letters);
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
    Symbol *head = as->statement.head;
    if (as->lacks_include && head->name[0] != '.') {
        as->statement.failed = true;
        return;
    }
    const Loc loc = as->statement.loc;
    Text rest;
    const Text next = raw_first_word(raw_peek_statement(as), &rest);
    const Symbol *following = map_get(&as->names, next.start, next.length);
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
        diag_help(as->diag, "did you mean '%s'?", nearest);
        if (same_text(nearest, ".text")) {
            section_switch(as, section_named(as, nearest)); // or the code would be blamed too
        }
    }
    head->botched = before_statement && head->kind == SYMBOL_UNDEFINED;
    if (before_statement || (next.length == 0 && rest.length == 0 && head->name[0] != '.')) {
        diag_help(as->diag, "if it is a label, it needs a colon: '%s:'", head->name);
    }
}

bool report_bad_register(Assembler *as, const Symbol *word, Loc loc) {
    const char *name = word->name;
    const bool lacks_dollar = reg_by_name(name) < REG_HI;
    if (word->kind != SYMBOL_UNDEFINED || word->global || word->weak ||
        (name[0] != '$' && !lacks_dollar)) {
        return false;
    }
    Suggestion nearest = suggest_for(name);
    for (uint32_t reg = 0; reg < REG_HI; reg++) {
        suggest_consider(&nearest, reg_name(reg));
    }
    if (!statement_error(
            as, loc, lacks_dollar ? "'%s' needs a $ to be a register" : "there is no register '%s'",
            name)) {
        return true;
    }
    if (strcasecmp(name, "$hi") == 0 || strcasecmp(name, "$lo") == 0) {
        diag_help(as->diag, "read HI and LO with mfhi and mflo");
    } else if (lacks_dollar) {
        diag_help(as->diag, "did you mean '$%s'?", name);
    } else if (nearest.best && nearest.distance <= 1) {
        diag_help(as->diag, "did you mean '%s'?", nearest.best);
    } else {
        diag_help(as->diag,
                  "%s%s%sthe registers are $zero $at $v0-$v1 $a0-$a3 $t0-$t9 $s0-$s7 $k0-$k1 $gp "
                  "$sp $fp $ra, or $0-$31; and $f0-$f31",
                  nearest.best ? "did you mean '" : "", nearest.best ? nearest.best : "",
                  nearest.best ? "'? " : "");
    }
    return true;
}

static const char *field_wants(Assembler *as, const Field *field) {
    switch (field->kind) {
    case KIND_GPR:
    case KIND_GPR_TWICE: return "a register such as $t0";
    case KIND_BASE:
    case KIND_OFFSET: return "an address such as 8($sp)";
    case KIND_FCC: return "a condition flag from 0 to 7";
    case KIND_SINGLE:
    case KIND_WORD: return "a floating-point register such as $f2";
    case KIND_CONTROL: return "a coprocessor's register such as $12";
    case KIND_SIGNED: return "a number from -32768 to 32767";
    case KIND_UNSIGNED:
    case KIND_UPPER:
        return arena_printf(as->arena, "a number from 0 to %u", low_mask(field->width));
    case KIND_EXT_SIZE:
    case KIND_INS_SIZE: return "a size from 1 to 32 less the position";
    case KIND_BRANCH:
    case KIND_JUMP: return "a label";
    default: return "an even floating-point register, since a double takes two";
    }
}

static const char *letter_wants(Assembler *as, char letter) {
    const char *name = pseudo_operand_name(letter);
    if (letter == 'r') {
        return "a register such as $t0";
    }
    return letter == 'n'
               ? "a number from 0 to 31"
               : arena_printf(as->arena, "%s %s", strchr("ae$", name[0]) ? "an" : "a", name);
}

static void show_forms(Assembler *as, const Meaning *meaning) {
    const char *lead = "it is written:";
    if (meaning->is_instruction) {
        diag_help(as->diag, "%s %s", lead, insn_synopsis(meaning->instruction).text);
        lead = "           or:";
    }
    for (uint32_t i = 0; i < meaning->pseudo_count; i++) {
        diag_help(as->diag, "%s %s", lead, pseudo_synopsis(as->arena, &meaning->pseudos[i]));
        lead = "           or:";
    }
}

// The instruction that students most often mean when they give this one that operand.
static const char *likely_intent(Assembler *as, const Operand *wrong, bool wanted_register) {
    const char *name = as->statement.head->name;
    const size_t length = strlen(name);
    const Pseudo *pseudo = as->statement.head->meaning->pseudos;
    const bool takes_address = pseudo && strchr(pseudo->shape, 'a');
    if (same_text(name, "li") && (wrong->value.kind == VALUE_REAL || wrong->reg >= REG_F0)) {
        return "a fraction goes in an $f register, with li.s or li.d (think of li.single and "
               "li.double)";
    }
    if (is_gpr(wrong) && (same_text(name, "li") || same_text(name, "la"))) {
        return "to copy a register, use move";
    }
    if (wrong->kind == OPERAND_VALUE && same_text(name, "move")) {
        return wrong->value.symbol
                   ? "to load a label's address use la, and for the word there use lw"
                   : "to load a number, use li";
    }
    if (is_gpr(wrong) && wrong > as->statement.operands && takes_address) {
        return arena_printf(as->arena, "for the address in a register, write (%s)",
                            reg_name(wrong->reg));
    }
    if (wrong == as->statement.operands && wrong->kind == OPERAND_REGISTER && takes_address &&
        !same_text(name, "la")) {
        return is_gpr(wrong) ? "for an integer register, use lw or sw"
                             : "for a floating-point register, use l.s, s.s, l.d or s.d";
    }
    if (wrong->kind == OPERAND_VALUE && value_is_constant(&wrong->value) && wanted_register) {
        return "put the number in a register first, with li";
    }
    if (is_gpr(wrong) && length > 3 && (name[length - 1] == 'i' || ends_with(name, "iu"))) {
        return "the i in the name stands for a constant; leave it out to use a register";
    }
    return wrong->kind == OPERAND_MEMORY && !strchr("ls", name[0])
               ? "only loads and stores reach memory; load the value into a register first"
               : NULL;
}

// "$t10" and "$T0" look like registers, but "$LC0" is a label. "t0" does only where it is wrong.
static bool may_mean_register(const char *name, bool is_wrong_operand) {
    if (name[0] != '$') {
        return is_wrong_operand;
    }
    return !isupper((unsigned char)name[1]) || strlen(name) == 3;
}

void report_mismatch(Assembler *as) {
    const Statement *statement = &as->statement;
    const Meaning *meaning = statement->head->meaning;
    const char *name = statement->head->name;
    Fit best = {0};
    const char *wanted = NULL;
    if (meaning->is_instruction) {
        Insn insn;
        const Value *hole = NULL;
        best = fit_machine_form(statement, meaning->instruction, &insn, &hole);
        wanted = best.field ? field_wants(as, best.field) : NULL;
    }
    for (uint32_t i = 0; i < meaning->pseudo_count; i++) {
        const Fit fit = fit_pseudo_form(statement, &meaning->pseudos[i]);
        if (fit.right_count && (!wanted || fit.matched > best.matched)) {
            best = fit;
            wanted = letter_wants(as, meaning->pseudos[i].shape[fit.matched]);
        }
    }
    for (uint32_t i = 0; i < statement->count; i++) {
        const Value *value = &statement->operands[i].value;
        if (value->name && may_mean_register(value->name->name, wanted && i == best.matched) &&
            report_bad_register(as, value->name, value->loc)) {
            return;
        }
    }
    const Operand *wrong = &statement->operands[best.matched];
    const bool reported =
        wanted ? statement_error(as, wrong->value.loc, "operand %u of %s must be %s, not %s",
                                 best.matched + 1, name, wanted, describe_operand(as, wrong))
               : statement_error(as, statement->loc, "%s does not take %u operand%s", name,
                                 statement->count, plural(statement->count));
    if (reported) {
        show_forms(as, meaning);
    }
    if (reported && isdigit((unsigned char)statement->after_comma_and_hash)) {
        diag_help(as->diag, "'#' starts a comment; a constant is written without it");
    }
    const bool wanted_source =
        best.field && best.field->kind == KIND_GPR && best.field->role == READ;
    const char *intent = reported && wanted ? likely_intent(as, wrong, wanted_source) : NULL;
    if (intent) {
        diag_help(as->diag, "%s", intent);
    }
}
