#include "sim/debug/control.h"

#include "sim/cpu/interp.h"
#include "sim/os/process/process.h"
#include "sim/os/start.h"

enum { STEPS_BETWEEN_POLLS = 1 << 20 };

static void record_system_access(void *context, uint32_t address, uint32_t size, bool writing) {
    Control *control = context;
    if (writing) {
        history_add_memory(&control->history, &control->machine->memory, address, size);
    }
    if (control->observers_hook) {
        control->observers_hook(control->observers, address, size, writing);
    }
}

// Entering a signal's handler changes the registers. That joins the last instruction's record.
static void record_hook(Machine *machine, void (*hook)(Machine *)) {
    Control *control = machine->memory.hook_context;
    const Cpu old = machine->cpu;
    hook(machine);
    history_add_differences(&control->history, &machine->cpu, 0, &old, sizeof old);
}

static void record_between_slices(Machine *machine) {
    const Control *control = machine->memory.hook_context;
    record_hook(machine, control->unrecorded.between_slices);
}

static void record_unhandled_exception(Machine *machine) {
    const Control *control = machine->memory.hook_context;
    record_hook(machine, control->unrecorded.unhandled_exception);
}

void control_attach(Control *control, Machine *machine, Observers *observers, Arena *arena) {
    control->machine = machine;
    control->observers = observers;
    control->ending = (Stop){0};
    control->observers_hook = machine->memory.hook;
    machine->memory.hook = record_system_access;
    machine->memory.hook_context = control;
    control->unrecorded = machine->outside;
    machine->outside.unhandled_exception = record_unhandled_exception;
    machine->outside.between_slices = record_between_slices;
    history_create(&control->history, arena);
}

ALWAYS_INLINE Event look_around(Control *control) {
    const uint32_t pc = control->machine->cpu.pc;
    const bool arrived = UNLIKELY(control->goal) && control->goal(control->context);
    if (UNLIKELY(control->marked[pc / 4 % BREAKPOINT_FILTER_SIZE]) &&
        control->on_breakpoint(control->context)) {
        return EVENT_BREAKPOINT;
    }
    return arrived ? EVENT_ARRIVED : EVENT_NONE;
}

// Executing

// Returns whether the machine can simply go on, as flow_goes_on does.
ALWAYS_INLINE bool execute(Control *control, const Op *op) {
    Machine *machine = control->machine;
    if (LIKELY(control->observers->list.count == 0)) {
        return flow_goes_on(interp_step(machine, op));
    }
    return observers_step(control->observers, machine);
}

// These can change anything, and are rare enough to be compared with a snapshot.
static bool execute_system(Control *control, const Op *op) {
    const Cpu *cpu = &control->machine->cpu;
    const Cpu old = *cpu;
    const bool goes_on = execute(control, op);
    history_add_differences(&control->history, cpu, 0, &old, sizeof old);
    control->known_cp0 = cpu->cp0;
    return goes_on;
}

// What an instruction may write besides its d register.
ALWAYS_INLINE void record_other_results(RunHistory *history, Machine *machine, const Op *op) {
    const Cpu *cpu = &machine->cpu;
    const PrimitiveDef *def = &isa_primitives[op->primitive];
    if (def->insn_class == CLASS_STORE) {
        history_add_memory(history, &machine->memory, step_access_address(cpu, op),
                           def->access_size);
    } else if (def->insn_class == CLASS_MULTIPLY) {
        history_add_register(history, cpu, REG_HI);
        history_add_register(history, cpu, REG_LO);
    } else if (def->insn_class == CLASS_FLOAT || def->access_size == 8) {
        history_add_register(history, cpu, op->d + 1U);
    }
}

static void record_cp0(Control *control) {
    const Cpu *cpu = &control->machine->cpu;
    history_add_differences(&control->history, cpu, offsetof(Cpu, cp0), &control->known_cp0,
                            sizeof cpu->cp0);
    control->known_cp0 = cpu->cp0;
}

// An instruction that did not complete has either gone to the handler, or changed nothing.
static void record_failure(Control *control, uint64_t start, Change *step) {
    RunHistory *history = &control->history;
    if (control->machine->stop.kind == STOP_NONE) {
        step->kind = CHANGE_EXCEPTION;
        record_cp0(control);
    } else {
        history->now = start;
        history_drop_future(history);
    }
}

ALWAYS_INLINE bool record_step(Control *control) {
    Machine *machine = control->machine;
    RunHistory *history = &control->history;
    const uint64_t steps = machine->steps;
    const uint64_t start = history->now;
    const uint64_t input_read = history->input.next;
    const Frame *top = machine->calls.top;
    const Op *op = op_at(machine, machine->cpu.pc);
    Change *step = history_add_step(history, &machine->cpu, op ? op->d : REG_SINK);
    bool goes_on = false;
    if (UNLIKELY(!op || op_class(op) == CLASS_SYSTEM)) {
        goes_on = execute_system(control, op);
    } else {
        record_other_results(history, machine, op);
        goes_on = execute(control, op);
    }
    if (UNLIKELY(machine->steps == steps)) {
        record_failure(control, start, step);
        return goes_on;
    }
    if (machine->calls.top != top) {
        history_add_frames(history, machine, top);
    }
    if (UNLIKELY(history->input.next != input_read)) {
        *history_add(history) = (Change){.kind = CHANGE_INPUT, .position = input_read};
    }
    return goes_on;
}

static bool pause_for_event(Control *control, Event event) {
    if (UNLIKELY(event != EVENT_NONE)) {
        control->event = event;
        control->machine->stop = (Stop){.kind = STOP_PAUSE};
    }
    return event != EVENT_NONE;
}

// An Engine. The run loop takes interrupts between calls; they join the last instruction's record.
static void run_recording(void *context, Machine *machine, uint64_t step_limit) {
    Control *control = context;
    if (machine->handler) {
        const bool interrupted = machine->cpu.cp0.status != control->known_cp0.status;
        record_cp0(control);
        if (interrupted && pause_for_event(control, look_around(control))) {
            return;
        }
    }
    bool goes_on = true;
    while (goes_on && machine->steps < step_limit) {
        goes_on = record_step(control);
        if ((!goes_on && machine->stop.kind != STOP_NONE) ||
            pause_for_event(control, look_around(control))) {
            return;
        }
    }
}

// A bad jump, or a bad return, is noticed only after it has happened.
static void return_to_blame(Control *control) {
    enum { JUMP_AND_SLOT = 2 };
    Machine *machine = control->machine;
    uint32_t undone = 0;
    while (machine->cpu.pc != machine->stop.pc && undone < JUMP_AND_SLOT &&
           history_undo(&control->history, machine)) {
        undone++;
    }
    while (machine->cpu.pc != machine->stop.pc && undone-- > 0) {
        history_redo(&control->history, machine);
    }
}

static Event sort_out_stop(Control *control) {
    Machine *machine = control->machine;
    const Stop stop = machine->stop;
    if (stop.kind == STOP_PAUSE || (stop.kind == STOP_SIGNAL && stop.code == SIGNAL_CTRL_C)) {
        machine->stop = (Stop){0};
        return stop.kind == STOP_PAUSE ? control->event : EVENT_INTERRUPTED;
    }
    if (!history_is_past(&control->history)) {
        control->ending = stop;
    }
    if (stop.kind == STOP_FAULT || stop.kind == STOP_CHECK) {
        return_to_blame(control);
    }
    return EVENT_STOPPED;
}

static bool is_interrupted(const Control *control) {
    return control->wants_interrupt && control->wants_interrupt(control->context);
}

static Event run_live(Control *control) {
    Machine *machine = control->machine;
    bool interrupted = false;
    control->known_cp0 = machine->cpu.cp0;
    machine->stop = control->ending;
    process_of(machine)->console->log = &control->history.input;
    while (machine->stop.kind == STOP_NONE && !interrupted) {
        machine_run(machine, (Engine){run_recording, control},
                    machine->steps + STEPS_BETWEEN_POLLS);
        interrupted = machine->stop.kind == STOP_NONE && is_interrupted(control);
    }
    process_of(machine)->console->log = NULL; // a script's commands come through the console too
    if (control->ending.kind == STOP_NONE) {
        process_settle(machine);
    }
    return machine->stop.kind == STOP_NONE ? EVENT_INTERRUPTED : sort_out_stop(control);
}

// Moving

bool control_shift(Control *control, Direction direction) {
    if (direction == BACKWARD) {
        return history_undo(&control->history, control->machine);
    }
    if (!history_is_past(&control->history)) {
        return false;
    }
    history_redo(&control->history, control->machine);
    return true;
}

// Whether the program has gone past the last instruction that it can pause at.
static bool is_over(const Control *control) {
    return !history_is_past(&control->history) && control->ending.kind != STOP_NONE &&
           (control->ending.kind == STOP_EXIT || control->ending.pc != control->machine->cpu.pc);
}

Event control_move(Control *control, Direction direction, Goal *goal) {
    Machine *machine = control->machine;
    control->goal = goal;
    machine->stop = (Stop){0};
    while (control_shift(control, direction)) {
        const Event event = is_over(control) ? EVENT_NONE : look_around(control);
        if (event != EVENT_NONE) {
            return event;
        }
        if (machine->signal && machine_notice_signal(machine)) {
            return sort_out_stop(control);
        }
    }
    return direction == BACKWARD ? EVENT_NO_HISTORY : run_live(control);
}

// Changing

static void begin_change(Control *control) {
    if (history_is_past(&control->history)) {
        observers_finish(control->observers, control->machine);
        control->observers->list.count = 0;
        history_drop_future(&control->history);
    } else if (control->ending.kind == STOP_EXIT) {
        return;
    }
    control->ending = (Stop){0};
}

void control_set_cpu(Control *control, const Cpu *cpu) {
    Cpu *current = &control->machine->cpu;
    const Cpu old = *current;
    begin_change(control);
    *current = *cpu;
    current->regs[REG_ZERO] = 0;
    current->in_slot = cpu->in_slot && cpu->pc == old.pc;
    history_add_differences(&control->history, current, 0, &old, sizeof old);
}

void control_set_register(Control *control, uint32_t reg, uint32_t value) {
    Cpu cpu = control->machine->cpu;
    cpu.regs[reg] = reg >= REG_FCC0 ? value != 0 : value;
    control_set_cpu(control, &cpu);
    vec_each (observer, &control->observers->list) {
        if (observer->register_set) {
            observer->register_set(observer->context, reg);
        }
    }
}

bool control_set_memory(Control *control, uint32_t address, const void *bytes, uint32_t size) {
    Memory *memory = &control->machine->memory;
    if (!memory_allows(memory, address, size, PAGE_MAPPED)) {
        return false;
    }
    begin_change(control);
    record_system_access(control, address, size, true);
    return memory_poke(memory, address, bytes, size);
}

void control_finish(Control *control) {
    Machine *machine = control->machine;
    if (machine->stop.kind != STOP_SIGNAL) {
        machine->stop = control->ending;
        process_of(machine)->stop_was_reported = true;
    }
    machine_exit(machine, 0);
}
