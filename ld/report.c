// The wording of errors about symbols and relocations, and the search for what the user meant.
#include "ld/state.h"

#include "common/capacity.h"
#include "common/regs.h"
#include "common/suggest.h"

// Each hint reads every name in the link, so a huge link with many mistakes gets only a few.
enum { MOST_NAMES_READ = 500 * 1000 };

static bool is_past_limit(Link *link) {
    return link->diag->state.errors > MAX_MESSAGES;
}

void report_duplicate(Link *link, const Global *first, Input *input, uint32_t index) {
    if (is_past_limit(link)) {
        return;
    }
    diag_report(link->diag, SEVERITY_ERROR, place_of_symbol(link, input, index),
                "duplicate symbol '%s': it is defined as global in both %s and %s", first->name,
                source_name(first->definer), source_name(input));
    if (same_text(input_name(first->definer), input_name(input))) {
        diag_help(link->diag, "%s is given twice; name it once", input_name(input));
        return;
    }
    diag_help(link->diag, input->object->compiled
                              ? "rename one of them, or make it static"
                              : "rename one of them, or remove its .globl to keep it private");
    diag_report(link->diag, SEVERITY_NOTE, place_of_symbol(link, first->definer, first->index),
                "the first definition of '%s' is here", first->name);
}

static bool point_to_private_label(Link *link, const char *name) {
    const Globals labels = private_labels(link, name);
    if (labels.count == 0) {
        return false;
    }
    const Global *label = labels.items[0];
    const Place place = place_of_symbol(link, label->definer, label->index);
    diag_report(link->diag, SEVERITY_NOTE, place,
                "'%s' is defined here, but it is private to this file", name);
    if (label->definer->object->compiled) {
        diag_help(link->diag, "remove 'static' to let other files use it");
    } else {
        diag_help(link->diag, "add '.globl %s' to %s to let other files use it", name, place.file);
        if (labels.count == 1) {
            diag_help(link->diag, "SPIM would allow this use, and so does --compat=spim");
        }
    }
    return true;
}

typedef struct {
    Suggestion suggestion;
    Input *input; // that has the best so far; null if it is in a library
    uint32_t index;
} Nearest;

static void consider(Nearest *nearest, const char *name, Input *input, uint32_t index) {
    const uint32_t distance = nearest->suggestion.distance;
    suggest_consider(&nearest->suggestion, name);
    if (nearest->suggestion.distance < distance) {
        nearest->input = input;
        nearest->index = index;
    }
}

static void consider_labels(Nearest *nearest, Input *input, bool private_ones) {
    const SymbolTable *table = &input->object->symbols;
    for (uint32_t i = 1; i < table->count; i++) {
        if (symbol_is_label(&table->items[i]) &&
            symbol_is_private(&table->items[i]) == private_ones) {
            consider(nearest, symbol_name(table, i), input, i);
        }
    }
}

// Of names that are equally near, one that the user's file can already see comes first.
static void point_to_near_spelling(Link *link, const char *name, const Input *user) {
    Nearest nearest = {.suggestion = suggest_for(name)};
    vec_each (input, &link->inputs) {
        if (user && *input == user) {
            consider_labels(&nearest, *input, true);
        }
        consider_labels(&nearest, *input, false);
    }
    for (uint32_t i = 0; i < link->offers.capacity; i++) {
        if (link->offers.entries[i].key) {
            consider(&nearest, link->offers.entries[i].key, NULL, 0);
        }
    }
    vec_each (input, &link->inputs) {
        if (!(*input)->pulled_for) {
            consider_labels(&nearest, *input, true);
        }
    }
    if (nearest.input) {
        const bool hidden = nearest.input != user && !nearest.input->globals[nearest.index];
        diag_report(link->diag, SEVERITY_NOTE, place_of_symbol(link, nearest.input, nearest.index),
                    "did you mean '%s', which is defined here%s?", nearest.suggestion.best,
                    hidden && user ? " but is private to this file" : "");
    } else if (nearest.suggestion.best) {
        diag_help(link->diag, "did you mean '%s', from a library?", nearest.suggestion.best);
    } else if (user) {
        diag_help(link->diag, "define it, or add the file or library that does to the command");
    }
}

static bool looks_hexadecimal(const char *name) {
    const size_t digits = strspn(name, "0123456789ABCDEFabcdef");
    const bool is_capitals = strspn(name, "ABCDEF") == digits;
    return !name[digits] && digits >= 2 && digits <= 8 &&
           (is_capitals || strpbrk(name, "0123456789") || strspn(name, "f") == digits);
}

void suggest_definition(Link *link, const char *name, const Input *user) {
    if (link->names_read > MOST_NAMES_READ) {
        return;
    }
    link->names_read += link->offers.count;
    vec_each (input, &link->inputs) {
        link->names_read += (*input)->object->symbols.count;
    }
    if (point_to_private_label(link, name)) {
        return;
    }
    if (reg_by_name(name) != REG_COUNT && user && !user->object->compiled) {
        diag_help(link->diag, "if you meant the register, write it with a dollar sign: $%s", name);
    } else {
        if (looks_hexadecimal(name) && user && !user->object->compiled) {
            diag_help(link->diag, "if you meant a hexadecimal number, write it with 0x: 0x%s",
                      name);
        }
        point_to_near_spelling(link, name, user);
    }
}

static bool jumps_to_data(const Patch *patch) {
    const Input *input = patch->piece->input;
    const Piece *home = patch->global
                            ? patch->global->piece
                            : piece_of(input, &input->object->symbols.items[patch->symbol]);
    const bool jumps =
        patch->result.def->type == R_MIPS_26 || patch->result.def->type == R_MIPS_PC16;
    return jumps && home && !is_code(home->section->flags);
}

const char *patch_problem(Link *link, const Patch *patch) {
    Arena *arena = link->arena;
    const char *name = target_of(link, patch).name;
    const char *type = patch->result.def->name;
    switch (patch->outcome) {
    case PATCH_UNDEFINED: return arena_printf(arena, "undefined symbol '%s'", name);
    case PATCH_DOES_NOT_FIT:
        if (patch->result.def->base == BASE_GOT) {
            return arena_printf(arena,
                                "the GOT slot for '%s' is out of reach of $gp: small data and "
                                "the GOT must fit in 64 KiB together",
                                name);
        }
        if (jumps_to_data(patch)) {
            return arena_printf(arena,
                                "this cannot reach '%s', which is among the data; if it is code, "
                                "put '.text' on a line before it",
                                name);
        }
        return reloc_problem(arena, &patch->result, name);
    case PATCH_NOT_LOADED:
        return arena_printf(arena,
                            "'%s' is in a section that is not loaded into memory; give the "
                            "section the \"a\" flag",
                            name);
    case PATCH_THREAD_MISMATCH:
        return arena_printf(arena, "'%s' is %sthread-local, but %s uses it as if it were%s", name,
                            patch->global->is_thread_local ? "" : "not ", type,
                            patch->global->is_thread_local ? " not" : "");
    case PATCH_NEEDS_GP:
        return arena_printf(arena,
                            "a shared library has no $gp or thread data of its own, so it cannot "
                            "use %s for '%s'; build it with -fno-pic -mno-abicalls -G0",
                            type, name);
    case PATCH_TOO_LATE:
        return arena_printf(arena,
                            "%s cannot refer to '%s', whose place in a shared library is known "
                            "only at load time; %s",
                            type, name,
                            patch->result.def->part == PART_BRANCH
                                ? "use j or jal in place of the branch"
                                : "use la, or build with -fno-pic -mno-abicalls -G0");
    default: return NULL;
    }
}

// One line of source often makes two holes for one name, and needs only one message.
static bool repeats_last(Link *link, const Patch *patch, Place place) {
    const bool repeats = patch->global && patch->global == link->last_reported &&
                         place.file == link->last_reported_place.file &&
                         place.line == link->last_reported_place.line;
    link->last_reported = patch->global;
    link->last_reported_place = place;
    return repeats;
}

void report_patch(Link *link, const Patch *patch) {
    Global *global = patch->global;
    if (is_past_limit(link)) {
        return;
    }
    const Place place = place_in_piece(link, patch->piece, patch->offset);
    if (repeats_last(link, patch, place)) {
        return;
    }
    const char *problem = patch_problem(link, patch);
    if (place.line) {
        diag_report(link->diag, SEVERITY_ERROR, place, "%s", problem);
    } else {
        diag_report(link->diag, SEVERITY_ERROR, place,
                    patch->piece->input->object->compiled ? "%s (in %s)" : "%s (at %s)", problem,
                    named_place_text(link, name_in_piece(link, patch->piece, patch->offset)));
    }
    if (!global || global->was_reported) {
        return;
    }
    global->was_reported = true;
    if (patch->outcome == PATCH_UNDEFINED) {
        suggest_definition(link, global->name, patch->piece->input);
    } else if (global->definer) {
        diag_report(link->diag, SEVERITY_NOTE,
                    place_of_symbol(link, global->definer, global->index), "'%s' is defined here",
                    global->name);
    }
}
