// Getting from one block to another: whatever differs between two Contexts is put right on the way.
#pragma once

#include "sim/jit/translation.h"

// Subtracts all but `pending` of the steps taken from the budget. With `polls`, it also leaves
// translated code if the budget is spent.
void emit_count(Translation *t, int32_t pending, bool polls);

// Whether the edge to this block may close a cycle that has no call or indirect jump in it.
bool edge_must_poll(const Translation *t, const Block *block);

// Goes to the block at `pc`. If `follows`, that block is written next, and needs no jump.
void emit_edge(Translation *t, uint32_t pc, bool follows);

// The same under a condition that is in the flags. The Context is unchanged afterwards.
void emit_edge_if(Translation *t, Condition condition, uint32_t pc);

// Whether an edge to this block would be a bare jump, if the pending steps agreed.
bool edge_is_direct(const Translation *t, const Block *block);

// Changes to the conventional map, as a call, a return or an indirect jump needs.
void emit_conventional_map(Translation *t);

// Has the jump or call that ends at `jump` go to the block, once that is written.
void aim_at_block(Translation *t, uint32_t jump, uint32_t pc);

// Writes the far ends of all the jumps so far.
void emit_later_parts(Translation *t);
