// One connection from this machine itself, for a debugger. A failure is minus an errno.
#pragma once

#include "common/host/compiler.h"

// Listens on the loopback address, and returns a descriptor. A port of 0 is replaced by a free one.
int32_t host_listen(uint16_t *port);

// Waits for a connection, and returns its descriptor. A signal ends the wait.
int32_t host_accept(int32_t listener);
