// The commands that move the program. Each is a Motion, and one Goal serves them all in both
// directions.
#include "sim/backtrace.h"
#include "sim/debug/debugger.h"
#include "sim/observe/values.h"
#include "sim/os/process.h"

static uint32_t depth(const Debugger *debugger) {
    const CallStack *calls = &debugger->machine->calls;
    return call_stack_count(calls) + (uint32_t)calls->forgotten;
}

// A compiler splits a line into several rows; running on into the next does not begin it again.
static bool begins_line(Debugger *debugger) {
    DebugInfo *debug = debugger->machine->debug;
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
    case BY_LINE: return begins_line(debugger);
    case OUT_OF_CALL: return depth(debugger) < debugger->start_depth;
    default: return false;
    }
}

static bool should_pause(void *context) {
    Debugger *debugger = context;
    return (debugger->watching && watchpoints_hit(debugger)) || has_arrived(debugger);
}

static void show_changes(Debugger *debugger) {
    const Cpu *cpu = &debugger->machine->cpu;
    const Cpu *old = &debugger->shown;
    for (uint32_t reg = 0; reg < REG_COUNT; reg++) {
        if (cpu->regs[reg] == old->regs[reg]) {
            continue;
        }
        say(debugger, "  %-4s = %s, was %s\n", reg_name(reg), register_text(cpu, reg).text,
            register_text(old, reg).text);
        if (reg_is_floating(reg) && reg % 2) {
            say(debugger, "  $d%-2u = %s\n", reg - 1 - REG_F0,
                double_text(cpu_pair(cpu, reg - 1)).text);
        }
    }
}

void debugger_show_stop(Debugger *debugger) {
    show_changes(debugger);
    show_position(debugger);
    show_displays(debugger);
    debugger->shown = debugger->machine->cpu;
    debugger->list_file = NULL;
}

static void report_stop(Debugger *debugger) {
    Machine *machine = debugger->machine;
    if (machine->stop.kind == STOP_EXIT) {
        say(debugger, "The program exited with status %d. You can go `back`, or `run` again.\n",
            machine->stop.status);
        debugger->shown = machine->cpu;
    } else if (machine->stop.kind == STOP_SIGNAL) {
        debugger->quitting = true;
    } else {
        debugger_flush(debugger);
        backtrace_report_stop(machine);
        diag_flush(machine->diag);
        debugger_show_stop(debugger);
    }
}

static void report(Debugger *debugger, Event event) {
    if (event == EVENT_STOPPED) {
        report_stop(debugger);
        return;
    }
    if (event == EVENT_INTERRUPTED) {
        say(debugger, "\nInterrupted.\n");
    } else if (event == EVENT_NO_HISTORY) {
        say(debugger, history_has_overflowed(&debugger->control.history)
                          ? "The recorded history goes back no further. `run` starts again.\n"
                          : "This is the start of the program.\n");
    }
    breakpoints_report(debugger);
    debugger_show_stop(debugger);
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
    if (motion.stride == BY_LINE && debuginfo_rows(debugger->machine->debug)->count == 0) {
        motion.stride = BY_INSTRUCTION;
    }
    debugger->motion = motion;
    debugger->start_depth = depth(debugger);
    const bool has_goal = motion.stride != UNTIL_STOPPED || debugger->watching;
    return control_move(&debugger->control, motion.direction, has_goal ? should_pause : NULL);
}

static bool move(Debugger *debugger, Motion motion, const char *arguments) {
    uint32_t count = 1;
    if (*arguments && !evaluate_text(debugger, arguments, WANT_VALUE, &count)) {
        return false;
    }
    if ((int32_t)count <= 0) {
        return complain(debugger, "the count must be at least 1");
    }
    debugger_flush(debugger);
    breakpoints_prepare(debugger);
    Event event = EVENT_ARRIVED;
    for (; count && event == EVENT_ARRIVED && !any_triggered(debugger); count--) {
        event = move_once(debugger, motion);
    }
    // Undoing a call ends in its delay slot, but the call itself is what the user expects.
    if (motion.stride == OUT_OF_CALL && motion.direction == BACKWARD && event == EVENT_ARRIVED &&
        debugger->machine->cpu.in_slot && !any_triggered(debugger)) {
        control_shift(&debugger->control, BACKWARD);
    }
    if (motion.stride == OUT_OF_CALL && motion.direction == FORWARD && event != EVENT_STOPPED &&
        depth(debugger) < debugger->start_depth) {
        say(debugger, "Returned with $v0 = %s\n",
            word_text(debugger->machine->cpu.regs[REG_V0]).text);
    }
    report(debugger, event);
    return true;
}

#define MOVES(name, ...)                                                                           \
    bool command_##name(Debugger *debugger, const char *arguments) {                               \
        return move(debugger, (Motion){__VA_ARGS__}, arguments);                                   \
    }

MOVES(continue, UNTIL_STOPPED)
MOVES(step, BY_LINE)
MOVES(next, BY_LINE, .over_calls = true)
MOVES(stepi, BY_INSTRUCTION)
MOVES(nexti, BY_INSTRUCTION, .over_calls = true)
MOVES(finish, OUT_OF_CALL)
MOVES(back, BY_LINE, .direction = BACKWARD)
MOVES(reverse_next, BY_LINE, .over_calls = true, .direction = BACKWARD)
MOVES(reverse_stepi, BY_INSTRUCTION, .direction = BACKWARD)
MOVES(reverse_finish, OUT_OF_CALL, .direction = BACKWARD)
MOVES(reverse_continue, UNTIL_STOPPED, .direction = BACKWARD)

static bool is_in_a_call(void *context) {
    return depth(context) > 0;
}

// A classroom program's own entry is main: the start-up routine only calls it.
void debugger_begin(Debugger *debugger) {
    Control *control = &debugger->control;
    Machine *machine = debugger->machine;
    control_attach(control, machine, control->observers, machine->process->arena);
    memset(control->marked, 0, sizeof control->marked);
    if (machine->has_startup) {
        control_move(control, FORWARD, is_in_a_call);
        history_forget(&control->history);
    }
    debugger->shown = machine->cpu;
    debugger->fresh = true;
}

static bool start_again(Debugger *debugger) {
    const Launcher *launcher = &debugger->launcher;
    const bool is_stale = launcher->is_stale(launcher->context);
    if (!is_stale && debugger->fresh &&
        debugger->control.history.now == debugger->control.history.oldest) {
        return true;
    }
    say(debugger, is_stale ? "The program's files have changed. Building it, and starting again.\n"
                           : "Starting again.\n");
    debugger_flush(debugger);
    if (is_stale && !launcher->rebuild(launcher->context)) {
        return complain(debugger, "it cannot be built as it is now; mend it, and `run` again");
    }
    if (!launcher->restart(launcher->context)) {
        debugger->control.ending =
            (Stop){STOP_ERROR, STATUS_ERROR, .message = "cannot start again"};
        debugger->quitting = true;
        return false;
    }
    debugger_begin(debugger);
    if (is_stale) {
        debugger->list_file = NULL;
        breakpoints_rebind(debugger);
        displays_rebind(debugger);
    }
    return true;
}

bool command_run(Debugger *debugger, const char *arguments) {
    return start_again(debugger) && command_continue(debugger, arguments);
}

bool command_start(Debugger *debugger, const char *arguments) {
    return start_again(debugger) && command_frame(debugger, arguments);
}
