// The format is a list of "ADDRESS LINE COST..." rows, each belonging to the file and function last
// named. A row after "calls=" gives the cost of those calls, and not of the instruction itself.
#include "sim/observe/labs/callgrind.h"

#include <inttypes.h>

typedef struct {
    Profile *profile;
    CallgrindOptions options;
    Arena *arena;
    Buffer *text;
    const Function *function; // as last named
    const char *file;
} Output;

static const char *file_of(const Output *out, uint32_t pc) {
    const LineRow *row = debuginfo_row(out->profile->tally->debug, pc);
    return row ? row->file->name : "???";
}

// A line break would end the name, and a leading '(' would make it an abbreviation.
static void print_name(const Output *out, const char *key, const char *name) {
    buffer_printf(out->arena, out->text, "%s%s", key, name[0] == '(' ? "./" : "");
    for (; *name; name++) {
        vec_add(out->arena, out->text, (uint8_t)(*name == '\n' || *name == '\r' ? '?' : *name));
    }
    vec_add(out->arena, out->text, '\n');
}

static void move_to(Output *out, const Function *function, uint32_t pc) {
    if (!out->file || function != out->function) {
        out->function = function;
        out->file = file_of(out, function->address);
        print_name(out, "\nfl=", out->file);
        print_name(out, "fn=", function->name);
    }
    if (!same_text(out->file, file_of(out, pc))) {
        out->file = file_of(out, pc);
        print_name(out, "fi=", out->file);
    }
}

static void print_position(const Output *out, uint32_t pc) {
    const LineRow *row = debuginfo_row(out->profile->tally->debug, pc);
    buffer_printf(out->arena, out->text, "0x%x %u", pc, row ? row->line : 0);
}

static void print_cost(const Output *out, const Cost *cost) {
    buffer_printf(out->arena, out->text, " %" PRIu64, cost_instructions(cost));
    if (out->options.has_stalls) {
        buffer_printf(out->arena, out->text, " %" PRIu64, cost_stalls(cost));
    }
    if (out->options.has_cache) {
        buffer_printf(out->arena, out->text, " %" PRIu64 " %" PRIu64, cost->of[EVENT_HIT],
                      cost_misses(cost));
    }
    buffer_printf(out->arena, out->text, "\n");
}

static void print_arc(Output *out, const Arc *arc) {
    move_to(out, arc->caller, arc->pc);
    print_name(out, "cfi=", file_of(out, arc->callee_address));
    print_name(out, "cfn=", arc->callee->name);
    buffer_printf(out->arena, out->text, "calls=%" PRIu64 " ", arc->calls);
    print_position(out, arc->callee_address);
    buffer_printf(out->arena, out->text, "\n");
    print_position(out, arc->pc);
    print_cost(out, &arc->inclusive);
}

void callgrind_print(Profile *profile, CallgrindOptions options, Buffer *text) {
    const Tally *tally = profile->tally;
    Output out = {profile, options, tally->arena, text};
    print_name(&out, "# callgrind format\nversion: 1\ncreator: mrun\ncmd: ", options.command);
    buffer_printf(out.arena, text, "positions: instr line\nevents: Ir%s%s\nsummary:",
                  options.has_stalls ? " Stalls" : "", options.has_cache ? " Hits Misses" : "");
    print_cost(&out, &tally->total);
    vec_each (each, &tally->sites) {
        const Site *site = *each;
        if (cost_instructions(&site->cost)) {
            move_to(&out, profile_function(profile, site->function), site->pc);
            print_position(&out, site->pc);
            print_cost(&out, &site->cost);
        }
    }
    vec_each (arc, &profile->arcs) {
        print_arc(&out, *arc);
    }
}
