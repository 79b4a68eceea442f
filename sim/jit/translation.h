// One region being turned into x86-64, and what the templates need of that.
#pragma once

#include "sim/jit/region.h"

typedef enum { LATER_SITE, LATER_EDGE, LATER_UNWIND, LATER_AIM } LaterKind;

// The far end of a jump, written once the region's main line is done.
typedef struct {
    LaterKind kind;
    uint32_t jump;
    uint32_t site;   // LATER_SITE
    uint32_t pc;     // where an edge or an aim goes, or the jr that unwinds
    Context context; // LATER_EDGE
} Later;

typedef struct {
    Jit *jit;
    X64 *x64;
    Region region;
    Context context;
    VEC(Later) later;

    // Where the interpreter would resume, which for a delay slot is at its branch.
    uint32_t resume_pc;
    Op *op;
    int32_t site; // NO_SITE until the instruction needs one

    bool keep_flags;         // the x86 flags are holding a branch's comparison
    bool more_float_ahead;   // in this block, so this operation's Cause bits cannot be seen
    uint32_t flags_register; // if not 0, this register is 1 exactly when `flags_condition` holds
    Condition flags_condition;
} Translation;

#define EMIT(mnemonic, ...) X64_EMIT(t->x64, OP(mnemonic), __VA_ARGS__)

// Call it before an x86 instruction that the host may refuse.
void mark_site(Translation *t);

// Hands the current instruction to the interpreter. It must not have changed anything yet.
void leave_if(Translation *t, Condition condition);

// A MIPS register as an operand: a host register, its place in the Cpu, or 0.
static inline X guest(const Translation *t, uint32_t reg) {
    const HostRegister host = t->context.map->host[reg];
    return reg == REG_ZERO   ? x_immediate(0)
           : host == NO_HOST ? register_home(reg, 4)
                             : x_register(host, 4);
}

// Copies 32 bits, through eax if both are in memory. It leaves the flags alone.
void emit_move(Translation *t, X to, X from);

// The operand itself if it is a register, and otherwise `scratch` loaded with it.
X in_register(Translation *t, X operand, X scratch);

// Where to work out a result for d: its own register, or eax.
X result_register(const Translation *t, const Op *op);

// Sets the flags as for a - b.
void emit_compare(Translation *t, X a, X b);

// Two words that no instruction reads.
#define SPARE(index) register_home(REG_SINK + (index), 4)
