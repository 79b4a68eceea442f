// The interpreter. Call it between fpu_enter and fpu_leave, as machine_run does.
#pragma once

#include "sim/cpu/machine.h"

// Executes one instruction, which is op_at(machine, pc) and may be null, and deals with any
// exception. Returns FLOW_NEXT, FLOW_TAKEN or FLOW_NOT_TAKEN if the machine can simply go on; after
// FLOW_YIELD or FLOW_TRAP, return to the run loop.
Flow interp_step(Machine *machine, const Op *op);

// Runs until Machine.steps reaches the limit or, if asked, until a branch or jump has completed
// with its slot. Returns false if it came back early because the run loop is needed.
bool interp_run(Machine *machine, uint64_t step_limit, bool stop_after_branch);

static inline bool flow_goes_on(Flow flow) {
    return flow < FLOW_YIELD;
}
