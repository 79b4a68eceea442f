// mrun --explain: the loader's work in words, taken from the Image and from the machine itself.
#pragma once

#include "sim/os/process/process.h"

// The machine must not have run yet.
Buffer explain_loading(Machine *machine, const Image *image);
