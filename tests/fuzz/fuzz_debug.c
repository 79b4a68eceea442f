// Lines of text, and then an executable. It runs under --check, and each line is both a packet for
// the gdb stub and an expression for the debugger.
#include "sim/debug/expression.h"
#include "sim/debug/gdb.h"
#include "sim/observe/check.h"
#include "sim/os/process.h"
#include "tests/fuzz/fuzz.h"

enum { STEPS = 5000, MEMORY = 16 << 20, STACK = 1 << 20, OUTPUT = 1 << 16 };

static ssize_t discard_output(void *context, int descriptor, const void *bytes, size_t size) {
    (void)context, (void)descriptor, (void)bytes;
    return (ssize_t)size;
}

static void discard_packet(void *context, Bytes bytes) {
    (void)context, (void)bytes;
}

static void try_line(Gdb *gdb, const char *line) {
    Machine *machine = gdb->control.machine;
    uint8_t sum = 0;
    for (const char *at = line; *at; at++) {
        sum += (uint8_t)*at;
    }
    const char *packet = arena_printf(gdb->arena, "$%s#%02x", line, sum);
    gdb_receive(gdb, (Bytes){(const uint8_t *)packet, strlen(packet)});
    const char *error = NULL;
    const Node *node = expression_parse(gdb->arena, machine->debug, line, WANT_VALUE, &error);
    if (node) {
        expression_evaluate(node, machine, &(uint64_t){0});
    }
}

static void debug(Diag *diag, Image *image, const Strings *lines) {
    ProcessOptions options = {.compat = COMPAT_NONE,
                              .sandbox = true,
                              .max_steps = STEPS,
                              .max_output = OUTPUT,
                              .max_memory = MEMORY,
                              .stack_size = STACK};
    vec_add(diag->arena, &options.arguments, "fuzz");
    Console console;
    console_init(&console, diag->arena);
    console.sink = discard_output;
    console.input_descriptor = -1;
    Process process = {0};
    Machine machine = {0};
    Observers observers = {0};
    if (process_start(&process, &machine, image, &options, &console, diag->arena)) {
        observers_add(&observers, &machine, check_observer(&machine, diag->arena));
        Gdb *gdb = gdb_new(&machine, &observers, discard_packet, NULL);
        vec_each (line, lines) {
            try_line(gdb, *line);
        }
    }
    process_end(&process, &machine);
}

void fuzz_one(Diag *diag, Bytes input) {
    const uint8_t *elf = input.size ? memmem(input.data, input.size, ELFMAG, SELFMAG) : NULL;
    if (!elf) {
        return;
    }
    const size_t text_size = (size_t)(elf - input.data);
    const size_t size = input.size - text_size;
    const Object *program =
        object_read(diag, "fuzz", (Bytes){arena_copy(diag->arena, elf, size), size});
    Strings lines = {0};
    strings_split(diag->arena, &lines, arena_copy(diag->arena, input.data, text_size), "\n");
    Image image = {0};
    if (program && load_image(diag, program, &(Strings){0}, &image)) {
        debug(diag, &image, &lines);
    }
}
