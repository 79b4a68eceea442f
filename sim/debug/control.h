// Moving a run forward or backward until something happens.
// Forward, it replays the history as far as that goes, and then executes and records.
#pragma once

#include "sim/debug/history.h"
#include "sim/observe/step/step.h"

typedef enum { FORWARD, BACKWARD } Direction;

typedef enum {
    EVENT_NONE,
    EVENT_ARRIVED,    // the Goal said so
    EVENT_BREAKPOINT, // `on_breakpoint` said so
    EVENT_NO_HISTORY,
    EVENT_INTERRUPTED,
    EVENT_STOPPED, // Machine.stop says why
} Event;

// Asked after each instruction whether to pause.
typedef bool Goal(void *context);

enum { BREAKPOINT_FILTER_SIZE = 1 << 14 };

typedef struct {
    Machine *machine;
    Observers *observers; // they see each instruction once, when it is really executed
    RunHistory history;

    // The Debugger's. `on_breakpoint` is asked at each marked address, and now and then at others.
    void *context;
    Goal *on_breakpoint;
    Goal *wants_interrupt; // asked every million instructions or so; may be null
    bool marked[BREAKPOINT_FILTER_SIZE];

    Stop ending; // of the newest instruction, if the run cannot go on from there
    Goal *goal;
    Event event;
    Cp0 known_cp0; // as the history last saw it
    MemoryHook *observers_hook;
    Outside unrecorded; // the machine's own hooks
} Control;

// Takes charge of a machine that has not yet run. The Debugger's fields are kept.
void control_attach(Control *control, Machine *machine, Observers *observers, Arena *arena);

static inline void control_mark(Control *control, uint32_t address) {
    control->marked[address / 4 % BREAKPOINT_FILTER_SIZE] = true;
}

// Moves at least one instruction, if it can. `goal` may be null. After a stop that blames an
// instruction, the machine is left just before that instruction.
Event control_move(Control *control, Direction direction, Goal *goal);

// Moves one instruction through the history, with no questions asked. False if there is none there.
bool control_shift(Control *control, Direction direction);

// Changes the machine, in a way that going back undoes. Any future is dropped. So are the observers
// if there was one, because what they have seen will not now happen.
void control_set_cpu(Control *control, const Cpu *cpu);
void control_set_register(Control *control, uint32_t reg, uint32_t value);
bool control_set_memory(Control *control, uint32_t address, const void *bytes, uint32_t size);

// Leaves in Machine.stop how the session ended: as the program did, or else with status 0.
void control_finish(Control *control);
