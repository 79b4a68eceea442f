// The translator: an engine that turns hot MIPS code into x86-64, and interprets the rest.
// docs/internals/architecture.md has the design.
#pragma once

#include "sim/cpu/run.h"

typedef struct Jit Jit;

// With `everything`, all code is translated before it first runs. Nothing is set up until there is
// something to translate. Without `everything`, a host that refuses just gets the interpreter.
Jit *jit_new(Machine *machine, bool everything);
Engine jit_engine(Jit *jit);
void jit_free(Jit *jit);
