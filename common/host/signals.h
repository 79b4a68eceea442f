// Ctrl-C, other requests to terminate, and the alarm.
#pragma once

#include "common/host/compiler.h"

// The numbers are Unix's, since a shell reports 128 plus the number.
typedef enum {
    SIGNAL_NONE = 0,
    SIGNAL_HANG_UP = 1,
    SIGNAL_CTRL_C = 2,
    SIGNAL_QUIT = 3,
    SIGNAL_ALARM = 14,
    SIGNAL_TERMINATE = 15,
    SIGNAL_LIMIT,
} HostSignal;

// The handler may run at any moment, so it must not allocate. A signal also ends any wait.
void host_catch_signals(void (*handler)(HostSignal signal));
// Nothing can interrupt WebAssembly, so there the handler runs only in a call to the host. Long
// work calls this now and then.
void host_look_for_signals(void);
// Raises SIGNAL_ALARM after that time, and then every few hundredths of a second.
void host_set_alarm(uint64_t microseconds);
// Signals that come between these two calls are put off until the second.
void host_hold_signals(void);
void host_release_signals(void);
// "Terminated", say.
const char *host_signal_name(HostSignal signal);

// Ends the process from a handler.
_Noreturn void host_exit_at_once(int32_t status);
