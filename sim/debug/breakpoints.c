// Breakpoints and watchpoints: when they stop the program, and the commands that keep them.
#include "sim/debug/debugger.h"

#include <inttypes.h>

// What a watchpoint holds while its expression cannot be evaluated.
#define NO_VALUE UINT64_MAX

// While the program moves

static uint64_t watched_value(Debugger *debugger, const Breakpoint *watchpoint) {
    uint64_t bits = 0;
    return expression_evaluate(watchpoint->watched, debugger->machine, &bits) ? NO_VALUE : bits;
}

void breakpoints_prepare(Debugger *debugger) {
    memset(debugger->control.marked, 0, sizeof debugger->control.marked);
    debugger->watching = false;
    vec_each (breakpoint, &debugger->breakpoints) {
        breakpoint->triggered = false;
        vec_each (address, &breakpoint->addresses) {
            control_mark(&debugger->control, *address);
        }
        if (breakpoint->watched && !breakpoint->disabled) {
            breakpoint->value = watched_value(debugger, breakpoint);
            debugger->watching = true;
        }
    }
}

// A condition that cannot be evaluated stops the program, so that the user hears of it.
static bool trigger(Debugger *debugger, Breakpoint *breakpoint) {
    uint64_t holds = 1;
    const char *error = breakpoint->condition
                            ? expression_evaluate(breakpoint->condition, debugger->machine, &holds)
                            : NULL;
    if (error) {
        complain(debugger, "in the condition of number %u: %s", breakpoint->number, error);
    }
    breakpoint->triggered = error || holds;
    return breakpoint->triggered;
}

static bool is_at(const Breakpoint *breakpoint, uint32_t wanted) {
    vec_each (address, &breakpoint->addresses) {
        if (*address == wanted) {
            return !breakpoint->disabled;
        }
    }
    return false;
}

bool has_breakpoint_at(const Debugger *debugger, uint32_t address) {
    vec_each (breakpoint, &debugger->breakpoints) {
        if (is_at(breakpoint, address)) {
            return true;
        }
    }
    return false;
}

bool breakpoints_hit(void *context) {
    Debugger *debugger = context;
    bool hit = false;
    vec_each (breakpoint, &debugger->breakpoints) {
        hit |= is_at(breakpoint, debugger->machine->cpu.pc) && trigger(debugger, breakpoint);
    }
    return hit;
}

bool watchpoints_hit(Debugger *debugger) {
    bool hit = false;
    vec_each (watchpoint, &debugger->breakpoints) {
        if (watchpoint->watched && !watchpoint->disabled) {
            watchpoint->old_value = watchpoint->value;
            watchpoint->value = watched_value(debugger, watchpoint);
            hit |= watchpoint->value != watchpoint->old_value && trigger(debugger, watchpoint);
        }
    }
    return hit;
}

static const char *watched_text(Debugger *debugger, const Breakpoint *watchpoint, uint64_t bits) {
    return bits == NO_VALUE ? "nothing" : value_text(debugger, bits, watchpoint->watched->type);
}

static void report_watchpoint(Debugger *debugger, const Breakpoint *watchpoint) {
    const bool forward = debugger->motion.direction == FORWARD;
    uint32_t pc = debugger->machine->cpu.pc;
    if (forward) {
        history_last_pc(&debugger->control.history, &pc);
    }
    say(debugger, "Watchpoint %u: %s %s at %s\n  from %s\n  to   %s\n", watchpoint->number,
        watchpoint->text, forward ? "changed" : "is about to change",
        debuginfo_where(debugger->machine->debug, pc),
        watched_text(debugger, watchpoint, forward ? watchpoint->old_value : watchpoint->value),
        watched_text(debugger, watchpoint, forward ? watchpoint->value : watchpoint->old_value));
}

static void remove_where(Debugger *debugger, bool (*test)(const Breakpoint *)) {
    uint32_t kept = 0;
    vec_each (breakpoint, &debugger->breakpoints) {
        if (!test(breakpoint)) {
            debugger->breakpoints.items[kept++] = *breakpoint;
        }
    }
    debugger->breakpoints.count = kept;
}

static bool is_used_up(const Breakpoint *breakpoint) {
    return breakpoint->temporary && breakpoint->triggered;
}

void breakpoints_report(Debugger *debugger) {
    vec_each (breakpoint, &debugger->breakpoints) {
        breakpoint->hits += breakpoint->triggered;
        if (breakpoint->triggered && breakpoint->watched) {
            report_watchpoint(debugger, breakpoint);
        } else if (breakpoint->triggered && breakpoint->number) {
            say(debugger, "Breakpoint %u, %s\n", breakpoint->number, breakpoint->text);
        }
    }
    remove_where(debugger, is_used_up);
}

// Commands

static void describe(Debugger *debugger, const Breakpoint *breakpoint) {
    say(debugger, "%s %u: %s", breakpoint->watched ? "Watchpoint" : "Breakpoint",
        breakpoint->number, breakpoint->text);
    if (breakpoint->addresses.count) {
        const uint32_t address = breakpoint->addresses.items[0];
        const char *where = debuginfo_where(debugger->machine->debug, address);
        if (!same_text(where, breakpoint->text)) {
            say(debugger, " at %s", where);
        }
        say(debugger, " (0x%08x)", address);
    }
    if (breakpoint->addresses.count > 1) {
        say(debugger, " and %u other place%s", breakpoint->addresses.count - 1,
            plural(breakpoint->addresses.count - 1));
    }
    if (breakpoint->condition) {
        say(debugger, " if %s", breakpoint->condition_text);
    }
    if (breakpoint->hits) {
        say(debugger, ", hit %" PRIu64 " time%s", breakpoint->hits, plural(breakpoint->hits));
    }
    say(debugger, "%s%s\n", breakpoint->temporary ? ", once only" : "",
        breakpoint->disabled ? ", disabled" : "");
}

bool breakpoints_list(Debugger *debugger) {
    vec_each (breakpoint, &debugger->breakpoints) {
        describe(debugger, breakpoint);
    }
    if (debugger->breakpoints.count == 0) {
        say(debugger, "There are no breakpoints or watchpoints.\n");
    }
    return true;
}

static bool set_condition(Debugger *debugger, Breakpoint *breakpoint, const char *text) {
    Node *node = parse_expression(debugger, debugger->arena, text, WANT_VALUE);
    if (node) {
        breakpoint->condition = node;
        breakpoint->condition_text = arena_copy(debugger->arena, text, strlen(text));
    }
    return node;
}

// Splits "TEXT if CONDITION".
static bool read_arguments(Debugger *debugger, const char *arguments, Breakpoint *breakpoint) {
    const char *rest = arguments;
    while (*rest && !(starts_with(rest, "if") && (!rest[2] || strchr(" \t($", rest[2])))) {
        take_word(debugger, &rest);
    }
    const Text text = text_trim((Text){arguments, (uint32_t)(rest - arguments)});
    breakpoint->text = arena_copy(debugger->arena, text.start, text.length);
    return !*rest || set_condition(debugger, breakpoint, rest + 2 + strspn(rest + 2, " \t"));
}

static bool add(Debugger *debugger, Breakpoint breakpoint) {
    breakpoint.number = ++debugger->last_number;
    vec_add(debugger->arena, &debugger->breakpoints, breakpoint);
    describe(debugger, &breakpoint);
    return true;
}

static bool add_breakpoint(Debugger *debugger, const char *arguments, bool temporary) {
    Breakpoint breakpoint = {.temporary = temporary};
    if (!read_arguments(debugger, arguments, &breakpoint)) {
        return false;
    }
    breakpoint.addresses = find_location(debugger, debugger->arena, breakpoint.text);
    if (breakpoint.addresses.count && (!*breakpoint.text || is_line_location(breakpoint.text))) {
        breakpoint.text = debuginfo_where(debugger->machine->debug, breakpoint.addresses.items[0]);
    }
    return breakpoint.addresses.count && add(debugger, breakpoint);
}

bool command_break(Debugger *debugger, const char *arguments) {
    return add_breakpoint(debugger, arguments, false);
}

bool command_tbreak(Debugger *debugger, const char *arguments) {
    return add_breakpoint(debugger, arguments, true);
}

static bool has_no_number(const Breakpoint *breakpoint) {
    return breakpoint->number == 0;
}

bool command_until(Debugger *debugger, const char *arguments) {
    if (!*arguments) {
        return complain(debugger, "say where to stop: a label, a line or an address");
    }
    const Breakpoint goal = {.addresses = find_location(debugger, debugger->scratch, arguments)};
    if (goal.addresses.count) {
        vec_add(debugger->arena, &debugger->breakpoints, goal);
        command_continue(debugger, "");
        remove_where(debugger, has_no_number);
    }
    return goal.addresses.count;
}

// Watching 4($sp) means that word, wherever $sp goes later. Watching a constant means its word.
static bool set_watched(Debugger *debugger, Breakpoint *watchpoint) {
    Node *node = parse_expression(debugger, debugger->arena, watchpoint->text, WANT_VALUE);
    if (node && node->kind == NODE_CONSTANT) {
        *node = (Node){NODE_MEMORY, .left = arena_copy(debugger->arena, node, sizeof *node)};
    }
    uint64_t bits = 0;
    if (!node || !evaluate(debugger, node, &bits)) {
        return false;
    }
    if (node->kind == NODE_MEMORY && evaluate(debugger, node->left, &bits)) {
        *node->left = (Node){NODE_CONSTANT, TYPE_WORD, bits};
    }
    watchpoint->watched = node;
    return true;
}

bool command_watch(Debugger *debugger, const char *arguments) {
    Breakpoint watchpoint = {0};
    return read_arguments(debugger, arguments, &watchpoint) && set_watched(debugger, &watchpoint) &&
           add(debugger, watchpoint);
}

static Breakpoint *take_breakpoint(Debugger *debugger, const char **arguments) {
    const char *word = take_word(debugger, arguments);
    vec_each (breakpoint, &debugger->breakpoints) {
        if (is_number(word) && strtoull(word, NULL, 10) == breakpoint->number) {
            return breakpoint;
        }
    }
    complain(debugger, "there is no breakpoint number '%s'; `info breakpoints` lists them", word);
    return NULL;
}

bool command_condition(Debugger *debugger, const char *arguments) {
    Breakpoint *breakpoint = take_breakpoint(debugger, &arguments);
    if (!breakpoint || (*arguments && !set_condition(debugger, breakpoint, arguments))) {
        return false;
    }
    breakpoint->condition = *arguments ? breakpoint->condition : NULL;
    describe(debugger, breakpoint);
    return true;
}

// Marks those that the arguments name, or all, as `chosen`.
static bool choose(Debugger *debugger, const char *arguments) {
    vec_each (breakpoint, &debugger->breakpoints) {
        breakpoint->chosen = !*arguments;
    }
    while (*arguments) {
        Breakpoint *breakpoint = take_breakpoint(debugger, &arguments);
        if (!breakpoint) {
            return false;
        }
        breakpoint->chosen = true;
    }
    return true;
}

static bool is_chosen(const Breakpoint *breakpoint) {
    return breakpoint->chosen;
}

// Labels and lines have moved in the new build.
void breakpoints_rebind(Debugger *debugger) {
    vec_each (breakpoint, &debugger->breakpoints) {
        if (!breakpoint->watched) {
            breakpoint->addresses = find_location(debugger, debugger->arena, breakpoint->text);
        }
        const bool is_placed =
            breakpoint->watched ? set_watched(debugger, breakpoint) : breakpoint->addresses.count;
        breakpoint->chosen =
            !is_placed || (breakpoint->condition &&
                           !set_condition(debugger, breakpoint, breakpoint->condition_text));
        if (breakpoint->chosen) {
            say(debugger, "Number %u is deleted.\n", breakpoint->number);
        }
    }
    remove_where(debugger, is_chosen);
}

bool command_delete(Debugger *debugger, const char *arguments) {
    if (!choose(debugger, arguments)) {
        return false;
    }
    remove_where(debugger, is_chosen);
    return true;
}

static bool set_disabled(Debugger *debugger, const char *arguments, bool disabled) {
    if (!choose(debugger, arguments)) {
        return false;
    }
    vec_each (breakpoint, &debugger->breakpoints) {
        breakpoint->disabled = breakpoint->chosen ? disabled : breakpoint->disabled;
    }
    return true;
}

bool command_disable(Debugger *debugger, const char *arguments) {
    return set_disabled(debugger, arguments, true);
}

bool command_enable(Debugger *debugger, const char *arguments) {
    return set_disabled(debugger, arguments, false);
}
