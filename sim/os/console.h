// Standard input and output, buffered. A Console outlives a run, so that a debugger can start the
// program again without losing input that was read ahead.
#pragma once

#include "sim/machine.h"

#include <sys/types.h>
#include <termios.h>

enum { CONSOLE_BUFFER_SIZE = 1 << 16 };

// What reading gives instead of a byte. CONSOLE_STOPPED means that the machine has been stopped.
enum { CONSOLE_END = -1, CONSOLE_STOPPED = -2 };

// Like write(2), for descriptor 1 or 2.
typedef ssize_t ConsoleSink(void *context, int descriptor, const void *bytes, size_t size);

// The latest input that the program has read. A debugger moves `next` back to have it read again.
enum { INPUT_LOG_SIZE = 1 << 19 };
typedef struct {
    uint8_t *ring;
    uint64_t next, end; // these count bytes since the start
} InputLog;

// A zeroed Console uses the host's standard input and output.
typedef struct {
    ConsoleSink *sink; // if not null, output goes here instead
    void *sink_context;
    InputLog *log;        // may be null
    int input_descriptor; // -1 for no input at all
    uint32_t input_next, input_end, output_size;
    bool input_ended;
    bool mid_line;       // what was last sent did not end its line
    uint64_t last_flush; // in milliseconds
    bool wants_keys, terminal_changed;
    struct termios terminal;
    uint8_t *input, *output;
} Console;

void console_init(Console *console, Arena *arena);

// Sends what is buffered, restores the terminal, and gives back input that was read ahead.
void console_close(Console *console, Machine *machine);

// These return false if they stopped the machine: for a signal, or because the host refused.
bool console_write(Console *console, Machine *machine, int descriptor, Bytes bytes);
bool console_flush(Console *console, Machine *machine);
void console_flush_if_stale(Console *console, Machine *machine);

// These make mrun's next words on standard error start on a line of their own.
void console_end_line(Console *console);
void console_end_line_on_terminal(Console *console);

// The next byte of input, waiting for it if need be. Waiting flushes the output first.
int32_t console_peek(Console *console, Machine *machine);
int32_t console_get(Console *console, Machine *machine);

// Like read(2), but returns CONSOLE_STOPPED for a failure.
int32_t console_read(Console *console, Machine *machine, uint8_t *bytes, uint32_t size);

// Whether a byte can be had without waiting.
bool console_has_key(Console *console, Machine *machine);

// A terminal gives either edited lines, or each key at once and without echo. Reading and
// console_has_key switch by themselves.
void console_want_keys(Console *console, bool keys);

// Returns unread input to a file that can seek.
void console_unread(Console *console);
