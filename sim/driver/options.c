#include "sim/driver/options.h"

#include "common/output.h"

#include <errno.h>
#include <unistd.h>

enum {
    BEFORE_FIRST_OPTION = OPTION_FIRST_FREE - 1,
#define ROW(kind, field, ...) OPTION_##field,
#include "sim/driver/options.def"
};

#define FLAG_TAKES TAKES_NOTHING
#define NUMBER_TAKES TAKES_VALUE
#define LIMIT_TAKES TAKES_VALUE
#define TEXT_TAKES TAKES_VALUE
#define LIST_TAKES TAKES_VALUE
#define OUTPUT_TAKES TAKES_VALUE
#define STREAM_TAKES TAKES_OPTIONAL_VALUE

static const Option table[] = {
#define ROW(kind, field, name, synopsis, help) {OPTION_##field, name, kind##_TAKES, synopsis, help},
#include "sim/driver/options.def"
};

typedef enum { IS_FLAG, IS_NUMBER, IS_LIMIT, IS_TEXT, IS_LIST, IS_OUTPUT, IS_STREAM } OptionKind;

// In the same order as `table`.
static const struct {
    OptionKind kind;
    size_t offset;
} fields[] = {
#define ROW(kind, field, ...) {IS_##kind, offsetof(Options, field)},
#include "sim/driver/options.def"
};

static const Command command = {
    .usage = "Usage: mrun [options] PROGRAM [--] [ARG...]\n"
             "       mrun [options] FILE.s|FILE.o... [-- ARG...]\n"
             "Loads and runs a MIPS32 program, first assembling and linking it if need be.\n"
             "The exit status is the program's own, or 122 (--check found a bug), 123 (a fault),\n"
             "124 (a limit was reached) or 125 (it never started).\n",
    .examples = "  mrun hello.s\n"
                "  mrun main.s list.s -- first second\n"
                "  mrun --sandbox --max-steps 1000000 --report result.json program < input\n",
    .options = table,
    .option_count = COUNT_OF(table),
};

typedef struct {
    Diag *diag;
    Options *options;
    bool found_program; // whatever follows belongs to it
    bool has_output_limit;
} Parser;

bool has_linkable_name(const char *path) {
    return same_text(path, "-") || file_has_assembly_name(path) || ends_with(path, ".o") ||
           ends_with(path, ".a");
}

// Text has no zero bytes, and an ELF header always has some.
static bool holds_text(const char *path) {
    uint8_t buffer[256];
    const Bytes opening = file_peek(path, buffer, sizeof buffer);
    return opening.size && !memchr(opening.data, 0, opening.size) && !object_has_magic(opening);
}

static bool add_input(Parser *parser, const char *path) {
    Options *options = parser->options;
    const bool linkable =
        has_linkable_name(path) || holds_text(path) || (options->builds && file_is_regular(path));
    if (!linkable && options->builds) {
        diag_error(parser->diag, "there is no source, object or library named '%s'", path);
        diag_help(parser->diag, "the program's arguments go after --, as in: mrun %s -- %s",
                  options->inputs.items[0], path);
        return false;
    }
    vec_add(parser->diag->arena, &options->inputs, path);
    options->builds = linkable;
    // After a mistake this may be only an unknown option's value, with --report still to come.
    parser->found_program = !linkable && parser->diag->state.errors == 0;
    return true;
}

static bool handle(void *context, int32_t id, const char *value) {
    Parser *parser = context;
    Arena *arena = parser->diag->arena;
    if (id == OPTION_OPERAND) {
        return add_input(parser, value);
    }
    const size_t row = (size_t)id - OPTION_FIRST_FREE;
    void *field = (char *)parser->options + fields[row].offset;
    switch (fields[row].kind) {
    case IS_FLAG: *(bool *)field = true; break;
    case IS_LIST: vec_add(arena, (Strings *)field, value); break;
    case IS_LIMIT:
        parser->has_output_limit |= id == OPTION_max_output;
        *(uint64_t *)field = NO_LIMIT;
        return same_text(value, "none") ||
               cli_number(parser->diag, arena_printf(arena, "--%s", table[row].name), value,
                          UINT64_MAX, field);
    case IS_NUMBER:
        return cli_number(parser->diag, arena_printf(arena, "--%s", table[row].name), value,
                          UINT64_MAX, field);
    default: *(const char **)field = value ? value : ""; break;
    }
    return true;
}

typedef struct {
    const char **path;
    OutputKind kind;
} OutputOption;

enum { OUTPUT_OPTIONS = 6 };

static void list_outputs(Options *options, OutputOption outputs[OUTPUT_OPTIONS]) {
    const OutputOption all[OUTPUT_OPTIONS] = {
        {&options->explain, OUTPUT_LOAD_STORY}, {&options->trace, OUTPUT_TRACE},
        {&options->profile, OUTPUT_PROFILE},    {&options->pipeline, OUTPUT_DIAGRAM},
        {&options->screenshot, OUTPUT_PICTURE}, {&options->report, OUTPUT_REPORT},
    };
    memcpy(outputs, all, sizeof all);
}

bool options_spare(Diag *diag, Options *options, const Strings *inputs) {
    OutputOption wanted[OUTPUT_OPTIONS];
    Outputs safe = {0};
    bool spared = true;
    list_outputs(options, wanted);
    options->process.outputs.count = 0;
    for (const OutputOption *option = wanted; option < wanted + OUTPUT_OPTIONS; option++) {
        const char *path = *option->path;
        if (!path || !*path) {
            continue;
        }
        vec_add(diag->arena, &safe, (Output){path, option->kind});
        if (!outputs_are_safe(diag, &safe, inputs)) {
            safe.count--;
            *option->path = NULL;
            spared = false;
        } else if (!output_is_stream(path)) {
            vec_add(diag->arena, &options->process.outputs, path);
        }
    }
    return spared;
}

static void read_timeout(Diag *diag, Options *options) {
    enum { LONGEST = 1000 * 1000 * 1000 };
    char *end = NULL;
    const double seconds = strtod(options->timeout, &end);
    if (*end || !(seconds > 0 && seconds <= LONGEST)) {
        diag_error(diag, "--timeout needs a positive number of seconds, such as 2 or 0.5, not '%s'",
                   options->timeout);
        return;
    }
    options->timeout_microseconds = max_u64((uint64_t)(seconds * 1e6), 1);
}

static void check_values(Diag *diag, Options *options) {
    uint32_t chosen = 0;
    if (options->compat) {
        cli_compat(diag, options->compat, &options->process.compat);
    }
    if (options->engine_name &&
        cli_choice(diag, "--engine", options->engine_name, "auto|interp|jit", &chosen)) {
        options->engine = chosen;
    }
    if (options->timeout) {
        read_timeout(diag, options);
    }
    if (options->stack_size == 0 || options->stack_size > MAX_STACK_SIZE) {
        diag_error(diag, "--stack needs a size from 1 to 1G");
    }
    if (options->big_endian && options->little_endian) {
        diag_error(diag, "-EB and -EL contradict each other");
    }
    vec_each (folder, &options->allowed_folders) {
        FileStatus status;
        const int failure = -host_status(*folder, true, &status);
        const int cause = failure || status.type == FILE_FOLDER ? failure : ENOTDIR;
        if (cause) {
            diag_error(diag, "--allow-dir %s: %s", *folder, strerror(cause));
        }
    }
}

// A person at a debugger's prompt is in no hurry.
static void add_sandbox_limits(const Parser *parser) {
    enum { SANDBOX_OUTPUT = 16 << 20 };
    Options *options = parser->options;
    if (options->sandbox && !parser->has_output_limit) {
        options->max_output = SANDBOX_OUTPUT;
    }
    if (options->sandbox && !options->timeout && !options->debug && !options->gdb) {
        options->timeout = "60";
    }
    if (options->timeout && same_text(options->timeout, "none")) {
        options->timeout = NULL;
    }
}

static void describe_process(Arena *arena, Options *options, char **arguments) {
    ProcessOptions *process = &options->process;
    process->sandbox = options->sandbox;
    process->writable_code = options->writable_code;
    process->allowed_folders = options->allowed_folders;
    process->max_steps = options->max_steps;
    process->max_output = options->max_output;
    process->max_memory = options->max_memory;
    process->stack_size = options->stack_size;
    vec_add(arena, &process->arguments, options->inputs.items[0]);
    for (; *arguments; arguments++) {
        vec_add(arena, &process->arguments, *arguments);
    }
    for (char **variable = environ; *variable; variable++) {
        vec_add(arena, &process->environment, *variable);
    }
}

CliResult options_parse(Diag *diag, int argc, char **argv, Options *options) {
    const ProcessOptions defaults = PROCESS_DEFAULTS;
    *options = (Options){.max_steps = defaults.max_steps,
                         .max_output = defaults.max_output,
                         .max_memory = defaults.max_memory,
                         .stack_size = defaults.stack_size,
                         .process = defaults};
    Parser parser = {diag, options};
    int rest = 0;
    if (cli_parse(diag, &command, argc, argv, handle, &parser, &parser.found_program, &rest) ==
        CLI_ANSWERED) {
        return CLI_ANSWERED;
    }
    if (options->inputs.count == 0 && rest < argc) {
        add_input(&parser, argv[rest++]);
    }
    rest += parser.found_program && rest < argc && same_text(argv[rest], "--");
    add_sandbox_limits(&parser);
    if (options->inputs.count) {
        describe_process(diag->arena, options, argv + rest);
    } else if (diag->state.errors == 0) {
        diag_error(diag, "there is no program to run");
        diag_help(diag, "name an executable or a source, as in: mrun hello.s");
    }
    check_values(diag, options);
    options_spare(diag, options, &options->inputs);
    return diag->state.errors ? CLI_FAILED : CLI_RUN;
}
