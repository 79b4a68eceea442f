// The recent past of a run, in a ring of fixed size.
//
// Each Change names a place in the machine and holds the value that the place does not hold now.
// Exchanging the two undoes the change, and exchanging them again redoes it. So moving through the
// history executes nothing, and repeats no input or output.
//
//   oldest                    now                  newest
//     | STEP | STEP MEMORY | STEP  PUSH | STEP WORD WORD |
#pragma once

#include "sim/os/process/console.h"

enum { HISTORY_SIZE = 1 << 21 }; // Changes; most instructions need one

typedef enum {
    CHANGE_STEP,      // an instruction completed: the pc, the pending jump and one register
    CHANGE_EXCEPTION, // the same, for one that went to the handler instead
    CHANGE_WORD,      // a word of the Cpu
    CHANGE_MEMORY,
    CHANGE_INPUT, // how far the program has read
    CHANGE_PUSH,  // a frame to put on the call stack; doing so makes this a CHANGE_POP
    CHANGE_POP,
} ChangeKind;

typedef struct {
    uint8_t kind;
    uint8_t reg; // for CHANGE_MEMORY, the number of bytes
    uint8_t in_slot, jump_kind;
    uint32_t place; // a pc, an offset in the Cpu, an address or a return address
    union {
        struct {
            uint32_t value, target;
        };
        uint8_t bytes[8];
        uint64_t position;
    };
} Change;

typedef struct {
    Change *ring;
    uint64_t oldest, now, newest; // these count Changes since the start
    uint32_t *sp_at_call;         // for each frame of the call stack, by its depth
    InputLog input;
} RunHistory;

void history_create(RunHistory *history, Arena *arena);

static inline Change *history_at(const RunHistory *history, uint64_t position) {
    return &history->ring[position % HISTORY_SIZE];
}

// The ring overwrites its oldest Changes without a word, so that recording stays quick.
static inline uint64_t history_oldest(const RunHistory *history) {
    return max_u64(history->oldest, max_u64(history->newest, HISTORY_SIZE) - HISTORY_SIZE);
}

static inline bool history_has_overflowed(const RunHistory *history) {
    return history->oldest > 0 || history->newest > HISTORY_SIZE;
}

// $sp as it was when a function was entered. Level 0 is the newest call.
uint32_t history_sp_at_call(const RunHistory *history, const Machine *machine, uint32_t level);

static inline void history_forget(RunHistory *history) {
    history->oldest = history->newest = history->now = 0;
}

static inline bool history_is_past(const RunHistory *history) {
    return history->now < history->newest;
}

// Recording, which is done only in the present.

static inline Change *history_add(RunHistory *history) {
    history->newest = history->now + 1;
    return history_at(history, history->now++);
}

// Call before the instruction at pc runs. `reg` is a register that it may write.
static inline Change *history_add_step(RunHistory *history, const Cpu *cpu, uint8_t reg) {
    Change *change = history_add(history);
    *change = (Change){.kind = CHANGE_STEP,
                       .reg = reg,
                       .in_slot = cpu->in_slot,
                       .jump_kind = (uint8_t)cpu->jump.kind,
                       .place = cpu->pc,
                       .value = cpu->regs[reg],
                       .target = cpu->jump.target};
    return change;
}

static inline void history_add_register(RunHistory *history, const Cpu *cpu, uint32_t reg) {
    *history_add(history) = (Change){.kind = CHANGE_WORD,
                                     .place = (uint32_t)offsetof(Cpu, regs) + 4 * reg,
                                     .value = cpu->regs[reg]};
}

// Call before these bytes change.
void history_add_memory(RunHistory *history, Memory *memory, uint32_t address, uint32_t size);

// Call after `size` bytes of the Cpu, from `offset` on, may have changed from those in `old`.
void history_add_differences(RunHistory *history, const Cpu *cpu, size_t offset, const void *old,
                             size_t size);

// Call after the call stack has changed from having `old_top`.
void history_add_frames(RunHistory *history, const Machine *machine, const Frame *old_top);

// Drops the future. Call before recording anything while in the past.
void history_drop_future(RunHistory *history);

// Moving, an instruction at a time. Undoing returns false if there is no more history.
bool history_undo(RunHistory *history, Machine *machine);
void history_redo(RunHistory *history, Machine *machine);

// The address of the instruction that ran last. Returns false if that is not known.
bool history_last_pc(const RunHistory *history, uint32_t *pc);

// Whether any Change between two values of `now` wrote to the range.
bool history_wrote(const RunHistory *history, uint64_t from, uint64_t to, Range range);
