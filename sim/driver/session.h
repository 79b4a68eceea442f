// One use of mrun: the program, the machine that runs it, and whatever is watching.
#pragma once

#include "sim/driver/build.h"
#include "sim/observe/step.h"

#include <jansson.h>

typedef struct {
    Diag *diag;
    Options options;
    Image image;
    BuildRecord built_from;
    Console console;
    json_t *report; // null without --report; a tool may add keys, as in its observer's `finish`

    // These last for one run, and session_start makes them afresh.
    bool started;
    Arena *run_arena;
    Machine machine;
    Process process;
    Observers observers;
} Session;

// Puts the program at its first instruction, with the tools attached, after discarding any earlier
// run. Returns false if it reported an error.
bool session_start(Session *session);

// Runs the program until it stops: on the observed loop if anything is watching, and else as
// --engine asks.
void session_run(Session *session);

// Closes the console, lets the observers finish, says why the run stopped, and returns the status.
int session_finish(Session *session);
