// The operating system's side of a run: it sets a Machine up from an Image, and keeps what system
// calls need to remember.
#pragma once

#include "loader/stack.h"
#include "sim/os/console.h"

typedef enum { COMPAT_SPIM, COMPAT_MARS, COMPAT_NONE } Compat;
#define COMPAT_CHOICES "spim|mars"

#define DEFAULT_MAX_MEMORY (UINT64_C(1) << 30)
enum { DEFAULT_STACK_SIZE = 64 << 20, MAX_STACK_SIZE = 1 << 30 };

typedef struct {
    Compat compat;
    Strings arguments; // the program's name comes first
    Strings environment;
    bool sandbox;
    Strings allowed_folders;
    uint64_t max_steps, max_output, max_memory, stack_size;
} ProcessOptions;

#define PROCESS_DEFAULTS                                                                           \
    ((ProcessOptions){.compat = COMPAT_NONE,                                                       \
                      .max_steps = NO_LIMIT,                                                       \
                      .max_output = NO_LIMIT,                                                      \
                      .max_memory = DEFAULT_MAX_MEMORY,                                            \
                      .stack_size = DEFAULT_STACK_SIZE})

enum { MAX_DESCRIPTORS = 256, SIGNAL_COUNT = 64 };

typedef struct {
    bool is_open;
    bool is_console;
    int host;
    char *path; // from malloc, if it is a folder
} Descriptor;

typedef struct {
    uint32_t flags, handler;
    uint64_t mask;
} SignalAction;

typedef struct {
    SignalAction actions[SIGNAL_COUNT + 1];
    uint64_t blocked, pending; // signal n is bit n - 1
    uint32_t handlers_entered;
    uint64_t alarm_at, alarm_interval; // nanoseconds on the monotonic clock; 0 for none
} Signals;

typedef struct {
    bool keyboard_interrupts, display_interrupts;
    bool key_announced, display_announced; // its interrupt has been raised
    uint32_t key;
    uint32_t ticks_since_key;
} Devices;

struct Process {
    const ProcessOptions *options;
    Console *console;
    Arena *arena;
    FirstStack stack;

    uint32_t heap_start, heap_end;
    uint64_t segment_bytes, mapped_bytes; // these and the heap count toward max_memory
    uint32_t mapping_hint;                // mmap looks below here first
    bool memory_was_refused;

    uint64_t output_bytes;
    Descriptor descriptors[MAX_DESCRIPTORS];
    Access access;
    bool has_access; // it is worked out on first use
    char *folder;    // from malloc, after a chdir
    Map notes;       // those already given
    Map generators;  // of random numbers
    Signals signals;
    Devices devices;
};

// Makes `machine` ready to run the image, with memory from `arena`. Returns false if it reported an
// error. Either way, process_end frees both.
bool process_start(Process *process, Machine *machine, Image *image, const ProcessOptions *options,
                   Console *console, Arena *arena);
void process_end(Process *process, Machine *machine);

// Call when the machine has stopped: flushes the output, and blames the memory limit for a crash
// that followed a refused allocation.
void process_settle(Machine *machine);

// Tells the user something on standard error, once, at the current source line.
void process_note(Machine *machine, const char *message, const char *cure);

// Counts bytes that the program wants to write, and says how many of them it may.
uint32_t process_claim_output(Process *process, uint32_t size);
Flow process_stop_for_output(Machine *machine);

// Writes to standard output. Returns FLOW_TRAP if the machine was stopped.
Flow process_print(Machine *machine, const void *bytes, uint32_t size);
Flow process_sleep(Machine *machine, uint64_t nanoseconds);
