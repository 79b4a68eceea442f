// mrun's command line.
#pragma once

#include "common/diag/cli.h"
#include "sim/session/options.h"

// Fills in as much as it can even when it fails, so that a report can be written.
CliResult options_parse(Diag *diag, char **argv, Options *options);
