// The signals that a program sends itself, as raise, abort and alarm do. Faults are not turned into
// signals: they stop the run, which says more.
#include "sim/os/linux.h"

#include "common/isa.h"
#include "sim/os/clock.h"

// MIPS's numbers.
enum { ABORT = 6, KILL = 9, ALARM = 14, CHILD = 18, WINDOW = 20, URGENT = 21, CONTINUE = 25 };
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

LINUX_CALL(rt_sigpending) {
    const uint64_t pending = machine->process->signals.pending;
    const uint32_t words[4] = {(uint32_t)pending, (uint32_t)(pending >> 32)};
    return linux_put_words(machine, arg[0], words, COUNT_OF(words));
}

static void ring_alarm_if_due(Signals *signals) {
    const uint64_t now = signals->alarm_at ? clock_nanoseconds(CLOCK_MONOTONIC) : 0;
    if (now && now >= signals->alarm_at) {
        signals->pending |= signal_bit(ALARM);
        signals->alarm_at = signals->alarm_interval ? now + signals->alarm_interval : 0;
    }
}

int32_t linux_wait_until(Machine *machine, uint64_t nanoseconds) {
    const Signals *signals = &machine->process->signals;
    const bool woken = signals->alarm_at && signals->alarm_at < nanoseconds &&
                       !(signals->blocked & signal_bit(ALARM)) &&
                       signals->actions[ALARM].handler != IGNORE;
    const uint64_t end = woken ? signals->alarm_at : nanoseconds;
    process_sleep(machine, end - min_u64(end, clock_nanoseconds(CLOCK_MONOTONIC)));
    return woken ? -EINTR : 0;
}

LINUX_CALL(pause) {
    return linux_wait_until(machine, UINT64_MAX);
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
    signals->handlers_entered++;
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
    ring_alarm_if_due(signals);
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

// This pretends that a system call has just ended. As on the hardware, a branch whose slot has not
// run is done again afterwards.
void linux_interrupt(Machine *machine) {
    Cpu *cpu = &machine->cpu;
    Signals *signals = &machine->process->signals;
    ring_alarm_if_due(signals);
    if (machine->stop.kind == STOP_NONE && (signals->pending & ~signals->blocked)) {
        cpu->pc -= cpu->in_slot ? 8 : 4;
        cpu->in_slot = false;
        linux_deliver_signals(machine);
        cpu->pc += 4;
        machine->stop.pc = cpu->pc;
    }
}
