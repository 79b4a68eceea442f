// The tools that can watch a run.
#pragma once

#include "sim/driver/session.h"

// Attaches those that the options ask for to a machine that has not yet run. Returns false if it
// reported an error.
bool tools_attach(Session *session);

// Writes the text for a STREAM option: to its file, or to standard error for "".
bool tools_write(Diag *diag, const char *path, const Buffer *text);

// The address of a label that an option names. Reports it if there is none.
bool tools_find_label(Session *session, const char *option, const char *name, uint32_t *address);
