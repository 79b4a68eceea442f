// --debug: the prompt. Commands come from standard input, and everything is said on standard error.
#pragma once

#include "sim/observe/step.h"

// Puts the same Machine and Observers back at the program's start, and frees the run's arena.
// Returns false if it reported an error.
typedef bool Restart(void *context);

// Takes commands until `quit` or the end of input, and leaves the outcome in Machine.stop.
void repl_run(Machine *machine, Observers *observers, Restart *restart, void *context);
