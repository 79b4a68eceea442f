// Translated code does not check its addresses: the host does, and sends SIGSEGV.
#pragma once

#include "sim/jit/state.h"

// Returns false if the host refuses.
bool faults_catch(Jit *jit);
void faults_release(Jit *jit);
