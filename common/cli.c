#include "common/cli.h"

#include "common/output.h"
#include "common/suggest.h"
#include "common/version.h"

#include <ctype.h>
#include <errno.h>

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

static CliResult answer(Diag *diag, const Buffer *text) {
    return output_save(diag, "-", buffer_bytes(text)) ? CLI_ANSWERED : CLI_FAILED;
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

static bool report_unknown(Diag *diag, const Command *command, const char *argument) {
    const char *name = argument + strspn(argument, "-");
    Suggestion nearest = suggest_for(arena_copy(diag->arena, name, strcspn(name, "=")));
    for (size_t i = 0; i < command->option_count; i++) {
        const Option *option = &command->options[i];
        if (option->synopsis && option->name[1]) {
            suggest_consider(&nearest, option->name);
            const bool is_cut_short =
                strlen(nearest.wanted) > 1 && starts_with(option->name, nearest.wanted);
            nearest.best = !nearest.best && is_cut_short ? option->name : nearest.best;
        }
    }
    diag_error(diag, "the option %s is not supported", argument);
    if (nearest.best) {
        diag_help(diag, "did you mean --%s?", nearest.best);
    }
    diag_help(diag, "'%s --help' lists the options", diag->tool);
    return false;
}

// The option that a word names, and the value that the same word holds, if any. This is not left to
// getopt, which takes the start of a long name for the whole.
static const Option *find_option(const Command *command, const char *word, const char **value) {
    const bool has_two_dashes = word[1] == '-';
    const char *name = word + 1 + has_two_dashes;
    const size_t length = strcspn(name, "=");
    const Option *short_one = NULL;
    for (const Option *option = command->options; option < command->options + command->option_count;
         option++) {
        if (option->name[1] && strncmp(option->name, name, length) == 0 && !option->name[length]) {
            *value = name[length] ? name + length + 1 : NULL;
            return option;
        }
        if (!option->name[1] && option->name[0] == name[0] && !has_two_dashes) {
            short_one = option;
        }
    }
    *value = short_one && name[1] ? name + 1 : NULL;
    return short_one;
}

static bool is_standard_option(const char *word, const char *name) {
    return word[0] == '-' && same_text(word + 1 + (word[1] == '-'), name);
}

CliResult cli_parse(Diag *diag, const Command *command, int argc, char **argv,
                    OptionHandler *handler, void *context, const bool *stop, int *rest) {
    bool valid = true;
    for (*rest = 1; *rest < argc && !(stop && *stop);) {
        const char *word = argv[(*rest)++];
        if (same_text(word, "--")) {
            break;
        }
        if (is_standard_option(word, "help") || is_standard_option(word, "version")) {
            return is_standard_option(word, "help") ? show_help(diag, command) : show_version(diag);
        }
        const char *value = word;
        const bool is_operand = word[0] != '-' || !word[1];
        const Option *option = is_operand ? NULL : find_option(command, word, &value);
        if (is_operand) {
            valid &= handler(context, OPTION_OPERAND, word);
        } else if (!option || (value && option->value == TAKES_NOTHING)) {
            valid = valid && report_unknown(diag, command, word);
        } else if (value || option->value != TAKES_VALUE) {
            valid &= handler(context, option->id, value);
        } else if (*rest < argc) {
            valid &= handler(context, option->id, argv[(*rest)++]);
        } else {
            valid = diag_error(diag, "the option %s needs a value", word);
        }
    }
    return valid ? CLI_RUN : CLI_FAILED;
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

bool cli_compat(Diag *diag, const char *value, Compat *compat) {
    uint32_t chosen = 0;
    const bool known = cli_choice(diag, "--compat", value, COMPAT_CHOICES, &chosen);
    *compat = known ? COMPAT_SPIM + chosen : COMPAT_NONE;
    return known;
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

// The program's bytes are held by the assembler, by the linker and as a file, all at once.
void cli_limit_build(Diag *diag, uint64_t max_memory) {
    enum { COPIES = 3, FOR_TABLES = 32 << 20 };
    diag->arena->budget = arena_new(diag->arena, ArenaBudget);
    diag->arena->budget->most = FOR_TABLES + COPIES * min_u64(max_memory, UINT32_MAX);
}

bool cli_passed_build_limit(const Diag *diag) {
    const ArenaBudget *budget = diag->arena->budget;
    return budget && budget->used > budget->most;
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
        fprintf(stderr, "%s: error: out of memory%s\n", tool,
                cli_passed_build_limit(&diag) ? " (--max-memory)" : "");
        return failure_status;
    }
    const int status = body(&diag, argc, argv);
    diag_flush(&diag);
    return status;
}
