// Any executable is either refused, or runs in a sandbox to the same end under both engines.
#include "sim/backtrace.h"
#include "sim/jit/jit.h"
#include "sim/os/process.h"
#include "tests/fuzz/fuzz.h"

#include <assert.h>

enum { STEPS = 20000, MEMORY = 16 << 20, STACK = 1 << 20, OUTPUT = 1 << 16 };

static ssize_t discard(void *context, int descriptor, const void *bytes, size_t size) {
    (void)context, (void)descriptor, (void)bytes;
    return (ssize_t)size;
}

typedef struct {
    uint32_t regs[REG_COUNT];
    uint32_t pc, fcsr, stop;
    uint32_t steps;
} Ending;

static Flow (*real_system_call)(Machine *);
static bool repeatable;

// SPIM's own calls give the same results every time. Among the others are clocks and dice.
static Flow watch_system_call(Machine *machine) {
    enum { LAST_OF_SPIM = 17 };
    repeatable &= machine->cpu.regs[REG_V0] <= LAST_OF_SPIM;
    return real_system_call(machine);
}

static Ending run_to_end(Machine *machine, bool translate) {
    real_system_call = machine->outside.system_call;
    machine->outside.system_call = watch_system_call;
    Jit *jit = jit_new(machine, true);
    machine_run(machine, translate ? jit_engine(jit) : interpreter_engine(), NO_LIMIT);
    jit_free(jit);
    process_settle(machine);
    assert(machine->stop.kind != STOP_NONE && machine->steps <= STEPS);
    backtrace_report_stop(machine);

    Ending ending = {.pc = machine->stop.pc,
                     .fcsr = fpu_read_fcsr(machine),
                     .stop = machine->stop.kind,
                     .steps = (uint32_t)machine->steps};
    memcpy(ending.regs, machine->cpu.regs, sizeof ending.regs);
    return ending;
}

static Ending run(Diag *diag, Image *image, bool translate) {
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
    console.input_descriptor = -1;
    Process process = {0};
    Machine machine = {0};
    const Ending ending = process_start(&process, &machine, image, &options, &console, diag->arena)
                              ? run_to_end(&machine, translate)
                              : (Ending){0};
    process_end(&process, &machine);
    return ending;
}

void fuzz_one(Diag *diag, Bytes input) {
    const Object *program = object_read(diag, "fuzz", input);
    Image image = {0};
    if (program && load_image(diag, program, &(Strings){0}, &image)) {
        repeatable = image_is_classroom(&image); // any other finds random bytes on its stack
        const Ending interpreted = run(diag, &image, false);
        const Ending translated = run(diag, &image, true);
        assert(!repeatable || memcmp(&interpreted, &translated, sizeof translated) == 0);
    }
}
