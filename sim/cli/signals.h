// Ctrl-C, requests to terminate, and the alarm that enforces --timeout.
#pragma once

#include "sim/session/session.h"

// From now on a signal ends mrun at once, with its message and its report.
void signals_guard_build(Session *session);

// From now on a signal stops the machine. The time limit starts afresh, and stays on to the end,
// because even the last message may block on a pipe that nobody reads.
void signals_guard_run(Session *session);
