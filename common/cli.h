// What the three commands share: options from a table that also prints --help.
#pragma once

#include "common/diag.h"
#include "common/dialect.h"

typedef enum { TAKES_NOTHING, TAKES_VALUE, TAKES_OPTIONAL_VALUE } OptionValue;

// A one-letter name is a short option. A longer one takes one dash or two, as in GNU's tools.
typedef struct {
    int32_t id;
    const char *name;
    OptionValue value;
    const char *synopsis; // null to leave it out of --help
    const char *help;
} Option;

enum { OPTION_OPERAND = 1, OPTION_FIRST_FREE };

typedef struct {
    const char *usage;
    const char *examples;
    const Option *options;
    size_t option_count;
} Command;

// Handles an option, or an operand. Returns false after reporting a mistake.
typedef bool OptionHandler(void *context, int32_t id, const char *value);

typedef enum { CLI_RUN, CLI_ANSWERED, CLI_FAILED } CliResult;

// Reads arguments up to "--", and answers --help and --version. `*rest` gets the index of the first
// argument after "--". A handler may set `*stop` to end the options there.
CliResult cli_parse(Diag *diag, const Command *command, int argc, char **argv,
                    OptionHandler *handler, void *context, const bool *stop, int *rest);

// Finds `value` among `choices`, which are separated by '|', and gives its position.
bool cli_choice(Diag *diag, const char *option, const char *value, const char *choices,
                uint32_t *chosen);

// For --compat.
bool cli_compat(Diag *diag, const char *value, Compat *compat);
// A whole number in C's notation, which may end in K, M or G.
bool cli_number(Diag *diag, const char *option, const char *value, uint64_t most, uint64_t *number);

// Has the arenas of a build run out of memory before they take much more than a program of
// `max_memory` bytes can need.
void cli_limit_build(Diag *diag, uint64_t max_memory);
// Whether it was that limit, and not the host, that ran out.
bool cli_passed_build_limit(const Diag *diag);

// Runs a tool's body with an arena and a Diag, and prints its messages. A closed pipe or a file
// size limit becomes an ordinary write error, and running out of memory gives `failure_status`.
int cli_main(const char *tool, int failure_status, int (*body)(Diag *, int, char **), int argc,
             char **argv);
