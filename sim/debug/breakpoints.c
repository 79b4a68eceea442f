// Places in the program, and the breakpoints and watchpoints that stop there.
#include "sim/debug/debugger.h"

#include <inttypes.h>

// What a watchpoint holds while its expression cannot be evaluated.
#define NO_VALUE UINT64_MAX

// Places

static bool is_number(const char *text) {
    return *text && text[strspn(text, "0123456789")] == '\0';
}

bool is_line_location(const char *text) {
    const char *colon = strrchr(text, ':');
    return is_number(colon ? colon + 1 : text);
}

static bool file_matches(const LineFile *file, const char *name) {
    const size_t length = strlen(file->path);
    return same_text(file->name, name) || same_text(file->path, name) ||
           (ends_with(file->path, name) && file->path[length - strlen(name) - 1] == '/');
}

// A plain line number is in the file that was last shown.
static const LineFile *current_file(Debugger *debugger) {
    DebugInfo *debug = debugger->machine->debug;
    const LineRow *row = debuginfo_row(debug, debugger->machine->cpu.pc);
    const Label *main_label = debuginfo_label_named(debug, "main");
    row = !row && main_label ? debuginfo_row(debug, main_label->address) : row;
    row = !row && debuginfo_rows(debug)->count ? debuginfo_rows(debug)->items : row;
    return debugger->list_file ? debugger->list_file : row ? row->file : NULL;
}

const LineFile *find_line(Debugger *debugger, const char *text, uint32_t *line) {
    const char *colon = strrchr(text, ':');
    *line = (uint32_t)min_u64(strtoull(colon ? colon + 1 : text, NULL, 10), INT32_MAX);
    if (!colon) {
        const LineFile *file = current_file(debugger);
        if (!file) {
            complain(debugger, "the program has no source lines");
        }
        return file;
    }
    const char *name = arena_copy(debugger->scratch, text, (size_t)(colon - text));
    vec_each (row, debuginfo_rows(debugger->machine->debug)) {
        if (row->file && file_matches(row->file, name)) {
            return row->file;
        }
    }
    complain(debugger, "the program has no source file '%s'", name);
    return NULL;
}

static bool is_code_of(Machine *machine, const LineRow *row, const LineFile *file) {
    return row->file && row->is_statement && same_text(row->file->path, file->path) &&
           memory_allows(&machine->memory, row->address, 4, PAGE_EXECUTE);
}

// A line without code stands for the next that has some. A line in a macro or an inlined function
// is in several places, but of a compiled line's pieces only the first in each function counts.
static Words addresses_of_line(Machine *machine, Arena *arena, const LineFile *file,
                               uint32_t line) {
    const LineRows *rows = debuginfo_rows(machine->debug);
    uint32_t nearest = UINT32_MAX;
    vec_each (row, rows) {
        if (row->line >= line && row->line < nearest && is_code_of(machine, row, file)) {
            nearest = row->line;
        }
    }
    Words addresses = {0};
    vec_each (row, rows) {
        if (row->line != nearest || !is_code_of(machine, row, file)) {
            continue;
        }
        const bool goes_on =
            addresses.count &&
            (file->compiled ? debuginfo_function(machine->debug, row->address) ==
                                  debuginfo_function(machine->debug, *vec_last(&addresses))
                            : same_line(row, row - 1));
        if (!goes_on) {
            vec_add(arena, &addresses, row->address);
        }
    }
    return addresses;
}

Words find_location(Debugger *debugger, Arena *arena, const char *text) {
    Machine *machine = debugger->machine;
    Words addresses = {0};
    uint32_t number = machine->cpu.pc;
    if (is_line_location(text)) {
        const LineFile *file = find_line(debugger, text, &number);
        addresses = file ? addresses_of_line(machine, arena, file, number) : addresses;
        if (file && addresses.count == 0) {
            complain(debugger, "%s has no code at or after line %u", file->name, number);
        }
        return addresses;
    }
    // Several files may each have a private label of this name.
    vec_each (label, debuginfo_labels(machine->debug)) {
        if (label->is_code && same_text(label->name, text)) {
            vec_add(arena, &addresses, label->address);
        }
    }
    if (addresses.count ||
        (*text && !evaluate_text(debugger, text + (*text == '*'), WANT_ADDRESS, &number))) {
        return addresses;
    }
    if (op_at(machine, number)) {
        vec_add(arena, &addresses, number);
    } else {
        complain(debugger, "there is no instruction at 0x%08x%s", number,
                 label_suffix(debugger, number));
    }
    return addresses;
}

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
bool command_watch(Debugger *debugger, const char *arguments) {
    Breakpoint watchpoint = {0};
    if (!read_arguments(debugger, arguments, &watchpoint)) {
        return false;
    }
    Node *node = parse_expression(debugger, debugger->arena, watchpoint.text, WANT_VALUE);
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
    watchpoint.watched = node;
    return add(debugger, watchpoint);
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
