#include "tests/fuzz/sandbox.h"
#include "sim/os/process/backtrace.h"
#include "sim/os/start.h"

#include <assert.h>

enum { STEPS = 20000, MEMORY = 16 << 20, STACK = 1 << 20, OUTPUT = 1 << 16 };

static void discard(void *context, int32_t stream, Bytes bytes) {
    (void)context, (void)stream, (void)bytes;
}

void sandbox_run(Diag *diag, Image *image, void (*drive)(Machine *, void *), void *context) {
    ProcessOptions options = {.compat = COMPAT_NONE,
                              .sandbox = true,
                              .max_steps = STEPS,
                              .max_output = OUTPUT,
                              .max_memory = MEMORY,
                              .stack_size = STACK};
    vec_add(diag->arena, &options.arguments, "fuzz");
    Console console;
    console_init(&console, diag->arena);
    console.sink = discard;
    console.never_blocks = true;
    console_feed(&console, (Bytes){0}, true);
    Process process = {0};
    Machine machine = {0};
    if (process_start(&process, &machine, image, &options, &console, diag->arena)) {
        drive(&machine, context);
        process_settle(&machine);
        assert(machine.stop.kind != STOP_NONE);
        backtrace_report_stop(&machine);
    }
    process_end(&process, &machine);
}
