// --check, --trace, --debug and --gdb.
#pragma once

#include "sim/session/session.h"

// Adds the observers. Returns false if it reported an error.
bool debugging_attach(Session *session);

// Lets the user run the program, in place of session_run.
void debugging_run(Session *session);
