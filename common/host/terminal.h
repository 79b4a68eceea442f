// The user's terminal.
#pragma once

#include "common/host/compiler.h"

bool host_is_terminal(int32_t descriptor);

typedef struct {
    uint32_t columns, rows;
} TerminalSize;

// 80 by 24 if the terminal does not say.
TerminalSize host_terminal_size(int32_t descriptor);

// How typing on standard input differs from the user's own setting, which is TYPING_LINES.
enum {
    TYPING_LINES = 0,
    TYPING_KEYS = 1, // each key arrives at once, with no editing
    TYPING_UNSEEN = 2,
    TYPING_KEEPS_RETURN = 4, // the Enter key gives CR
};

// Does nothing unless standard input is a terminal. A signal handler may call it.
void host_set_typing(uint32_t mode);

// Has Ctrl-Z call `before`, put the user's setting back, and only then suspend the process.
void host_on_suspend(void (*before)(void));
