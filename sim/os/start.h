// Setting a Machine up from an Image, with the operating system around it.
#pragma once

#include "sim/os/process/process.h"

// Makes `machine` ready to run the image, with memory from `arena`. Returns false if it reported an
// error. Either way, process_end frees both.
bool process_start(Process *process, Machine *machine, Image *image, const ProcessOptions *options,
                   Console *console, Arena *arena);
void process_end(Process *process, Machine *machine);

// Call when the machine has stopped: flushes the output, and blames the memory limit for a crash
// that followed a refused allocation.
void process_settle(Machine *machine);
