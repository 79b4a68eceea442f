// One Goal serves every Motion, in both directions.
#include "sim/debug/motion.h"

#include "sim/debug/breakpoints.h"
#include "sim/debug/debugger.h"
#include "sim/debug/places.h"
#include "sim/os/process/process.h"

static uint32_t depth(const Debugger *debugger) {
    const CallStack *calls = &debugger->machine->calls;
    return call_stack_count(calls) + (uint32_t)calls->forgotten;
}

// A compiler splits a line into several rows; running on into the next does not begin it again.
static bool begins_line(Debugger *debugger) {
    DebugInfo *debug = process_of(debugger->machine)->debug;
    const uint32_t pc = debugger->machine->cpu.pc;
    const LineRow *row = debuginfo_row(debug, pc);
    uint32_t last = 0;
    if (!row || row->address != pc) {
        return false;
    }
    return !history_last_pc(&debugger->control.history, &last) || last >= pc ||
           !same_line(row, debuginfo_row(debug, last));
}

static bool has_arrived(Debugger *debugger) {
    const Motion *motion = &debugger->motion;
    if (motion->over_calls && depth(debugger) > debugger->start_depth) {
        return false;
    }
    switch (motion->stride) {
    case BY_INSTRUCTION: return true;
    case BY_INSTRUCTION_AND_SLOT: return !debugger->machine->cpu.in_slot;
    case BY_LINE: return begins_line(debugger);
    case OUT_OF_CALL: return depth(debugger) < debugger->start_depth;
    default: return false;
    }
}

static bool should_pause(void *context) {
    Debugger *debugger = context;
    return (debugger->watching && watchpoints_hit(debugger)) || has_arrived(debugger);
}

static bool any_triggered(const Debugger *debugger) {
    vec_each (breakpoint, &debugger->breakpoints) {
        if (breakpoint->triggered) {
            return true;
        }
    }
    return false;
}

static Event move_once(Debugger *debugger, Motion motion) {
    const bool fresh = debugger->fresh;
    debugger->fresh = false;
    if (fresh && motion.stride == UNTIL_STOPPED && motion.direction == FORWARD &&
        breakpoints_hit(debugger)) {
        return EVENT_BREAKPOINT;
    }
    if (motion.stride == BY_LINE &&
        debuginfo_rows(process_of(debugger->machine)->debug)->count == 0) {
        motion.stride = BY_INSTRUCTION;
    }
    debugger->motion = motion;
    debugger->start_depth = depth(debugger);
    const bool has_goal = motion.stride != UNTIL_STOPPED || debugger->watching;
    return control_move(&debugger->control, motion.direction, has_goal ? should_pause : NULL);
}

Outcome debugger_move(Debugger *debugger, Motion motion, uint32_t count) {
    breakpoints_prepare(debugger);
    Event event = EVENT_ARRIVED;
    for (; count && event == EVENT_ARRIVED && !any_triggered(debugger); count--) {
        event = move_once(debugger, motion);
    }
    if (event == EVENT_STOPPED) {
        return (Outcome){event};
    }
    // Undoing a call ends in its delay slot, but the call itself is what the user expects.
    if (motion.stride == OUT_OF_CALL && motion.direction == BACKWARD && event == EVENT_ARRIVED &&
        debugger->machine->cpu.in_slot && !any_triggered(debugger)) {
        control_shift(&debugger->control, BACKWARD);
    }
    const bool returned = motion.stride == OUT_OF_CALL && motion.direction == FORWARD &&
                          depth(debugger) < debugger->start_depth;
    return (Outcome){event, breakpoints_collect(debugger), returned};
}

Outcome debugger_run_to(Debugger *debugger, Words addresses) {
    vec_add(debugger->arena, &debugger->breakpoints, (Breakpoint){.addresses = addresses});
    const Outcome outcome = debugger_move(debugger, (Motion){UNTIL_STOPPED}, 1);
    debugger->breakpoints.count--;
    return outcome;
}

void debugger_attach(Debugger *debugger, Machine *machine, Observers *observers) {
    Control *control = &debugger->control;
    debugger->machine = machine;
    control->context = debugger;
    control->on_breakpoint = breakpoints_hit;
    memset(control->marked, 0, sizeof control->marked);
    control_attach(control, machine, observers, process_of(machine)->arena);
}

static bool is_in_a_call(void *context) {
    return depth(context) > 0;
}

void debugger_skip_startup(Debugger *debugger) {
    if (process_of(debugger->machine)->has_startup) {
        control_move(&debugger->control, FORWARD, is_in_a_call);
        history_forget(&debugger->control.history);
    }
    debugger->fresh = true;
}
