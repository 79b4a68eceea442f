#include "asm/object/describe.h"

#include "asm/source/message.h"
#include "common/base/suggest.h"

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
        diag_suggest(as->diag, arena_printf(as->arena, "$%s", name));
    } else if (nearest.best && nearest.distance <= 1) {
        diag_suggest(as->diag, nearest.best);
    } else {
        const char *guess =
            nearest.best ? arena_printf(as->arena, "did you mean '%s'? ", nearest.best) : "";
        diag_help(as->diag,
                  "%sthe registers are $zero $at $v0-$v1 $a0-$a3 $t0-$t9 $s0-$s7 $k0-$k1 $gp "
                  "$sp $fp $ra, or $0-$31; and $f0-$f31",
                  guess);
    }
    return true;
}
