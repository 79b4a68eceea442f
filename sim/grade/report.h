// --report and --show: how a run ended, for a grader to read.
#pragma once

#include "sim/session/session.h"

// Reports any --show that names no memory of the program.
bool report_check_labels(Session *session);

// Writes the report, if one is wanted. Without one, --show prints on standard error.
bool report_write(Session *session, int status);

// What the report would be if a signal ended mrun now, before the program has started.
Buffer report_of_unfinished_build(Session *session, int status, const char *message);

// An object with the keys "file", "line" and "pc". It takes `pc` over.
json_t *report_location(Place place, json_t *pc);
