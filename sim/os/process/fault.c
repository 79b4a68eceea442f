#include "sim/os/process/fault.h"

#include "common/isa/disasm.h"
#include "sim/cpu/fpu.h"
#include "sim/os/process/process.h"

#include <inttypes.h>

// Distances in bytes, within which a bad address is put down to what lies nearby.
enum { NEAR = 1 << 16, FARTHEST_LABEL = 1 << 24, LARGEST_FRAME = 1 << 28 };

static uint32_t word_at(Machine *machine, uint32_t address) {
    uint32_t word = 0;
    memory_peek_word(&machine->memory, address, &word);
    return word;
}

static const char *mnemonic(const Op *op) {
    return isa_insns[op->id].mnemonic;
}

const char *fault_address_text(Machine *machine, uint32_t address) {
    const char *label = debuginfo_describe(process_of(machine)->debug, address);
    return label ? arena_printf(process_of(machine)->diag->arena, "0x%08x (%s)", address, label)
                 : arena_printf(process_of(machine)->diag->arena, "0x%08x", address);
}

static void show_register(Machine *machine, uint32_t reg) {
    const uint32_t value = machine->cpu.regs[reg];
    if (reg != REG_ZERO) {
        process_stop_help(machine, "%s = %d = %s", reg_name(reg), (int32_t)value,
                          fault_address_text(machine, value));
    }
}

static void show_inputs(Machine *machine, const Op *op) {
    show_register(machine, op->s);
    if (op->t != op->s) {
        show_register(machine, op->t);
    }
}

// For "label" and "label($t0)" the assembler builds the address in a register, which says nothing.
static void show_address_inputs(Machine *machine, const Op *op) {
    const bool may_be_scratch = op->s == REG_AT || op->s == op->d;
    const Op *before = may_be_scratch ? op_at(machine, machine->cpu.pc - 4) : NULL;
    const Op *upper = before && before->id == I_ADDU ? op_at(machine, machine->cpu.pc - 8) : before;
    if (!upper || upper->id != I_LUI || upper->d != op->s || before->d != op->s) {
        show_inputs(machine, op);
    } else if (before != upper) {
        show_register(machine, before->s == op->s ? before->t : before->s);
    }
}

static void name_nearest_label(Machine *machine, uint32_t address) {
    const Label *before = debuginfo_label_before(process_of(machine)->debug, address);
    const Labels *labels = debuginfo_labels(process_of(machine)->debug);
    const uint32_t next = before ? (uint32_t)(before - labels->items) + 1 : 0;
    const Label *after = next < labels->count ? &labels->items[next] : NULL;
    const uint32_t past = before ? address - before->address : UINT32_MAX;
    const uint32_t short_of = after ? after->address - address : UINT32_MAX;
    if (min_u64(past, short_of) < FARTHEST_LABEL &&
        !debuginfo_describe(process_of(machine)->debug, address)) {
        const bool use_before = past <= short_of;
        process_stop_help(machine, "the nearest label is '%s', %u bytes %s",
                          (use_before ? before : after)->name, use_before ? past : short_of,
                          use_before ? "below" : "above");
    }
}

void fault_explain_address(Machine *machine, uint32_t address, uint32_t access) {
    const Memory *memory = &machine->memory;
    if (access == PAGE_WRITE && memory_allows(memory, address, 1, PAGE_EXECUTE)) {
        process_stop_help(machine,
                          "that is in the program's read-only code; variables go in .data");
        process_stop_help(
            machine, "if the program means to change its own code, run it with --writable-code");
    } else if (access == PAGE_WRITE && memory_allows(memory, address, 1, PAGE_READ)) {
        process_stop_help(machine, "that memory is read-only");
    } else if (access == PAGE_EXECUTE && memory_allows(memory, address, 1, PAGE_READ)) {
        process_stop_help(machine, "that address holds data, not instructions");
        process_stop_help(machine,
                          "if the program means to run its data, run it with --writable-code");
    } else if (address < NEAR) {
        process_stop_help(machine, address == 0 ? "that is a null pointer"
                                                : "that is a null pointer plus an offset, or a "
                                                  "small number used as an address");
    } else if (access != PAGE_EXECUTE && address - STACK_TOP < NEAR) {
        process_stop_help(machine, "that is above the stack: was more popped than pushed?");
    } else {
        process_stop_help(machine, "the program has no memory there");
        name_nearest_label(machine, address);
    }
}

static bool is_stack_overflow(const Machine *machine, uint32_t address) {
    const uint32_t sp = machine->cpu.regs[REG_SP];
    const uint32_t bottom = process_of(machine)->stack_bottom;
    return address < bottom && bottom - address < LARGEST_FRAME && sp < bottom + NEAR &&
           address + NEAR >= sp && !memory_allows(&machine->memory, address, 1, PAGE_MAPPED);
}

static void stack_overflow(Machine *machine) {
    const CallStack *calls = &machine->calls;
    const uint64_t depth = call_stack_count(calls) + calls->forgotten;
    process_stop(machine, STOP_FAULT, "stack overflow, %" PRIu64 " call%s deep", depth,
                 plural(depth));
    show_register(machine, REG_SP);
    process_stop_help(machine, "look for a recursion that never ends or a push without its pop; "
                               "--stack SIZE gives more room");
}

static void bad_access(Machine *machine, const Op *op, uint32_t address, bool stores) {
    const char *verb = stores ? "store to" : "load from";
    const uint32_t alignment = access_alignment(isa_primitives[op->primitive].access_size);
    const bool any_alignment = op->primitive == PRIM_LWL || op->primitive == PRIM_LWR ||
                               op->primitive == PRIM_SWL || op->primitive == PRIM_SWR;
    if (is_stack_overflow(machine, address)) {
        stack_overflow(machine);
    } else if (address % alignment != 0 && !any_alignment &&
               memory_allows(&machine->memory, address, 1, PAGE_MAPPED)) {
        process_stop(machine, STOP_FAULT,
                     "%s cannot %s the unaligned address %s: it must be a multiple of %u",
                     mnemonic(op), verb, fault_address_text(machine, address), alignment);
        show_address_inputs(machine, op);
        process_stop_help(machine, "multiply an index by %u, and put .align %u before a .space",
                          alignment, alignment / 2);
    } else {
        process_stop(machine, STOP_FAULT, "%s cannot %s the address %s", mnemonic(op), verb,
                     fault_address_text(machine, address));
        show_address_inputs(machine, op);
        fault_explain_address(machine, address, stores ? PAGE_WRITE : PAGE_READ);
    }
}

static void bad_fetch(Machine *machine, uint32_t pc) {
    const Op *jump = op_at(machine, machine->jump_source);
    const bool jumped_here =
        jump && (jump->primitive == PRIM_JR ? machine->cpu.regs[jump->s] : jump->imm) == pc;
    const Op *call = op_at(machine, pc - machine_call_size(machine));
    const bool returned_here = call && (call->flags & LINKS); // which translated code does not note
    if ((!jumped_here || returned_here) && op_at(machine, pc - 4)) {
        process_stop(machine, STOP_FAULT, "the program ran past the end of its code, to 0x%08x",
                     pc);
        process_stop_help(machine, "end with an exit system call, a return or a jump");
        machine->stop.pc = pc - 4;
        return;
    }
    process_stop(machine, STOP_FAULT, "%s to %s, where there is no instruction",
                 jump ? "jump" : "the program started by going", fault_address_text(machine, pc));
    if (jump) {
        machine->stop.pc = machine->jump_source;
    }
    if (jump && jump->primitive == PRIM_JR) {
        show_register(machine, jump->s);
    }
    if (jump && jump->primitive == PRIM_JR && jump->s == REG_RA) {
        process_stop_help(machine, "$ra does not hold a return address: is it saved and restored "
                                   "at the same place?");
    } else if (pc % 4 != 0) {
        process_stop_help(machine, "the address of an instruction is a multiple of 4");
    } else {
        fault_explain_address(machine, pc, PAGE_EXECUTE);
    }
}

static void overflow(Machine *machine, const Op *op) {
    const int64_t left = (int32_t)machine->cpu.regs[op->s];
    const int64_t right = (int32_t)(machine->cpu.regs[op->t] + op->imm);
    const bool adds = op->primitive == PRIM_ADD_TRAP;
    process_stop(machine, STOP_FAULT,
                 "arithmetic overflow: %" PRId64 " %c %" PRId64 " = %" PRId64
                 ", which does not fit in a signed word",
                 left, adds ? '+' : '-', right, adds ? left + right : left - right);
    show_inputs(machine, op);
    process_stop_help(machine, "%su wraps around instead of stopping", mnemonic(op));
}

// The branch that guards a check's break says which register was looked at.
static void show_guard(Machine *machine, uint32_t pc) {
    for (uint32_t back = 4; back <= 8; back += 4) {
        const Op *guard = op_at(machine, pc - back);
        if (guard && guard->primitive == PRIM_BNE && guard->t == REG_ZERO) {
            show_register(machine, guard->s);
            return;
        }
    }
}

// The check in mulo follows its multiplication, whose result is still in HI and LO.
static void show_product(Machine *machine, uint32_t pc) {
    enum { LONGEST_CHECK = 32 };
    const uint64_t product = (uint64_t)machine->cpu.regs[REG_HI] << 32 | machine->cpu.regs[REG_LO];
    for (uint32_t back = 4; back <= LONGEST_CHECK; back += 4) {
        const Op *op = op_at(machine, pc - back);
        if (op && (op->primitive == PRIM_MULT || op->primitive == PRIM_MULTU)) {
            const bool negative = op->primitive == PRIM_MULT && (int64_t)product < 0;
            process_stop_help(machine, "the product is %s%" PRIu64, negative ? "-" : "",
                              negative ? 0 - product : product);
            return;
        }
    }
}

uint32_t fault_trap_code(Machine *machine) {
    const Op *op = op_at(machine, machine->cpu.pc);
    const uint32_t word = word_at(machine, machine->cpu.pc);
    if (op->primitive == PRIM_BREAK && op->imm) {
        return op->imm;
    }
    // Only the traps that compare two registers, whose opcode is 0, have room for a code.
    const bool has_code = bit_field(word, 26, 6) == 0;
    return has_code ? bit_field(word, 6, 10) : 0;
}

static void trap(Machine *machine, const Op *op, uint32_t word) {
    const bool is_break = op->primitive == PRIM_BREAK;
    const uint32_t code = fault_trap_code(machine);
    if (code == CODE_DIVIDE_BY_ZERO) {
        process_stop(machine, STOP_FAULT, "division by zero");
    } else if (code == CODE_OVERFLOW) {
        process_stop(machine, STOP_FAULT, "arithmetic overflow: the result does not fit in a word");
    } else {
        process_stop(machine, STOP_FAULT,
                     is_break ? "the program reached '%s'" : "the trap '%s' was taken",
                     disassemble(word, machine->cpu.pc).text);
    }
    if (!is_break) {
        show_inputs(machine, op);
    } else if (code == CODE_DIVIDE_BY_ZERO) {
        show_guard(machine, machine->cpu.pc);
    } else if (code == CODE_OVERFLOW) {
        show_product(machine, machine->cpu.pc);
    }
}

static void float_exception(Machine *machine) {
    static const char *const names[] = {"inexact result",    "underflow",
                                        "overflow",          "division by zero",
                                        "invalid operation", "unimplemented operation"};
    const uint32_t fcsr = machine->cpu.fcsr;
    uint32_t bit = COUNT_OF(names) - 1;
    while (bit && !bit_field(fcsr, FCSR_CAUSE_SHIFT + bit, 1)) {
        bit--;
    }
    process_stop(machine, STOP_FAULT, "floating-point exception: %s", names[bit]);
    process_stop_help(machine, "FCSR = 0x%08x enables the trap", fcsr);
}

static void bad_instruction(Machine *machine, const Op *op, uint32_t word) {
    const InsnText text = disassemble(word, machine->cpu.pc);
    if (op->id == I_COUNT) {
        process_stop(machine, STOP_FAULT, "unknown instruction 0x%08x", word);
        process_stop_help(machine, "is there data among the code? An odd register for a double, "
                                   "or another version of MIPS, also does this");
    } else if (op->primitive == PRIM_ABSENT || op->primitive == PRIM_RDHWR) {
        process_stop(machine, STOP_FAULT, "'%s' needs hardware that is not simulated", text.text);
    } else {
        process_stop(machine, STOP_FAULT, "'%s' is in the delay slot of another branch or jump",
                     text.text);
        process_stop_help(machine, "put a nop between them");
    }
}

void fault_stop(Machine *machine) {
    const uint32_t pc = machine->cpu.pc;
    const Exception exception = machine->exception;
    const Op *op = op_at(machine, pc);
    if (!op) {
        bad_fetch(machine, pc);
        return;
    }
    switch (exception.code) {
    case EXCEPTION_LOAD: bad_access(machine, op, exception.address, false); break;
    case EXCEPTION_STORE: bad_access(machine, op, exception.address, true); break;
    case EXCEPTION_OVERFLOW: overflow(machine, op); break;
    case EXCEPTION_BREAK:
    case EXCEPTION_TRAP: trap(machine, op, word_at(machine, pc)); break;
    case EXCEPTION_FLOAT: float_exception(machine); break;
    default: bad_instruction(machine, op, word_at(machine, pc)); break;
    }
}
