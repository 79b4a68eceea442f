// Translates a region's blocks, and the branches, calls and returns that end them.
#pragma once

#include "sim/jit/translation.h"

// Gives the instruction at the machine's pc a block with an `entry`. Call runtime_commit next.
Block *translate(Jit *jit, Op *op);

// Writes a node in the current Context. `following` is the address of the block written after it.
void emit_node_body(Translation *t, const Node *node, uint32_t following);
