// Faults in a student's words, with the values involved.
#pragma once

#include "sim/cpu/machine.h"

// Stops the machine for Machine.exception, which the instruction at pc raised.
void fault_stop(Machine *machine);

// The codes of break and of trap instructions that assemblers and compilers use for their checks.
enum { CODE_OVERFLOW = 6, CODE_DIVIDE_BY_ZERO = 7 };
// The code of the break or trap instruction at pc.
uint32_t fault_trap_code(Machine *machine);

// "0x10010004 (table+4)", or the bare address if no label is near.
const char *fault_address_text(Machine *machine, uint32_t address);

// Says where a bad address lies and why the access, a PAGE_ flag, cannot be made there.
void fault_explain_address(Machine *machine, uint32_t address, uint32_t access);
