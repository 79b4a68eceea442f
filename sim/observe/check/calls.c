// The calling convention. Not every jal is a call that will return, so nothing is judged until a
// jump arrives at the return address of a call: that one has returned, and any later ones were
// merely jumps.
#include "sim/observe/check/checker.h"
#include "sim/os/process/process.h"

enum { MAX_CALLS = 1 << 18 };

static void keep(Kept *kept, const uint32_t *regs) {
    memcpy(kept->integer, &regs[REG_S0], sizeof kept->integer);
    memcpy(kept->floating, &regs[REG_F20], sizeof kept->floating);
}

static void begin_call(Checker *checker) {
    const Machine *machine = checker->machine;
    if (UNLIKELY(checker->calls.count == MAX_CALLS)) {
        checker->calls.count = MAX_CALLS / 2;
        memcpy(checker->calls.items, checker->calls.items + MAX_CALLS / 2,
               MAX_CALLS / 2 * sizeof(Call));
        checker->forgot_calls = true;
    }
    vec_reserve(checker->arena, &checker->calls, 1);
    Call *call = &checker->calls.items[checker->calls.count++];
    call->step = machine->steps;
    call->pc = machine->jump_source;
    call->callee = machine->cpu.pc;
    keep(&call->values, machine->cpu.regs);
    keep(&call->written_at, checker->written_at);
}

// The start-up routine expects nothing back from main.
static bool is_from_start_up(const Checker *checker, const Call *call) {
    return process_of(checker->machine)->has_startup && call == checker->calls.items &&
           !checker->forgot_calls;
}

// As memcmp, which in WebAssembly goes byte by byte.
ALWAYS_INLINE bool same_words(const uint32_t *a, const uint32_t *b, uint32_t count) {
    uint32_t differences = 0;
    for (uint32_t i = 0; i < count; i++) {
        differences |= a[i] ^ b[i];
    }
    return !differences;
}

// A callee-saved register that differs from what it was at the call, or REG_ZERO.
static uint32_t changed_register(const Call *call, const uint32_t *regs) {
    const Kept *kept = &call->values;
    if (regs[REG_SP] != kept_value(kept, REG_SP)) {
        return REG_SP; // first, since it makes the others be restored from the wrong place
    }
    if (LIKELY(regs[REG_FP] == kept_value(kept, REG_FP) &&
               same_words(&regs[REG_S0], kept->integer, REG_S7 + 1 - REG_S0) &&
               same_words(&regs[REG_F20], kept->floating, COUNT_OF(kept->floating)))) {
        return REG_ZERO;
    }
    uint32_t reg = REG_S0;
    while (!reg_is_callee_saved(reg) || regs[reg] == kept_value(kept, reg)) {
        reg++;
    }
    return reg;
}

// One that was never set at the call and is set now was not restored, even if its value is the
// same.
static uint32_t register_set_afresh(Checker *checker, const Call *call) {
    for (uint32_t reg = REG_S0; reg <= REG_S7; reg++) {
        if (!checker->regs[reg].unset && !kept_value(&call->written_at, reg) &&
            checker->written_at[reg]) {
            return check_is_compiled(checker, checker->written_at[reg]) ? REG_ZERO : reg;
        }
    }
    return REG_ZERO;
}

static bool holds_result(uint32_t reg) {
    return reg == REG_V0 || reg == REG_V1 || (reg >= REG_F0 && reg < REG_F0 + 4);
}

// A compiler may know which registers a callee leaves alone. A person may not count on that.
static void unset_caller_saved(Checker *checker, const Call *call) {
    const bool compiled = check_is_compiled(checker, call->pc);
    uint32_t still_exposed = 0;
    for (uint32_t i = 0; i < checker->exposed_count; i++) {
        const uint8_t reg = checker->exposed[i];
        const bool written = checker->written_step[reg] >= call->step;
        if (written ? holds_result(reg) : compiled) {
            checker->exposed[still_exposed++] = reg;
            continue;
        }
        checker->is_listed[reg] = false;
        checker->regs[reg] = (Shadow){ALL_BITS, call->pc, UNSET_BY_CALL, reg};
        checker->overwritten_at[reg] = written ? checker->written_at[reg] : 0;
        checker->fetches[reg].pc = 0;
    }
    checker->exposed_count = still_exposed;
}

static void finish_call(Checker *checker, const Call *call) {
    const Cpu *cpu = &checker->machine->cpu;
    uint32_t changed = changed_register(call, cpu->regs);
    changed = changed ? changed : register_set_afresh(checker, call);
    if (UNLIKELY(changed) && !is_from_start_up(checker, call)) {
        report_not_restored(checker, call, changed);
        return;
    }
    checker->calls.count = (uint32_t)(call - checker->calls.items);
    // A register that was put back has not changed, as far as the caller can tell.
    memcpy(&checker->written_at[REG_S0], call->written_at.integer,
           (REG_RA - REG_S0) * sizeof(uint32_t));
    memcpy(&checker->written_at[REG_F20], call->written_at.floating,
           sizeof call->written_at.floating);
    // The code that a handler interrupted made no call, and so has given up nothing.
    if (!(cpu->cp0.status & CP0_IN_EXCEPTION)) {
        unset_caller_saved(checker, call);
        shadow_release_stack(&checker->memory, cpu->regs[REG_SP], call->pc);
    }
}

// Forgets the calls that a longjmp, or the like, has left.
static void abandon_calls(Checker *checker) {
    const uint32_t sp = checker->machine->cpu.regs[REG_SP];
    while (checker->calls.count && kept_value(&vec_last(&checker->calls)->values, REG_SP) <= sp) {
        checker->calls.count--;
    }
}

// A `jr $ra` that ends no call is a mistake if it goes to no code, or to where a finished call has
// already returned. Any other address was put in $ra on purpose.
static void check_stray_return(Checker *checker) {
    Machine *machine = checker->machine;
    const uint32_t target = machine->cpu.pc;
    const Op *earlier = op_at(machine, target - machine_call_size(machine));
    const bool follows_call = earlier && (earlier->flags & LINKS);
    if (check_is_compiled(checker, machine->jump_source) && op_at(machine, target)) {
        if (follows_call) {
            abandon_calls(checker);
        }
    } else if (follows_call ? !checker->forgot_calls
                            : !op_at(machine, target) && target != checker->end_of_text) {
        report_lost_return(checker, vec_last(&checker->calls));
    }
}

static const Call *call_returning_here(Checker *checker) {
    const Machine *machine = checker->machine;
    const uint32_t call_pc = machine->cpu.pc - machine_call_size(machine);
    const Call *newest = vec_last(&checker->calls);
    if (machine->cpu.jump.kind != JUMP_THROUGH_RA) {
        // A switch in a recursive function may go to just after the call, without returning.
        const bool same_sp = kept_value(&newest->values, REG_SP) == machine->cpu.regs[REG_SP];
        return newest->pc == call_pc && same_sp ? newest : NULL;
    }
    if (LIKELY(newest->pc == call_pc)) {
        return newest;
    }
    const Op *op = op_at(checker->machine, call_pc);
    for (uint32_t i = checker->calls.count; op && (op->flags & LINKS) && i-- > 0;) {
        if (checker->calls.items[i].pc == call_pc) {
            return &checker->calls.items[i];
        }
    }
    return NULL;
}

static void jump_through_register(Checker *checker, uint32_t frames_popped) {
    Machine *machine = checker->machine;
    if (checker->calls.count == 0) {
        return;
    }
    const Call *call = call_returning_here(checker);
    if (call) {
        finish_call(checker, call);
    } else if (machine->cpu.jump.kind == JUMP_THROUGH_RA) {
        check_stray_return(checker);
    }
    if (UNLIKELY(machine->stop.kind == STOP_CHECK)) {
        machine->calls.top -= frames_popped; // the backtrace is of the function that is to blame
    }
}

void check_jump(Checker *checker, uint32_t frames_popped) {
    if (checker->machine->cpu.jump.kind == JUMP_CALL) {
        begin_call(checker);
    } else {
        jump_through_register(checker, frames_popped);
    }
}

void check_end_of_text(Checker *checker, uint32_t last_pc) {
    const Call *call = checker->calls.count ? vec_last(&checker->calls) : NULL;
    if (call && !is_from_start_up(checker, call) && call->callee != checker->end_of_text &&
        checker->machine->stop.kind == STOP_NONE) {
        report_missing_return(checker, call, last_pc);
    }
}
