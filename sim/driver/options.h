// mrun's command line: see options.def.
#pragma once

#include "common/cli.h"
#include "sim/os/process.h"

typedef enum { ENGINE_AUTO, ENGINE_INTERP, ENGINE_JIT } EngineChoice;

typedef bool FLAG_VALUE;
typedef uint64_t NUMBER_VALUE, LIMIT_VALUE;
typedef const char *TEXT_VALUE, *OUTPUT_VALUE, *STREAM_VALUE;
typedef Strings LIST_VALUE;

typedef struct {
#define ROW(kind, field, ...) kind##_VALUE field;
#include "sim/driver/options.def"

    Strings inputs; // one executable, or the sources, objects and libraries to link
    bool builds;    // the inputs are the latter

    // Worked out from the above.
    EngineChoice engine;
    uint64_t timeout_microseconds; // 0 for none
    ProcessOptions process;
} Options;

// Fills in as much as it can even when it fails, so that a report can be written.
CliResult options_parse(Diag *diag, int argc, char **argv, Options *options);

// Reports it if an output would overwrite one of these files, or a file of another kind, and
// forgets that output.
bool options_spare(Diag *diag, Options *options, const Strings *inputs);

// Whether the name alone shows that the file is to be assembled or linked.
bool has_linkable_name(const char *path);
