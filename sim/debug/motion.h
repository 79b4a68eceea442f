// Moving the program by lines, instructions or calls, in either direction.
#pragma once

#include "sim/debug/debugger.h"

typedef struct {
    Event event;
    Breakpoints hit; // copies, in the scratch arena
    bool returned;   // it went forward out of the call, as was asked
} Outcome;

// Takes charge of a machine that has not yet run. Breakpoints from an earlier run are kept.
void debugger_attach(Debugger *debugger, Machine *machine, Observers *observers);

// Runs a classroom program through the start-up routine, as far as its call of main.
void debugger_skip_startup(Debugger *debugger);

// Makes the motion `count` times, unless something stops it sooner.
Outcome debugger_move(Debugger *debugger, Motion motion, uint32_t count);
Outcome debugger_run_to(Debugger *debugger, Words addresses);
