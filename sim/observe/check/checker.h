// What the parts of --check share. check.c follows values, quick.c hurries through the instructions
// that need no thought, calls.c follows calls, and messages.c puts a bug into words.
#pragma once

#include "sim/observe/check/shadow.h"
#include "sim/observe/step/step.h"

enum { TRACKED_REGS = REG_SINK + 2, CACHED_ORIGINS = 1 << 12 };

// The registers from $s0 to $ra, and from $f20 to $f31. The callee-saved ones are among them.
typedef struct {
    uint32_t integer[REG_F0 - REG_S0];
    uint32_t floating[REG_HI - REG_F20];
} Kept;

// A call that has not returned, and how things stood when it was made.
typedef struct {
    uint64_t step;
    uint32_t pc, callee;
    Kept values, written_at;
} Call;

// The load that brought an unset value into a register. Its pc is 0 if there was none.
typedef struct {
    uint32_t pc, address;
    bool below_sp;
} Fetch;

typedef struct {
    Shadow regs[TRACKED_REGS];
    uint32_t written_at[TRACKED_REGS];
    uint64_t written_step[TRACKED_REGS];
    bool is_listed[TRACKED_REGS];  // in `exposed`, or never to be
    uint8_t exposed[TRACKED_REGS]; // caller-saved registers that no return has unset yet
    uint32_t exposed_count;
    Fetch fetches[TRACKED_REGS];
    uint32_t overwritten_at[TRACKED_REGS]; // by the callee that unset it, or 0

    Machine *machine;
    Arena *arena;
    const Observers *observers; // these two are for the quick loop
    const Step *looked_up;
    ShadowMemory memory;
    VEC(Call) calls;
    bool forgot_calls; // the outermost, because there were too many
    uint32_t end_of_text;
    uint32_t handlers_entered; // of signals, as last seen
    uint32_t heap_end;         // before the current system call if that is sbrk, and else 0
    struct {
        uint32_t pc;
        bool compiled;
    } origins[CACHED_ORIGINS];
} Checker;

static inline uint32_t kept_value(const Kept *kept, uint32_t reg) {
    return reg < REG_F0 ? kept->integer[reg - REG_S0] : kept->floating[reg - REG_F20];
}

// Whether a compiler wrote the instruction. Code without source lines is taken to be compiled.
bool check_is_compiled(Checker *checker, uint32_t pc);

// A call, or a jump through a register, has just completed, with its slot.
void check_jump(Checker *checker, uint32_t frames_popped);

// The program has run past its last instruction.
void check_end_of_text(Checker *checker, uint32_t last_pc);

void check_before_system_call(Checker *checker, const Step *step);
void check_after_system_call(Checker *checker, const Step *step);
MemoryHook check_system_access;

RunAlone check_quickly;

// These stop the machine.
void report_unset_register(Checker *checker, const Step *step, uint32_t reg);
void report_unset_byte(Checker *checker, uint32_t address);
void report_not_restored(Checker *checker, const Call *call, uint32_t reg);
void report_lost_return(Checker *checker, const Call *call);
void report_missing_return(Checker *checker, const Call *call, uint32_t last_pc);
