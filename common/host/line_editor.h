// Reading lines from the terminal, with editing, a history and completion.
#pragma once

#include "common/host/compiler.h"

// Called for the Tab key, with the line up to the cursor. It returns the text to insert, or "" if
// it has printed the choices instead, or null if there is none.
typedef const char *Completer(void *context, const char *line, size_t length);

typedef struct LineEditor LineEditor;

// The prompt and the typing appear on standard error. Returns null if the host has no memory.
LineEditor *line_editor_open(const char *prompt, Completer *complete, void *context);
void line_editor_close(LineEditor *editor);

// The line lasts until the next call. Null at the end of input, or after a signal.
const char *line_editor_read(LineEditor *editor);
