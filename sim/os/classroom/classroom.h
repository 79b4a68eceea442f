// The system calls of SPIM and MARS: one function for each CLASSROOM row of
// common/isa/syscalls.def.
#pragma once

#include "sim/os/process/process.h"

Flow classroom_call(Machine *machine, uint32_t number);

// Each gets the machine's registers, and returns FLOW_TRAP if it stopped the machine.
// NOLINTBEGIN(readability-non-const-parameter)
#define CLASSROOM_CALL(name)                                                                       \
    Flow classroom_##name(Machine *machine __attribute__((unused)),                                \
                          uint32_t *regs __attribute__((unused)))
// NOLINTEND(readability-non-const-parameter)
#define CLASSROOM(number, name, ...) CLASSROOM_CALL(name);
#include "common/isa/syscalls.def"

static inline bool follows(const Machine *machine, Compat tool) {
    return process_of(machine)->compat == tool;
}

// Prints the string that a register points to.
Flow classroom_print_text(Machine *machine, uint32_t reg);

// Stops the run because the current call cannot reach `address`, which it got from `reg`.
Flow classroom_bad_address(Machine *machine, uint32_t reg, uint32_t address, uint32_t access);
