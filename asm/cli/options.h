// What mas's command line asks for.
#pragma once

#include "asm/assemble.h"
#include "common/diag/cli.h"

typedef struct {
    const char *input, *output;
    const char *dependencies, *listing; // null unless asked for
    AsmOptions assembly;
    uint64_t max_output;
    bool limits_memory, wants_fields, wants_reference, no_warnings, fatal_warnings;
} Request;

CliResult read_request(Diag *diag, char **argv, Request *request);
