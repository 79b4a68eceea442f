// A small machine with no files, input or output, for the targets that run a program.
#pragma once

#include "sim/os/process/process.h"

// Starts the image, if it can be started, and leaves it to `drive` to run until it stops.
void sandbox_run(Diag *diag, Image *image, void (*drive)(Machine *, void *), void *context);
