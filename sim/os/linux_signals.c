// The signals that a program sends itself, as raise and abort do. Faults are not turned into
// signals: they stop the run, which says more.
#include "sim/os/linux.h"

#include "common/isa.h"

// MIPS's numbers.
enum { ABORT = 6, KILL = 9, CHILD = 18, WINDOW = 20, URGENT = 21, CONTINUE = 25 };
enum { DEFAULT_ACTION, IGNORE };
#define NO_DEFER UINT32_C(0x40000000)
#define RESET_HANDLER UINT32_C(0x80000000)

// A handler returns to this page, which calls sigreturn.
#define RETURN_PAGE (LONG_ARGUMENTS_BASE - PAGE_BYTES)
enum { SIGRETURN = 4119 };

// What lies on the stack while a handler runs, in words. It starts with room for four arguments.
enum {
    SAVED_REGISTERS = 4,
    SAVED_PC = SAVED_REGISTERS + REG_COUNT,
    SAVED_MASK,
    SIGNAL_INFO = SAVED_MASK + 2,
    FRAME_WORDS = SIGNAL_INFO + 32,
};

static uint64_t signal_bit(uint32_t number) {
    return UINT64_C(1) << (number - 1);
}

// A set is an array of words, whatever the byte order.
static uint64_t join_set(const uint32_t words[2]) {
    return ((uint64_t)words[1] << 32 | words[0]) & ~signal_bit(KILL);
}

LINUX_CALL(rt_sigaction) {
    if (arg[0] == 0 || arg[0] > SIGNAL_COUNT || (arg[0] == KILL && arg[1])) {
        return -EINVAL;
    }
    SignalAction *action = &machine->process->signals.actions[arg[0]];
    const uint32_t old[6] = {action->flags, action->handler, (uint32_t)action->mask,
                             (uint32_t)(action->mask >> 32)};
    uint32_t words[4];
    if (arg[1]) {
        if (linux_get_words(machine, arg[1], words, COUNT_OF(words))) {
            return -EFAULT;
        }
        *action = (SignalAction){words[0], words[1], join_set(words + 2)};
    }
    return arg[2] ? linux_put_words(machine, arg[2], old, COUNT_OF(old)) : 0;
}

LINUX_CALL(rt_sigprocmask) {
    enum { BLOCK = 1, UNBLOCK, SET };
    uint64_t *blocked = &machine->process->signals.blocked;
    const uint32_t old[4] = {(uint32_t)*blocked, (uint32_t)(*blocked >> 32)};
    uint32_t words[2];
    if (arg[1]) {
        if (arg[0] < BLOCK || arg[0] > SET) {
            return -EINVAL;
        }
        if (linux_get_words(machine, arg[1], words, COUNT_OF(words))) {
            return -EFAULT;
        }
        const uint64_t set = join_set(words);
        *blocked = arg[0] == BLOCK ? *blocked | set : arg[0] == UNBLOCK ? *blocked & ~set : set;
    }
    return arg[2] ? linux_put_words(machine, arg[2], old, COUNT_OF(old)) : 0;
}

LINUX_CALL(kill) {
    if (arg[0] != GUEST_ID && arg[0] != 0) {
        return -ESRCH;
    }
    if (arg[1] > SIGNAL_COUNT) {
        return -EINVAL;
    }
    machine->process->signals.pending |= arg[1] ? signal_bit(arg[1]) : 0;
    return 0;
}

LINUX_CALL(tkill) {
    return linux_kill(machine, arg);
}

LINUX_CALL(tgkill) {
    return linux_kill(machine, arg + 1);
}

static bool map_return_page(Memory *memory) {
    uint8_t code[8];
    write_u32(code, insn_encode(&(Insn){I_ADDIU, {REG_V0, REG_ZERO, SIGRETURN}}),
              memory->big_endian);
    write_u32(code + 4, insn_encode(&(Insn){.id = I_SYSCALL}), memory->big_endian);
    return memory_allows(memory, RETURN_PAGE, 1, PAGE_MAPPED) ||
           (memory_map(memory, RETURN_PAGE, sizeof code, PAGE_EXECUTE) &&
            memory_poke(memory, RETURN_PAGE, code, sizeof code));
}

// The pc is set 4 short, because the syscall instruction has yet to complete.
static Flow call_handler(Machine *machine, uint32_t number) {
    Cpu *cpu = &machine->cpu;
    Signals *signals = &machine->process->signals;
    SignalAction *action = &signals->actions[number];
    const uint32_t sp = (cpu->regs[REG_SP] - 4 * FRAME_WORDS) & ~7U;
    uint32_t frame[FRAME_WORDS] = {[SAVED_PC] = cpu->pc,
                                   [SAVED_MASK] = (uint32_t)signals->blocked,
                                   [SAVED_MASK + 1] = (uint32_t)(signals->blocked >> 32),
                                   [SIGNAL_INFO] = number};
    memcpy(frame + SAVED_REGISTERS, cpu->regs, sizeof(uint32_t) * REG_COUNT);
    if (linux_put_words(machine, sp, frame, FRAME_WORDS) || !map_return_page(&machine->memory)) {
        return machine_stop(machine, STOP_FAULT, "the stack has no room to handle signal %u",
                            number);
    }
    cpu->regs[REG_SP] = sp;
    cpu->regs[REG_A0] = number;
    cpu->regs[REG_A1] = sp + 4 * SIGNAL_INFO;
    cpu->regs[REG_A2] = 0;
    cpu->regs[REG_T9] = action->handler;
    cpu->regs[REG_RA] = RETURN_PAGE;
    cpu->pc = action->handler - 4;
    signals->blocked |= action->mask | (action->flags & NO_DEFER ? 0 : signal_bit(number));
    action->handler = action->flags & RESET_HANDLER ? DEFAULT_ACTION : action->handler;
    return FLOW_YIELD;
}

LINUX_CALL(sigreturn) {
    Cpu *cpu = &machine->cpu;
    uint32_t frame[FRAME_WORDS];
    if (linux_get_words(machine, cpu->regs[REG_SP], frame, FRAME_WORDS)) {
        return -EFAULT;
    }
    for (uint32_t reg = REG_AT; reg < REG_COUNT; reg++) {
        cpu->regs[reg] = frame[SAVED_REGISTERS + reg] & (reg < REG_FCC0 ? UINT32_MAX : 1);
    }
    cpu->pc = frame[SAVED_PC];
    machine->process->signals.blocked = join_set(frame + SAVED_MASK);
    linux_deliver_signals(machine);
    return REGISTERS_ARE_SET;
}

Flow linux_deliver_signals(Machine *machine) {
    Signals *signals = &machine->process->signals;
    while ((signals->pending & ~signals->blocked) && !machine->cpu.in_slot) {
        const uint32_t number = (uint32_t)__builtin_ctzll(signals->pending & ~signals->blocked) + 1;
        const uint32_t handler = signals->actions[number].handler;
        const bool harmless =
            number == CHILD || number == WINDOW || number == URGENT || number == CONTINUE;
        signals->pending &= ~signal_bit(number);
        if (handler > IGNORE) {
            return call_handler(machine, number);
        }
        if (handler == DEFAULT_ACTION && !harmless) {
            return machine_stop(machine, STOP_FAULT, "the program %s signal %u",
                                number == ABORT ? "called abort, which sends" : "sent itself",
                                number);
        }
    }
    return FLOW_NEXT;
}
