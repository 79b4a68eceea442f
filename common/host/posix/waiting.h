// What signals.c does for the functions that wait.
#pragma once

#include <poll.h>
#include <time.h>

// As ppoll. It also ends at once if a signal has come since the last wait, because the caller may
// have looked for one just too soon.
int poll_until_signal(struct pollfd *requests, nfds_t count, const struct timespec *time);
