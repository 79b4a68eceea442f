// The process that a command runs in.
#pragma once

#include "common/host/compiler.h"

// Call it first. A closed pipe or a limit on the size of files becomes an ordinary error of
// writing, and no file that is opened later can take the number of a standard stream that is
// closed.
void host_begin_process(void);

// "NAME=VALUE" strings, and then a null.
char **host_environment(void);
