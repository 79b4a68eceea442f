// --trace: each instruction, under its source line, with what it changed.
#pragma once

#include "sim/observe/step/step.h"

// `path` is "" for standard error. `at_once` is for a run that may pause, and keeps nothing waiting
// in a buffer. Returns false if it reported that the file cannot be written.
bool trace_observer(Machine *machine, Arena *arena, const char *path, bool at_once,
                    Observer *observer);
