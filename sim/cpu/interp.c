// Two speeds. interp_step does any one instruction and keeps the whole state exact. run_quickly
// walks along a page's Ops with the pc and the step count left implicit, and hands anything unusual
// to interp_step.
#include "sim/cpu/interp.h"

#include "sim/cpu/semantics.h"

// With `quickly`, an instruction that needs the exact state is left undone, as if undecoded.
ALWAYS_INLINE Flow execute(Machine *machine, const Op *op, bool quickly) {
    switch (op->primitive) {
#define PRIMITIVE(id, function, kind, size)                                                        \
    case PRIM_##id:                                                                                \
        return quickly && CLASS_##kind == CLASS_SYSTEM ? FLOW_UNDECODED                            \
                                                       : sem_##function(machine, op);
#include "common/isa/primitives.def"
    default: __builtin_unreachable();
    }
}

static inline bool is_branch(Flow flow) {
    return flow == FLOW_TAKEN || flow == FLOW_NOT_TAKEN;
}

// Does what a branch at `pc` does before its slot. `after` is the address past the slot.
ALWAYS_INLINE Jump begin_jump(Machine *machine, const Op *op, uint32_t pc, uint32_t after,
                              Flow flow) {
    Jump jump = {JUMP_PLAIN, op->imm};
    machine->jump_source = pc;
    if (op->primitive == PRIM_JR) {
        jump = (Jump){op->s == REG_RA ? JUMP_THROUGH_RA : JUMP_REGISTER, machine->cpu.regs[op->s]};
    }
    if (op->flags & LINKS) {
        jump.kind = JUMP_CALL;
        machine->cpu.regs[op->d] = after;
    }
    return flow == FLOW_TAKEN ? jump : (Jump){JUMP_NOT_TAKEN, after};
}

ALWAYS_INLINE bool has_slot(const Machine *machine, const Op *op, Flow flow) {
    return machine->delay_slots && (flow == FLOW_TAKEN || !(op->flags & LIKELY_BRANCH));
}

ALWAYS_INLINE uint32_t finish_jump(Machine *machine, Jump jump, uint32_t after) {
    if (jump.kind == JUMP_CALL) {
        call_stack_push(&machine->calls, after, jump.target);
    } else if (jump.kind > JUMP_CALL) {
        call_stack_jump(&machine->calls, jump.target, jump.kind == JUMP_THROUGH_RA);
    }
    return jump.target;
}

// Moves past an instruction that has completed, and is no branch.
ALWAYS_INLINE void advance(Machine *machine) {
    Cpu *cpu = &machine->cpu;
    machine->steps++;
    cpu->pc = cpu->in_slot ? finish_jump(machine, cpu->jump, cpu->pc + 4) : cpu->pc + 4;
    cpu->in_slot = false;
}

static Flow trap(Machine *machine) {
    if (machine->stop.kind == STOP_NONE) {
        cp0_take_exception(machine);
    }
    return FLOW_TRAP;
}

static Flow fail_to_fetch(Machine *machine) {
    const uint32_t pc = machine->cpu.pc;
    if (machine->text_end && pc == machine->text_end) {
        machine_exit(machine, 0);
        machine->stop.pc = pc - 4;
    }
    machine_raise(machine, EXCEPTION_LOAD, pc);
    return trap(machine);
}

Flow interp_step(Machine *machine, const Op *op) {
    Cpu *cpu = &machine->cpu;
    if (UNLIKELY(!op)) {
        return fail_to_fetch(machine);
    }
    const Flow flow = execute(machine, op, false);
    if (LIKELY(flow == FLOW_NEXT || flow == FLOW_YIELD)) {
        advance(machine);
        return flow;
    }
    if (UNLIKELY(flow == FLOW_TRAP || cpu->in_slot)) {
        if (flow != FLOW_TRAP) {
            machine_raise(machine, EXCEPTION_RESERVED, 0); // a branch in a delay slot
        }
        return trap(machine);
    }
    const uint32_t after = cpu->pc + machine_call_size(machine);
    cpu->jump = begin_jump(machine, op, cpu->pc, after, flow);
    cpu->in_slot = has_slot(machine, op, flow);
    cpu->pc = cpu->in_slot ? cpu->pc + 4 : finish_jump(machine, cpu->jump, after);
    machine->steps++;
    return flow;
}

// The most steps that run_quickly can take between two looks at the limit.
enum { LONGEST_RUN = OPS_PER_PAGE + 1 };

// Returns FLOW_NEXT after a completed jump, FLOW_YIELD for the run loop, and anything else if the
// next instruction is for interp_step. One that trapped has changed nothing, so it can be redone.
static Flow run_quickly(Machine *machine, const Op *op, uint64_t last_start) {
    Cpu *cpu = &machine->cpu;
    const uint32_t call_size = machine_call_size(machine);
    uint32_t pc = cpu->pc;
    uint64_t steps = machine->steps;
    Flow flow = FLOW_NEXT;
    do {
        const Op *first = op;
        while ((flow = execute(machine, op, true)) == FLOW_NEXT) {
            op++;
        }
        pc += 4 * (uint32_t)(op - first);
        steps += (uint64_t)(op - first);
        if (UNLIKELY(!is_branch(flow))) {
            break;
        }
        const Jump jump = begin_jump(machine, op, pc, pc + call_size, flow);
        steps++;
        if (has_slot(machine, op, flow)) {
            flow = op[1].primitive == PRIM_NOP ? FLOW_NEXT : execute(machine, op + 1, true);
            if (UNLIKELY(flow != FLOW_NEXT)) {
                cpu->jump = jump;
                cpu->in_slot = true;
                pc += 4;
                break;
            }
            steps++;
        }
        flow = FLOW_NEXT;
        pc = finish_jump(machine, jump, pc + call_size);
        op = memory_page(&machine->memory, pc)->ops;
        op = op && pc % 4 == 0 ? op + page_offset(pc) / 4 : NULL;
    } while (LIKELY(op && steps <= last_start));
    cpu->pc = pc;
    machine->steps = steps;
    if (flow == FLOW_YIELD) {
        advance(machine);
    }
    return flow;
}

bool interp_run(Machine *machine, uint64_t step_limit, bool stop_after_branch) {
    const Cpu *cpu = &machine->cpu;
    while (machine->steps < step_limit) {
        const Op *op = op_at(machine, cpu->pc);
        if (op && !cpu->in_slot && step_limit - machine->steps >= LONGEST_RUN) {
            const Flow flow =
                run_quickly(machine, op, stop_after_branch ? 0 : step_limit - LONGEST_RUN);
            if (flow == FLOW_YIELD || (flow == FLOW_NEXT && stop_after_branch)) {
                return flow == FLOW_NEXT;
            }
            if (machine->steps == step_limit) {
                break;
            }
            op = op_at(machine, cpu->pc);
        }
        const bool was_in_slot = cpu->in_slot;
        const Flow flow = interp_step(machine, op);
        if (!flow_goes_on(flow)) {
            return false;
        }
        if (stop_after_branch && (was_in_slot || is_branch(flow)) && !cpu->in_slot) {
            break;
        }
    }
    return true;
}
