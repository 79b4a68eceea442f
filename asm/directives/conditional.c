// .if and its family. A branch that is not taken is skipped as raw text, up to the next .else,
// .elseif or .endif, which then runs like any other directive.
#include "asm/directives/directive.h"
#include "asm/object/symbols.h"
#include "asm/source/input.h"
#include "asm/source/message.h"
#include "asm/source/raw.h"

enum { IF_NONZERO, IF_POSITIVE, IF_NEGATIVE };

static void take_branch_if(Assembler *as, bool condition) {
    if (condition) {
        vec_last(&as->inputs->conditionals)->taken = true;
    } else {
        raw_skip_block(as, ".if*", ".endif", ".else .elseif");
    }
}

static void begin(Assembler *as, bool condition) {
    vec_add(as->arena, &as->inputs->conditionals, (Conditional){.loc = as->statement->loc});
    take_branch_if(as, condition);
}

static int64_t condition_value(Assembler *as) {
    return directive_number(as, 0, "the condition", INT64_MIN, INT64_MAX, 0);
}

static void if_value(Assembler *as, const Directive *directive) {
    const int64_t value = condition_value(as);
    const uint32_t test = directive->variant;
    const bool holds = test == IF_NONZERO    ? value != 0
                       : test == IF_POSITIVE ? value > 0
                                             : value < 0;
    begin(as, holds != directive->is_negated);
}

static void if_defined(Assembler *as, const Directive *directive, Text operands) {
    const Symbol *symbol = map_get(&as->symbols->by_name, operands.start, operands.length);
    const bool defined = symbol && (symbol->kind != SYMBOL_UNDEFINED || is_eqv(symbol));
    begin(as, defined != directive->is_negated);
}

static void if_blank(Assembler *as, const Directive *directive, Text operands) {
    begin(as, (operands.length == 0) != directive->is_negated);
}

static void if_same(Assembler *as, const Directive *directive, Text operands) {
    uint32_t comma = 0;
    while (comma < operands.length && operands.start[comma] != ',') {
        comma += raw_token_length(operands, comma);
    }
    if (comma >= operands.length) {
        statement_error(as, as->statement->loc, "%s needs two texts with a comma between them",
                        directive->name);
        begin(as, false);
        return;
    }
    const Text second = {operands.start + comma + 1, operands.length - comma - 1};
    begin(as, text_equals(text_trim((Text){operands.start, comma}), text_trim(second)) !=
                  directive->is_negated);
}

static Conditional *innermost(Assembler *as, const Directive *directive) {
    if (as->inputs->conditionals.count <= as->inputs->current->conditional_depth) {
        if (!as->inputs->lacks_if) {
            statement_error(as, as->statement->loc, "%s has no .if before it", directive->name);
        }
        return NULL;
    }
    return vec_last(&as->inputs->conditionals);
}

static void otherwise(Assembler *as, const Directive *directive) {
    Conditional *conditional = innermost(as, directive);
    if (!conditional) {
        return;
    }
    if (conditional->has_else) {
        statement_error(as, as->statement->loc, "this .if already has an .else");
    }
    conditional->has_else = as->statement->count == 0;
    take_branch_if(as, !conditional->taken && (conditional->has_else || condition_value(as) != 0));
}

static void end(Assembler *as, const Directive *directive) {
    if (innermost(as, directive)) {
        as->inputs->conditionals.count--;
    }
}

enum { AS_ERROR, AS_WARNING };

static void complain(Assembler *as, const Directive *directive) {
    const Text text =
        as->statement->count ? as->statement->operands[0].text : text_of(directive->name);
    if (directive->variant == AS_WARNING) {
        warning_at(as, as->statement->loc, "%.*s", (int)text.length, text.start);
    } else {
        error_at(as, as->statement->loc, "%.*s", (int)text.length, text.start);
    }
}

#define IF(name, help, test)                                                                       \
    { name, "value", help, "v", if_value, .variant = (test) }
#define UNLESS(name, help, test)                                                                   \
    { name, "value", help, "v", if_value, .variant = (test), .is_negated = true }

static const Directive rows[] = {
    IF(".if", "Assemble what follows if the value is not 0.", IF_NONZERO),
    IF(".ifne", NULL, IF_NONZERO),
    UNLESS(".ifeq", "The same, comparing the value with 0.", IF_NONZERO),
    IF(".ifgt", NULL, IF_POSITIVE),
    UNLESS(".ifle", NULL, IF_POSITIVE),
    IF(".iflt", NULL, IF_NEGATIVE),
    UNLESS(".ifge", NULL, IF_NEGATIVE),
    {".ifdef", "name", "The same, if the name is, or is not, defined by now.",
     .run_raw = if_defined},
    {".ifndef", "", NULL, .run_raw = if_defined, .is_negated = true},
    {".ifnotdef", "", NULL, .run_raw = if_defined, .is_negated = true},
    {".ifb", "text", "The same, if the text is, or is not, blank.", .run_raw = if_blank},
    {".ifnb", "", NULL, .run_raw = if_blank, .is_negated = true},
    {".ifc", "text, text", "The same, if the texts are, or are not, equal.", .run_raw = if_same},
    {".ifnc", "", NULL, .run_raw = if_same, .is_negated = true},
    {".ifeqs", "", NULL, .run_raw = if_same},
    {".ifnes", "", NULL, .run_raw = if_same, .is_negated = true},
    {".elseif", "value", "Another branch.", "v", .run = otherwise},
    {".else", "", "The last branch.", "", .run = otherwise},
    {".endif", "", "End the conditional.", "", .run = end},
    {".error", "[\"text\"]", "Report an error.", "|s", .run = complain},
    {".err", "", NULL, "", .run = complain},
    {".warning", "[\"text\"]", "Report a warning.", "|s", complain, .variant = AS_WARNING},
    {".print", "\"text\"", NULL, "s", complain, .variant = AS_WARNING},
};

const DirectiveGroup conditional_directives = {"Conditional assembly", rows, COUNT_OF(rows)};
