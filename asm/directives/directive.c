#include "asm/directives/directive.h"

#include "asm/object/describe.h"
#include "asm/object/expr.h"
#include "asm/source/message.h"

static bool fits_shape(const Operand *operand, char letter) {
    switch (letter) {
    case 'n': return operand->kind == OPERAND_VALUE && operand->value.name;
    case 'v': return operand->kind == OPERAND_VALUE;
    case 'o': return operand->kind == OPERAND_VALUE || operand->kind == OPERAND_REGISTER;
    case 's': return operand->kind == OPERAND_STRING;
    default: return letter == 'x';
    }
}

void directive_run(Assembler *as, const Directive *directive) {
    const Statement *statement = as->statement;
    const char *shape = directive->shape;
    bool optional = false;
    bool reported = false;
    for (uint32_t i = 0; i < statement->count && !statement->failed; i++) {
        if (*shape == '|') {
            optional = true;
            shape++;
        } else if (*shape == '*') {
            shape--;
        }
        if (!fits_shape(&statement->operands[i], *shape++)) {
            reported =
                statement_error(as, statement->operands[i].value.loc, "%s cannot take %s here",
                                directive->name, describe_operand(as, &statement->operands[i]));
        }
    }
    if (!statement->failed && !optional && *shape && *shape != '|' && *shape != '*') {
        reported = statement_error(as, statement->loc, "%s needs another operand", directive->name);
    }
    if (reported) {
        diag_help(as->diag, "it is written: %s %s", directive->name, directive->operands);
    } else if (!statement->failed) {
        directive->run(as, directive);
    }
}

int64_t directive_number(Assembler *as, uint32_t index, const char *what, int64_t least,
                         int64_t most, int64_t fallback) {
    int64_t number = 0;
    const bool given =
        index < as->statement->count &&
        expr_constant(as, &as->statement->operands[index].value, what, least, most, &number);
    return given ? number : fallback;
}

uint32_t directive_alignment(Assembler *as, uint32_t index, uint32_t fallback) {
    const int64_t bytes =
        directive_number(as, index, "the alignment", 0, 1 << LARGEST_ALIGNMENT_POWER, 0);
    if (is_power_of_two((uint64_t)bytes)) {
        return (uint32_t)bytes;
    }
    if (bytes != 0) {
        statement_error(as, as->statement->operands[index].value.loc,
                        "the alignment must be a power of two");
    }
    return fallback;
}

Text directive_tag(const Operand *operand) {
    return operand->kind == OPERAND_TAG ? (Text){operand->text.start + 1, operand->text.length - 1}
                                        : (Text){"", 0};
}
