// Directives that define, repeat or include text.
#include "asm/directives/directive.h"
#include "asm/macro/macro.h"
#include "asm/object/symbols.h"
#include "asm/source/dialect.h"
#include "asm/source/include.h"
#include "asm/source/input.h"
#include "asm/source/message.h"
#include "asm/source/raw.h"
#include "common/base/words.h"

#define REPEATERS ".rept .irp .irpc"

// An expansion's buffer is reused, so text from one is copied if it must last.
static Text keep(Assembler *as, Text text) {
    return as->inputs->current->kind == INPUT_FILE
               ? text
               : (Text){arena_copy(as->arena, text.start, text.length), text.length};
}

static Text after_comma(Text text) {
    return text.length && text.start[0] == ',' ? text_trim((Text){text.start + 1, text.length - 1})
                                               : text;
}

// Reads up to the closing directive and moves past it. Returns that directive, or a null text.
static Text read_body(Assembler *as, const char *openers, const char *closers, Macro *macro) {
    const Input *input = as->inputs->current;
    // The scanner may have taken the first line's indentation, which its columns count.
    uint32_t start = input->offset;
    while (start > input->line_start && is_space(input->text[start - 1])) {
        start--;
    }
    macro->body_start = input_loc(input, start);
    const Text closer = raw_skip_block(as, openers, closers, "");
    if (!closer.start) {
        fatal_at(as, as->statement->loc, "this %s has no %.*s", as->statement->head->name,
                 (int)strcspn(closers, " "), closers);
        return closer;
    }
    macro->body = keep(as, (Text){input->text + start, input->offset - start});
    raw_skip_statement(as, raw_peek_statement(as));
    return closer;
}

// name, name=default, name:req or name:vararg
static Parameter parse_gnu_parameter(Text text) {
    Text rest;
    Parameter parameter = {.name = raw_first_word(text, &rest)};
    if (rest.length && rest.start[0] == ':') {
        const Text qualifier = raw_first_word((Text){rest.start + 1, rest.length - 1}, &rest);
        parameter.required = text_is(qualifier, "req");
        parameter.takes_the_rest = text_is(qualifier, "vararg");
    }
    if (rest.length && rest.start[0] == '=') {
        parameter.fallback = text_trim((Text){rest.start + 1, rest.length - 1});
    }
    return parameter;
}

static void add_overload(Assembler *as, Meaning *meaning, Macro *macro) {
    for (const Macro *old = meaning->macros; old; old = old->next) {
        if (old->from_mars && macro->from_mars &&
            old->parameters.count != macro->parameters.count) {
            continue;
        }
        if (text_equals(old->body, macro->body)) {
            return;
        }
        if (!macro->from_mars) {
            error_at(as, macro->defined_at, "the macro '%s' is defined twice", macro->name);
            note_at(as, old->defined_at, "the first definition is here");
            return;
        }
        warning_at(
            as, macro->defined_at,
            "the macro '%s' is defined twice; as in MARS, this definition applies from here on",
            macro->name);
        note_at(as, old->defined_at, "the earlier definition is here");
        break;
    }
    macro->next = meaning->macros;
    meaning->macros = macro;
}

static void define_macro(Assembler *as, const Directive *directive, Text operands) {
    Text rest;
    const Text name = raw_first_word(keep(as, operands), &rest);
    Macro *macro = arena_new(as->arena, Macro);
    macro->defined_at = as->statement->loc;
    const Text closer = read_body(as, ".macro", ".end_macro .endm", macro);
    macro->from_mars = closer.start && text_is_listed(closer, ".end_macro");
    Arguments parameters;
    macro_split_mars_arguments(after_comma(rest), &parameters);
    if (name.length == 0 || parameters.count > MAX_PARAMETERS) {
        statement_error(as, macro->defined_at, "%s needs a name, then at most %d parameters",
                        directive->name, MAX_PARAMETERS);
    }
    if (as->stopped || as->statement->failed) {
        return;
    }
    for (uint32_t i = 0; i < parameters.count; i++) {
        const Text text = parameters.items[i];
        macro->from_mars |= text.length && text.start[0] == '%';
        vec_add(as->arena, &macro->parameters,
                macro->from_mars ? (Parameter){.name = text} : parse_gnu_parameter(text));
    }
    Symbol *symbol = symbol_intern(as, name.start, name.length);
    macro->name = symbol->name;
    index_note(as, macro->name, macro->defined_at, true);
    dialect_note(as, macro->from_mars ? CONSTRUCT_MARS_MACRO : CONSTRUCT_GNU_MACRO,
                 macro->defined_at);
    macro_cut(as, macro);
    add_overload(as, symbol_meaning(as, symbol), macro);
}

static void forget_macro(Assembler *as, const Directive *directive) {
    (void)directive;
    Symbol *symbol = as->statement->operands[0].value.name;
    Meaning *meaning = symbol_meaning(as, symbol);
    meaning->macros = NULL;
    if (!meaning->is_instruction && !meaning->pseudos && !meaning->directive) {
        symbol->meaning = NULL;
    }
}

static void exit_macro(Assembler *as, const Directive *directive) {
    Input *input = as->inputs->current;
    while (input->kind == INPUT_REPEAT || input->kind == INPUT_EQV) {
        input--;
    }
    if (input->kind != INPUT_MACRO) {
        statement_error(as, as->statement->loc, "%s is not inside a macro", directive->name);
        return;
    }
    as->inputs->current = input;
    as->inputs->conditionals.count = input->conditional_depth;
    input_move_to(as, input->size);
}

enum { ENDS_MACRO, ENDS_REPETITION };

static void stray_end(Assembler *as, const Directive *directive) {
    statement_error(as, as->statement->loc, "%s has no %s before it", directive->name,
                    directive->variant == ENDS_REPETITION ? ".rept or .irp" : ".macro");
}

static void repeat(Assembler *as, const Directive *directive) {
    (void)directive;
    const int64_t count = directive_number(as, 0, "the count", 0, MAX_EXPANDED_BYTES, 0);
    Macro block = {0};
    if (read_body(as, REPEATERS, ".endr", &block).start && count > 0) {
        Input *input = input_push(as, INPUT_REPEAT, block.body, block.body_start);
        if (input) {
            input->pushed_at = as->statement->loc;
            input->repeats_left = (uint64_t)count - 1;
        }
    }
}

enum { OVER_ITEMS, OVER_CHARACTERS };

static void repeat_for_each(Assembler *as, const Directive *directive, Text operands) {
    Text rest;
    Macro *macro = arena_new(as->arena, Macro);
    macro->name = directive->name;
    vec_add(as->arena, &macro->parameters,
            (Parameter){.name = raw_first_word(keep(as, operands), &rest)});
    rest = after_comma(rest);
    Arguments items = {0};
    if (directive->variant == OVER_CHARACTERS) {
        rest = text_without_quotes(rest);
        items.count = rest.length;
        for (uint32_t i = 0; i < items.count && i < MAX_PARAMETERS; i++) {
            items.items[i] = (Text){rest.start + i, 1};
        }
    } else {
        macro_split_arguments(rest, &items);
    }
    if (!read_body(as, REPEATERS, ".endr", macro).start) {
        return;
    }
    if (items.count > MAX_PARAMETERS) {
        statement_error(as, as->statement->loc, "%s takes at most %d items", directive->name,
                        MAX_PARAMETERS);
        return;
    }
    const uint64_t count = max_u64(items.count, 1);
    macro_cut(as, macro);
    macro_expand_each(as, macro, arena_copy(as->arena, items.items, count * sizeof(Text)), count,
                      as->statement->loc);
}

static void define_text(Assembler *as, const Directive *directive, Text operands) {
    Text rest;
    const Text name = raw_first_word(keep(as, operands), &rest);
    Text text = after_comma(rest);
    if (name.length == 0 || text.length == 0) {
        statement_error(as, as->statement->loc, "%s needs a name, then the text that it stands for",
                        directive->name);
        symbol_intern(as, name.start, name.length)->botched = true;
        return;
    }
    dialect_note(as, text.start == rest.start ? CONSTRUCT_MARS_EQV : CONSTRUCT_EQV_WITH_COMMA,
                 as->statement->loc);
    // With a comma it may be GNU's form, which names a value: "N, 1 + 2" stays together in "N * 3".
    const char *copy = arena_copy(as->arena, text.start, text.length);
    if (text.start != rest.start && strpbrk(copy + 1, "+-|&^") && !strpbrk(copy, "$\"'.,")) {
        copy = arena_printf(as->arena, "(%s)", copy);
        text = text_of(copy);
    }
    symbol_define_text(as, symbol_intern(as, name.start, name.length), text, as->statement->loc);
}

static void include(Assembler *as, const Directive *directive) {
    (void)directive;
    input_include(as, &as->statement->operands[0]);
}

static const Directive rows[] = {
    {".include", "\"file\"",
     "Read another file here. It is looked for beside this one, in the current folder, then in "
     "each -I folder.",
     "s", .run = include},
    {".eqv", "name text", "From here on, replace the name by the text.", .run_raw = define_text},
    {".macro", "name parameters",
     "Define a macro. MARS's form has `%name` parameters and private labels, may be overloaded, "
     "and ends at `.end_macro`. GNU's has `\\name`, `\\@`, defaults, `:req` and `:vararg`, and "
     "ends at `.endm`.",
     .run_raw = define_macro},
    {".end_macro", "", "End a macro.", "|x*", .run = stray_end},
    {".endm", "", NULL, "", .run = stray_end},
    {".exitm", "", "Leave the macro early.", "", .run = exit_macro},
    {".purgem", "name", "Forget a macro.", "n", .run = forget_macro},
    {".rept", "count", "Repeat the lines up to .endr.", "v", .run = repeat},
    {".irp", "name, item, ...", "Repeat them with `\\name` as each item.",
     .run_raw = repeat_for_each},
    {".irpc", "name, text", "Repeat them with `\\name` as each character.",
     .run_raw = repeat_for_each, .variant = OVER_CHARACTERS},
    {".endr", "", "End a repetition.", "", stray_end, .variant = ENDS_REPETITION},
};

const DirectiveGroup macro_directives = {"Macros and includes", rows, COUNT_OF(rows)};
