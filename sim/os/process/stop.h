// Why a run stopped, in words and as an exit status.
#pragma once

#include "common/host/signals.h"
#include "sim/cpu/machine.h"

enum { STATUS_CHECK = 122, STATUS_FAULT, STATUS_LIMIT, STATUS_ERROR, STATUS_SIGNAL_BASE = 128 };

typedef struct StopWords {
    const char *message;
    Strings help; // further lines: details and cures
} StopWords;

// Ends the run, blaming the instruction at pc. An earlier stop stands. Returns FLOW_TRAP.
Flow process_stop(Machine *machine, StopKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
void process_stop_help(Machine *machine, const char *format, ...) PRINTF_LIKE(2, 3);

// For Outside.
void process_stop_for_steps(Machine *machine);
void process_stop_for_signal(Machine *machine, uint32_t signal);

// A write has failed with this errno, which makes even a finished run a failure.
void process_lose_output(Machine *machine, const char *what, int cause);

int32_t stop_status(const Stop *stop);
// Empty for an exit, and null for any other stop that has no words.
const char *stop_message(const Stop *stop);

// How a signal from the host ends a run. Its message comes from the second function.
Stop stop_for_signal(HostSignal signal);
const char *signal_in_words(HostSignal signal);
