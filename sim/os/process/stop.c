#include "sim/os/process/stop.h"

#include "sim/os/process/process.h"

#include <inttypes.h>

Flow process_stop(Machine *machine, StopKind kind, const char *format, ...) {
    if (machine->stop.kind == STOP_NONE) {
        Arena *arena = process_of(machine)->diag->arena;
        machine->stop = (Stop){kind, machine->cpu.pc, .words = arena_new(arena, StopWords)};
        va_list arguments;
        va_start(arguments, format);
        machine->stop.words->message = arena_vprintf(arena, format, arguments);
        va_end(arguments);
    }
    return FLOW_TRAP;
}

void process_stop_help(Machine *machine, const char *format, ...) {
    if (machine->stop.words) {
        Arena *arena = process_of(machine)->diag->arena;
        va_list arguments;
        va_start(arguments, format);
        vec_add(arena, &machine->stop.words->help, arena_vprintf(arena, format, arguments));
        va_end(arguments);
    }
}

void process_stop_for_steps(Machine *machine) {
    process_stop(machine, STOP_LIMIT, "the limit of %" PRIu64 " step%s was reached (--max-steps)",
                 machine->max_steps, plural(machine->max_steps));
}

Stop stop_for_signal(HostSignal signal) {
    return (Stop){signal == SIGNAL_ALARM ? STOP_LIMIT : STOP_SIGNAL, .code = signal};
}

const char *signal_in_words(HostSignal signal) {
    switch (signal) {
    case SIGNAL_ALARM: return "the time limit was reached (--timeout)";
    case SIGNAL_CTRL_C: return "interrupted by Ctrl-C";
    default: return host_signal_name(signal);
    }
}

void process_stop_for_signal(Machine *machine, uint32_t signal) {
    process_stop(machine, stop_for_signal(signal).kind, "%s", signal_in_words(signal));
    machine->stop.code = signal;
}

void process_lose_output(Machine *machine, const char *what, int cause) {
    if (machine->stop.kind == STOP_EXIT) {
        machine->stop = (Stop){0};
    }
    if (!machine_notice_signal(machine)) {
        process_stop(machine, STOP_ERROR, "cannot write %s: %s", what, strerror(cause));
    }
}

int32_t stop_status(const Stop *stop) {
    switch (stop->kind) {
    case STOP_EXIT: return (int32_t)stop->code;
    case STOP_CHECK: return STATUS_CHECK;
    case STOP_FAULT: return STATUS_FAULT;
    case STOP_LIMIT: return STATUS_LIMIT;
    case STOP_ERROR: return STATUS_ERROR;
    case STOP_SIGNAL: return STATUS_SIGNAL_BASE + (int32_t)stop->code;
    default: return 0;
    }
}

const char *stop_message(const Stop *stop) {
    if (stop->words) {
        return stop->words->message;
    }
    return stop->kind == STOP_EXIT ? "" : NULL;
}
