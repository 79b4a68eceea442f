#include "common/cli.h"

#include "common/file.h"
#include "common/suggest.h"
#include "common/version.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

// What getopt returns for a long option: FIRST_LONG plus its row.
enum { HELP = 0x100, VERSION, FIRST_LONG };

static CliResult answer(Diag *diag, const Buffer *text) {
    return file_save(diag, "-", buffer_bytes(text)) ? CLI_ANSWERED : CLI_FAILED;
}

static CliResult show_help(Diag *diag, const Command *command) {
    Buffer text = {0};
    buffer_printf(diag->arena, &text, "%s\nOptions:\n", command->usage);
    for (size_t i = 0; i < command->option_count; i++) {
        const Option *option = &command->options[i];
        if (option->synopsis) {
            buffer_printf(diag->arena, &text, "  %-28s  %s\n", option->synopsis, option->help);
        }
    }
    buffer_printf(diag->arena, &text, "  %-28s  %s\n\nExamples:\n%s", "--help, --version",
                  "Show this help, or the version", command->examples);
    return answer(diag, &text);
}

static CliResult show_version(Diag *diag) {
    Buffer text = {0};
    buffer_printf(diag->arena, &text, "%s (" PRODUCT_NAME ") " PRODUCT_VERSION "\n", diag->tool);
    return answer(diag, &text);
}

static CliResult report_unknown(Diag *diag, const Command *command, const char *argument) {
    const char *name = argument + strspn(argument, "-");
    Suggestion nearest = suggest_for(arena_copy(diag->arena, name, strcspn(name, "=")));
    for (size_t i = 0; i < command->option_count; i++) {
        if (command->options[i].synopsis && command->options[i].name[1]) {
            suggest_consider(&nearest, command->options[i].name);
        }
    }
    diag_error(diag, "the option %s is not supported", argument);
    if (nearest.best) {
        diag_help(diag, "did you mean --%s?", nearest.best);
    }
    diag_help(diag, "'%s --help' lists the options", diag->tool);
    return CLI_FAILED;
}

// Builds getopt's two tables from ours.
static const char *describe_options(Arena *arena, const Command *command,
                                    struct option *long_options) {
    Buffer letters = {0};
    buffer_printf(arena, &letters, "-:");
    *long_options++ = (struct option){"help", no_argument, NULL, HELP};
    *long_options++ = (struct option){"version", no_argument, NULL, VERSION};
    for (size_t i = 0; i < command->option_count; i++) {
        const Option *option = &command->options[i];
        if (option->name[1]) {
            *long_options++ =
                (struct option){option->name, (int)option->value, NULL, FIRST_LONG + (int)i};
        } else {
            buffer_printf(arena, &letters, "%s%.*s", option->name, (int)option->value, "::");
        }
    }
    return buffer_text(arena, &letters);
}

static const Option *option_for(const Command *command, int found) {
    for (size_t i = 0; i < command->option_count; i++) {
        const Option *option = &command->options[i];
        if (found == (option->name[1] ? FIRST_LONG + (int)i : option->name[0])) {
            return option;
        }
    }
    return NULL;
}

// getopt would take -w, which means something else to GNU's tools, for -whole-archive.
static bool is_cut_short(const char *argument, const char *name) {
    return argument[1] != '-' && !starts_with(argument + 1, name);
}

CliResult cli_parse(Diag *diag, const Command *command, int argc, char **argv,
                    OptionHandler *handler, void *context, const bool *stop, int *rest) {
    struct option *long_options =
        arena_array(diag->arena, struct option, command->option_count + 3);
    const char *letters = describe_options(diag->arena, command, long_options);
    CliResult result = CLI_RUN;
    while (!(stop && *stop)) {
        const char *argument = optind < argc ? argv[optind] : "";
        int row = -1;
        int found = getopt_long_only(argc, argv, letters, long_options, &row);
        found = row >= 0 && is_cut_short(argument, long_options[row].name) ? '?' : found;
        const Option *option = option_for(command, found);
        if (found == -1) {
            break;
        }
        if (found == HELP || found == VERSION) {
            return found == HELP ? show_help(diag, command) : show_version(diag);
        }
        if (found == ':') {
            diag_error(diag, "the option %s needs a value", argument);
            result = CLI_FAILED;
        } else if (!option && found != OPTION_OPERAND) {
            // The rest of the word would be read as more one-letter options.
            result = result == CLI_FAILED ? result : report_unknown(diag, command, argument);
        } else if (!handler(context, option ? option->id : OPTION_OPERAND, optarg)) {
            result = CLI_FAILED;
        }
    }
    *rest = optind;
    return result;
}

bool cli_choice(Diag *diag, const char *option, const char *value, const char *choices,
                uint32_t *chosen) {
    Strings names = {0};
    strings_split(diag->arena, &names, choices, "|");
    for (*chosen = 0; *chosen < names.count; ++*chosen) {
        if (same_text(names.items[*chosen], value)) {
            return true;
        }
    }
    *chosen = 0;
    return diag_error(diag, "%s=%s is not supported; the choices are %s", option, value, choices);
}

bool cli_number(Diag *diag, const char *option, const char *value, uint64_t most,
                uint64_t *number) {
    static const char units[] = "KMG";
    char *end = NULL;
    errno = 0;
    *number = strtoull(value, &end, strncasecmp(value, "0x", 2) == 0 ? 16 : 10);
    const char *unit = *end && !end[1] ? strchr(units, toupper((unsigned char)*end)) : NULL;
    const uint32_t shift = unit ? 10 * (uint32_t)(unit - units + 1) : 0;
    if (!isdigit((unsigned char)value[0]) || (*end && !unit)) {
        return diag_error(diag, "%s needs a whole number, not '%s'", option, value);
    }
    if (errno || *number > most >> shift) {
        return diag_error(diag, "%s can be at most %" PRIu64 ", not %s", option, most, value);
    }
    *number <<= shift;
    return true;
}

int cli_main(const char *tool, int failure_status, int (*body)(Diag *, int, char **), int argc,
             char **argv) {
    // These outlive main: the host takes memory back faster than we can free it.
    static jmp_buf exhausted;
    static Arena arena = {.when_exhausted = &exhausted};
    static Diag diag;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    diag = diag_new(&arena, tool);
    if (setjmp(exhausted)) {
        diag_flush(&diag);
        fprintf(stderr, "%s: error: out of memory\n", tool);
        return failure_status;
    }
    const int status = body(&diag, argc, argv);
    diag_flush(&diag);
    return status;
}
