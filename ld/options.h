// What mld's command line asks for.
#pragma once

#include "common/cli.h"
#include "ld/link.h"

typedef struct {
    LinkOptions link;
    const char *output;
    const char *map, *explanation, *page; // null unless asked for
    Strings explained_symbols;
} Request;

CliResult read_request(Diag *diag, int argc, char **argv, Request *request);
