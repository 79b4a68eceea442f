#include "asm/macro/macro.h"

#include "asm/object/symbols.h"
#include "asm/source/input.h"
#include "asm/source/message.h"
#include "asm/source/raw.h"

static void append_body(Assembler *as, Input *slot, const Macro *macro, const Text *arguments) {
    Buffer *text = &slot->expansion;
    int32_t shift = 0;
    vec_each (piece, &macro->pieces) {
        if (text->count > MAX_EXPANDED_BYTES) {
            return; // input_push reports it
        }
        buffer_append(as->arena, text, piece->text.start, piece->text.length);
        const uint32_t before = text->count;
        if (piece->insert >= 0) {
            buffer_append(as->arena, text, arguments[piece->insert].start,
                          arguments[piece->insert].length);
        } else if (piece->insert != INSERT_NOTHING) {
            if (piece->insert == INSERT_LABEL_SUFFIX) {
                buffer_append(as->arena, text, "_M", strlen("_M"));
            }
            buffer_append_number(as->arena, text, as->inputs->expansion_count);
        }
        shift = (piece->starts_line ? 0 : shift) + (int32_t)(text->count - before) -
                (int32_t)piece->replaced;
        vec_add(as->arena, &slot->shifts, (ColumnShift){text->count, shift});
    }
}

static void expand(Assembler *as, const Macro *macro, const Text *arguments, Loc loc) {
    Input *slot = input_next_slot(as, loc);
    if (!slot) {
        return;
    }
    slot->expansion.count = slot->shifts.count = 0;
    append_body(as, slot, macro, arguments);
    as->inputs->expansion_count++;
    const LinePoint caller = input_line_point(as, loc);
    if (input_push(as, INPUT_MACRO,
                   (Text){buffer_text(as->arena, &slot->expansion), slot->expansion.count}, loc)) {
        vec_add(as->arena, &as->origins->all,
                (Origin){as->origins->all.items[macro->body_start.origin].file, loc, macro->name});
        slot->origin = as->origins->all.count - 1;
        slot->line = macro->body_start.line;
        slot->called_from = caller;
        slot->owner = macro;
    }
}

static void expand_for_next_item(Assembler *as, const Input *ended) {
    macro_expand_each(as, ended->owner, ended->next_item, ended->repeats_left, ended->pushed_at);
}

void macro_expand_each(Assembler *as, const Macro *macro, const Text *items, uint64_t count,
                       Loc loc) {
    expand(as, macro, items, loc);
    if (!as->stopped) {
        as->inputs->current->repeats_left = count - 1;
        as->inputs->current->next_item = items + 1;
        as->inputs->current->repeat = expand_for_next_item;
    }
}

static bool is_being_expanded(const Assembler *as, const Macro *macro) {
    for (const Input *open = as->inputs->stack; open <= as->inputs->current; open++) {
        if (open->owner == macro) {
            return true;
        }
    }
    return false;
}

// Matches arguments to a GNU macro's parameters, by position or as name=value.
static bool bind_arguments(Assembler *as, const Macro *macro, Text all, const Arguments *given,
                           Text *values) {
    const uint32_t wanted = macro->parameters.count;
    memset(values, 0, wanted * sizeof *values);
    for (uint32_t i = 0, position = 0; i < given->count; i++) {
        Text rest = {0};
        const Text argument = i < MAX_PARAMETERS ? given->items[i] : (Text){"", 0};
        const Text word = raw_first_word(argument, &rest);
        const int32_t named = rest.length && rest.start[0] == '='
                                  ? macro_parameter_named(macro, word)
                                  : INSERT_NOTHING;
        if (named >= 0) {
            values[named] = text_without_quotes(text_trim((Text){rest.start + 1, rest.length - 1}));
        } else if (position == wanted || i >= MAX_PARAMETERS) {
            statement_error(as, as->statement->loc, "the macro '%s' takes %u argument%s, not %u",
                            macro->name, wanted, plural(wanted), given->count);
            return false;
        } else if (macro->parameters.items[position].takes_the_rest) {
            values[position] =
                (Text){argument.start, (uint32_t)(all.start + all.length - argument.start)};
            break;
        } else {
            values[position++] = text_without_quotes(argument);
        }
    }
    for (uint32_t i = 0; i < wanted; i++) {
        const Parameter *parameter = &macro->parameters.items[i];
        if (values[i].length == 0 && parameter->required) {
            statement_error(as, as->statement->loc, "the macro '%s' needs a value for '%.*s'",
                            macro->name, (int)parameter->name.length, parameter->name.start);
            return false;
        }
        values[i] = values[i].length ? values[i] : text_without_quotes(parameter->fallback);
    }
    return true;
}

static void report_no_overload(Assembler *as, const Macro *macros, uint32_t count) {
    if (statement_error(as, as->statement->loc, "the macro '%s' does not take %u argument%s",
                        macros->name, count, plural(count))) {
        for (const Macro *macro = macros; macro; macro = macro->next) {
            note_at(as, macro->defined_at, "this definition takes %u", macro->parameters.count);
        }
    }
}

bool macro_call(Assembler *as, const Symbol *head, Loc loc) {
    // An .eqv may stand for the macro's name alone.
    while (as->inputs->current->kind == INPUT_EQV &&
           as->inputs->current->offset == as->inputs->current->size) {
        input_pop(as);
    }
    const Text statement = raw_peek_statement(as);
    const Text text = text_trim(statement);
    const Macro *macro = head->meaning->macros;
    Arguments given;
    if (macro->from_mars) {
        macro_split_mars_arguments(text, &given);
    } else {
        macro_split_arguments(text, &given);
    }
    while (macro && macro->from_mars && macro->parameters.count != given.count) {
        macro = macro->next;
    }
    const bool recursive = macro && macro->from_mars && is_being_expanded(as, macro);
    if ((!macro || recursive) && (head->meaning->is_instruction || head->meaning->pseudos) &&
        head->meaning->construct != CONSTRUCT_MIPSY_PSEUDO) {
        return false;
    }
    index_note(as, head->name, loc, false);
    raw_skip_statement(as, statement);
    Text values[MAX_PARAMETERS];
    if (!macro) {
        report_no_overload(as, head->meaning->macros, given.count);
    } else if (recursive) {
        statement_error(as, loc, "the macro '%s' uses itself, so its expansion would never end",
                        macro->name);
    } else if (macro->from_mars || bind_arguments(as, macro, text, &given, values)) {
        expand(as, macro, macro->from_mars ? given.items : values, loc);
    }
    return true;
}
