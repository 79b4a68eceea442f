#include "sim/machine.h"

#include "sim/cp0.h"

void machine_init(Machine *machine, Diag *diag, Arena *arena, bool big_endian, bool low) {
    *machine = (Machine){
        .cpu = {.ll_address = 1, .cp0 = {.status = CP0_FIRST_STATUS, .timer_step = NO_LIMIT}},
        .delay_slots = true,
        .max_steps = NO_LIMIT,
        .diag = diag};
    memory_init(&machine->memory, arena, big_endian, low);
    call_stack_init(&machine->calls, arena);
}

void machine_free(Machine *machine) {
    memory_free(&machine->memory);
    call_stack_free(&machine->calls);
}

Flow machine_stop(Machine *machine, StopKind kind, const char *format, ...) {
    static const int32_t statuses[STOP_PAUSE + 1] = {[STOP_CHECK] = STATUS_CHECK,
                                                     [STOP_FAULT] = STATUS_FAULT,
                                                     [STOP_LIMIT] = STATUS_LIMIT,
                                                     [STOP_ERROR] = STATUS_ERROR,
                                                     [STOP_SIGNAL] =
                                                         STATUS_SIGNAL_BASE + SIGNAL_CTRL_C};
    if (machine->stop.kind == STOP_NONE) {
        va_list arguments;
        va_start(arguments, format);
        machine->stop = (Stop){.kind = kind,
                               .status = statuses[kind],
                               .pc = machine->cpu.pc,
                               .message = arena_vprintf(machine->diag->arena, format, arguments)};
        va_end(arguments);
    }
    return FLOW_TRAP;
}

void machine_stop_help(Machine *machine, const char *format, ...) {
    Arena *arena = machine->diag->arena;
    va_list arguments;
    va_start(arguments, format);
    vec_add(arena, &machine->stop.help, arena_vprintf(arena, format, arguments));
    va_end(arguments);
}

Flow machine_exit(Machine *machine, uint32_t status) {
    if (machine->stop.kind == STOP_NONE) {
        machine->stop = (Stop){
            .kind = STOP_EXIT, .status = (uint8_t)status, .pc = machine->cpu.pc, .message = ""};
    }
    return FLOW_YIELD;
}

Stop stop_for_signal(int number) {
    if (number == SIGNAL_ALARM) {
        return (Stop){STOP_LIMIT, STATUS_LIMIT,
                      .message = "the time limit was reached (--timeout)"};
    }
    return (Stop){STOP_SIGNAL, STATUS_SIGNAL_BASE + number,
                  .message = number == SIGNAL_CTRL_C ? "interrupted by Ctrl-C" : strsignal(number)};
}

bool machine_notice_signal(Machine *machine) {
    const int number = machine->signal;
    if (number && machine->stop.kind == STOP_NONE) {
        machine->signal = 0;
        machine->stop = stop_for_signal(number);
        machine->stop.pc = machine->cpu.pc;
    }
    return machine->stop.kind != STOP_NONE;
}

void machine_lose_output(Machine *machine, const char *what, int cause) {
    if (machine->stop.kind == STOP_EXIT) {
        machine->stop = (Stop){0};
    }
    if (!machine_notice_signal(machine)) {
        machine_stop(machine, STOP_ERROR, "cannot write %s: %s", what, strerror(cause));
    }
}

Op *op_decode_at(Machine *machine, uint32_t address) {
    Memory *memory = &machine->memory;
    uint32_t word = 0;
    if (address % 4 != 0 || (address && address == machine->text_end) ||
        !memory_allows(memory, address, 1, PAGE_EXECUTE)) {
        return NULL;
    }
    Op *op = memory_op_slot(memory, address);
    memory_peek_word(memory, address, &word);
    *op = op_decode(word, address, machine->classroom);
    return op;
}

static bool is_device(const Machine *machine, uint32_t address, uint32_t size) {
    return memory_is_device(&machine->memory, address) && size <= 4;
}

Flow machine_load(Machine *machine, uint32_t address, uint32_t size, uint64_t *value) {
    Memory *memory = &machine->memory;
    const bool aligned = address % access_alignment(size) == 0;
    uint8_t bytes[8] = {0};
    if (aligned && is_device(machine, address, size)) {
        // A device's byte is the low one in either byte order, as programs expect.
        const uint32_t word = machine->outside.device_load(machine, address & ~3U);
        *value = bit_field(word, memory->big_endian ? 0 : address % 4 * 8, size * 8);
        return FLOW_NEXT;
    }
    if (!aligned || !memory_allows(memory, address, size, PAGE_READ)) {
        return machine_raise(machine, EXCEPTION_LOAD, address);
    }
    memory_remember(memory, address, PAGE_READ);
    memory_peek(memory, address, bytes, size);
    *value = read_sized(bytes, access_alignment(size), memory->big_endian);
    if (size == 8) {
        const uint64_t second = read_u32(bytes + 4, memory->big_endian);
        *value = memory->big_endian ? *value << 32 | second : second << 32 | *value;
    }
    return FLOW_NEXT;
}

Flow machine_store(Machine *machine, uint32_t address, uint32_t size, uint64_t value) {
    Memory *memory = &machine->memory;
    const bool aligned = address % access_alignment(size) == 0;
    uint8_t bytes[8];
    if (aligned && is_device(machine, address, size)) {
        machine->outside.device_store(machine, address & ~3U, (uint32_t)value & low_mask(size * 8));
        return FLOW_YIELD;
    }
    if (!aligned || !memory_allows(memory, address, size, PAGE_WRITE)) {
        return machine_raise(machine, EXCEPTION_STORE, address);
    }
    memory_remember(memory, address, PAGE_WRITE);
    write_sized(bytes, value, size, memory->big_endian);
    memory_poke(memory, address, bytes, size);
    return FLOW_YIELD;
}
