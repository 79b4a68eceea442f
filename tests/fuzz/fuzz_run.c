// Any executable is either refused, or runs in a sandbox until it stops.
#include "sim/backtrace.h"
#include "sim/os/process.h"
#include "sim/run.h"
#include "tests/fuzz/fuzz.h"

#include <assert.h>

enum { STEPS = 20000, MEMORY = 16 << 20, STACK = 1 << 20, OUTPUT = 1 << 16 };

static ssize_t discard(void *context, int descriptor, const void *bytes, size_t size) {
    (void)context, (void)descriptor, (void)bytes;
    return (ssize_t)size;
}

static void run(Diag *diag, Image *image, Engine engine) {
    ProcessOptions options = {.compat = COMPAT_NONE,
                              .sandbox = true,
                              .max_steps = STEPS,
                              .max_output = OUTPUT,
                              .max_memory = MEMORY,
                              .stack_size = STACK};
    vec_add(diag->arena, &options.arguments, "fuzz");
    Console console = {.sink = discard, .input_descriptor = -1};
    console_init(&console, diag->arena);
    Process process = {0};
    Machine machine = {0};
    if (process_start(&process, &machine, image, &options, &console, diag->arena)) {
        machine_run(&machine, engine, NO_LIMIT);
        process_settle(&machine);
        assert(machine.stop.kind != STOP_NONE && machine.steps <= STEPS);
        backtrace_report_stop(&machine);
    }
    process_end(&process, &machine);
}

void fuzz_one(Diag *diag, Bytes input) {
    const Object *program = object_read(diag, "fuzz", input);
    Image image = {0};
    if (program && load_image(diag, program, &(Strings){0}, &image)) {
        run(diag, &image, interpreter_engine());
    }
}
