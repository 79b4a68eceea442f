// .if and its family. A branch that is not taken is skipped as raw text, up to the next .else,
// .elseif or .endif, which then runs like any other directive.
#include "asm/directive.h"
#include "asm/message.h"
#include "asm/raw.h"

// Each odd one is the opposite of the one before it.
enum { IF_NONZERO, IF_ZERO, IF_POSITIVE, IF_NOT_POSITIVE, IF_NEGATIVE, IF_NOT_NEGATIVE };
enum { WANT_YES, WANT_NO };

static void take_branch_if(Assembler *as, bool condition) {
    if (condition) {
        vec_last(&as->conditionals)->taken = true;
    } else {
        raw_skip_block(as, ".if*", ".endif", ".else .elseif");
    }
}

static void begin(Assembler *as, bool condition) {
    vec_add(as->arena, &as->conditionals, (Conditional){.loc = as->statement.loc});
    take_branch_if(as, condition);
}

static int64_t condition_value(Assembler *as) {
    return directive_number(as, 0, "the condition", INT64_MIN, INT64_MAX, 0);
}

static void if_value(Assembler *as, const Directive *directive) {
    const int64_t value = condition_value(as);
    const uint32_t test = directive->size & ~1U;
    const bool holds = test == IF_NONZERO    ? value != 0
                       : test == IF_POSITIVE ? value > 0
                                             : value < 0;
    begin(as, holds != (directive->size & 1));
}

static void if_defined(Assembler *as, const Directive *directive, Text operands) {
    const Symbol *symbol = map_get(&as->names, operands.start, operands.length);
    const bool defined = symbol && (symbol->kind != SYMBOL_UNDEFINED || is_eqv(symbol));
    begin(as, defined != directive->size);
}

static void if_blank(Assembler *as, const Directive *directive, Text operands) {
    begin(as, (operands.length == 0) != directive->size);
}

static void if_same(Assembler *as, const Directive *directive, Text operands) {
    uint32_t comma = 0;
    while (comma < operands.length && operands.start[comma] != ',') {
        comma += raw_token_length(operands, comma);
    }
    if (comma >= operands.length) {
        statement_error(as, as->statement.loc, "%s needs two texts with a comma between them",
                        directive->name);
        begin(as, false);
        return;
    }
    const Text second = {operands.start + comma + 1, operands.length - comma - 1};
    begin(as, text_equals(text_trim((Text){operands.start, comma}), text_trim(second)) !=
                  directive->size);
}

static Conditional *innermost(Assembler *as, const Directive *directive) {
    if (as->conditionals.count <= as->input->conditional_depth) {
        if (!as->lacks_if) {
            statement_error(as, as->statement.loc, "%s has no .if before it", directive->name);
        }
        return NULL;
    }
    return vec_last(&as->conditionals);
}

static void otherwise(Assembler *as, const Directive *directive) {
    Conditional *conditional = innermost(as, directive);
    if (!conditional) {
        return;
    }
    if (conditional->has_else) {
        statement_error(as, as->statement.loc, "this .if already has an .else");
    }
    conditional->has_else = as->statement.count == 0;
    take_branch_if(as, !conditional->taken && (conditional->has_else || condition_value(as) != 0));
}

static void end(Assembler *as, const Directive *directive) {
    as->conditionals.count -= innermost(as, directive) != NULL;
}

// `size` is 1 for a warning.
static void complain(Assembler *as, const Directive *directive) {
    const Text text =
        as->statement.count ? as->statement.operands[0].text : text_of(directive->name);
    (directive->size ? warning_at : error_at)(as, as->statement.loc, "%.*s", (int)text.length,
                                              text.start);
}

#define ON_VALUE(name, help, test)                                                                 \
    { name, "value", help, "v", if_value, .size = (test) }

static const Directive rows[] = {
    ON_VALUE(".if", "Assemble what follows if the value is not 0.", IF_NONZERO),
    ON_VALUE(".ifne", NULL, IF_NONZERO),
    ON_VALUE(".ifeq", "The same, comparing the value with 0.", IF_ZERO),
    ON_VALUE(".ifgt", NULL, IF_POSITIVE),
    ON_VALUE(".ifle", NULL, IF_NOT_POSITIVE),
    ON_VALUE(".iflt", NULL, IF_NEGATIVE),
    ON_VALUE(".ifge", NULL, IF_NOT_NEGATIVE),
    {".ifdef", "name", "The same, if the name is, or is not, defined by now.",
     .run_raw = if_defined, .size = WANT_YES},
    {".ifndef", "", NULL, .run_raw = if_defined, .size = WANT_NO},
    {".ifnotdef", "", NULL, .run_raw = if_defined, .size = WANT_NO},
    {".ifb", "text", "The same, if the text is, or is not, blank.", .run_raw = if_blank,
     .size = WANT_YES},
    {".ifnb", "", NULL, .run_raw = if_blank, .size = WANT_NO},
    {".ifc", "text, text", "The same, if the texts are, or are not, equal.", .run_raw = if_same,
     .size = WANT_YES},
    {".ifnc", "", NULL, .run_raw = if_same, .size = WANT_NO},
    {".ifeqs", "", NULL, .run_raw = if_same, .size = WANT_YES},
    {".ifnes", "", NULL, .run_raw = if_same, .size = WANT_NO},
    {".elseif", "value", "Another branch.", "v", .run = otherwise},
    {".else", "", "The last branch.", "", .run = otherwise},
    {".endif", "", "End the conditional.", "", .run = end},
    {".error", "[\"text\"]", "Report an error.", "|s", .run = complain},
    {".err", "", NULL, "", .run = complain},
    {".warning", "[\"text\"]", "Report a warning.", "|s", complain, .size = 1},
    {".print", "\"text\"", NULL, "s", complain, .size = 1},
};

const DirectiveGroup conditional_directives = {"Conditional assembly", rows, COUNT_OF(rows)};
