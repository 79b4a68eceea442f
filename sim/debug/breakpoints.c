#include "sim/debug/breakpoints.h"

#include "sim/debug/debugger.h"
#include "sim/debug/places.h"

// While the program moves

static uint64_t watched_value(Debugger *debugger, const Breakpoint *watchpoint) {
    uint64_t bits = 0;
    return expression_evaluate(watchpoint->watched, debugger->machine, &bits) ? NO_VALUE : bits;
}

// What the instruction at pc would load.
static Range next_load(Machine *machine) {
    const Op *op = op_at(machine, machine->cpu.pc);
    if (!op || op_class(op) != CLASS_LOAD) {
        return (Range){0};
    }
    return (Range){step_access_address(&machine->cpu, op),
                   isa_primitives[op->primitive].access_size};
}

void breakpoints_prepare(Debugger *debugger) {
    debugger->last_position = debugger->control.history.now;
    debugger->last_load = next_load(debugger->machine);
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
        debugger->watching |= breakpoint->on_read || breakpoint->on_write;
    }
}

// A condition that cannot be evaluated stops the program, so that the user hears of it.
static bool trigger(Debugger *debugger, Breakpoint *breakpoint) {
    uint64_t holds = 1;
    const char *error = breakpoint->condition
                            ? expression_evaluate(breakpoint->condition, debugger->machine, &holds)
                            : NULL;
    if (error) {
        debugger_fail(debugger, "in the condition of number %u: %s", breakpoint->number, error);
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

// Looks at the instruction that has just been done or undone.
bool watchpoints_hit(Debugger *debugger) {
    const RunHistory *history = &debugger->control.history;
    const Range next = next_load(debugger->machine);
    const Range loaded = debugger->motion.direction == FORWARD ? debugger->last_load : next;
    bool hit = false;
    vec_each (watchpoint, &debugger->breakpoints) {
        bool is_touched =
            (watchpoint->on_read && loaded.size && ranges_overlap(loaded, watchpoint->accessed)) ||
            (watchpoint->on_write &&
             history_wrote(history, debugger->last_position, history->now, watchpoint->accessed));
        if (watchpoint->watched && !watchpoint->disabled) {
            watchpoint->old_value = watchpoint->value;
            watchpoint->value = watched_value(debugger, watchpoint);
            is_touched = watchpoint->value != watchpoint->old_value;
        }
        hit |= is_touched && trigger(debugger, watchpoint);
    }
    debugger->last_position = history->now;
    debugger->last_load = next;
    return hit;
}

Breakpoints breakpoints_collect(Debugger *debugger) {
    Breakpoints hit = {0};
    vec_each (breakpoint, &debugger->breakpoints) {
        breakpoint->chosen = breakpoint->temporary && breakpoint->triggered;
        if (breakpoint->triggered) {
            breakpoint->hits++;
            vec_add(debugger->scratch, &hit, *breakpoint);
        }
    }
    breakpoints_delete_chosen(debugger);
    return hit;
}

// Keeping them

Breakpoint *breakpoints_add(Debugger *debugger, Breakpoint breakpoint) {
    breakpoint.number = ++debugger->last_number;
    vec_add(debugger->arena, &debugger->breakpoints, breakpoint);
    return vec_last(&debugger->breakpoints);
}

void breakpoints_delete_chosen(Debugger *debugger) {
    uint32_t kept = 0;
    vec_each (breakpoint, &debugger->breakpoints) {
        if (!breakpoint->chosen) {
            debugger->breakpoints.items[kept++] = *breakpoint;
        }
    }
    debugger->breakpoints.count = kept;
}

bool breakpoint_set_condition(Debugger *debugger, Breakpoint *breakpoint, const char *text) {
    Node *node = parse_expression(debugger, debugger->arena, text, WANT_VALUE);
    if (node) {
        breakpoint->condition = node;
        breakpoint->condition_text = arena_copy(debugger->arena, text, strlen(text));
    }
    return node;
}

// Watching 4($sp) means that word, wherever $sp goes later. Watching a constant means its word.
bool breakpoint_set_watched(Debugger *debugger, Breakpoint *watchpoint) {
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

static bool rebind(Debugger *debugger, Breakpoint *breakpoint) {
    if (!breakpoint->watched) {
        breakpoint->addresses = find_location(debugger, debugger->arena, breakpoint->text);
    }
    const bool is_placed = breakpoint->watched ? breakpoint_set_watched(debugger, breakpoint)
                                               : breakpoint->addresses.count != 0;
    return is_placed &&
           (!breakpoint->condition ||
            breakpoint_set_condition(debugger, breakpoint, breakpoint->condition_text));
}

Words breakpoints_rebind(Debugger *debugger) {
    Words gone = {0};
    vec_each (breakpoint, &debugger->breakpoints) {
        breakpoint->chosen = !rebind(debugger, breakpoint);
        if (breakpoint->chosen) {
            vec_add(debugger->scratch, &gone, breakpoint->number);
        }
    }
    breakpoints_delete_chosen(debugger);
    return gone;
}
