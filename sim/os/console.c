#include "sim/os/console.h"

#include "common/file.h"
#include "sim/os/clock.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { STALE_MILLISECONDS = 20 };

void console_init(Console *console, Arena *arena) {
    *console = (Console){.input = arena_alloc(arena, CONSOLE_BUFFER_SIZE),
                         .output = arena_alloc(arena, CONSOLE_BUFFER_SIZE)};
}

static void wait_for(int descriptor, short event) {
    poll(&(struct pollfd){.fd = descriptor, .events = event}, 1, -1);
}

static bool send_all(Console *console, Machine *machine, int descriptor, Bytes bytes) {
    console->mid_line = bytes.size ? bytes.data[bytes.size - 1] != '\n' : console->mid_line;
    while (bytes.size) {
        const ssize_t sent =
            console->sink ? console->sink(console->sink_context, descriptor, bytes.data, bytes.size)
                          : write(descriptor, bytes.data, bytes.size);
        const int cause = sent < 0 ? errno : EINTR;
        bytes = sent > 0 ? (Bytes){bytes.data + sent, bytes.size - (size_t)sent} : bytes;
        if (bytes.size && (machine->signal || (cause != EINTR && cause != EAGAIN))) {
            machine_lose_output(machine, "the program's output", cause);
            return false;
        }
        if (cause == EAGAIN) {
            wait_for(descriptor, POLLOUT);
        }
    }
    return true;
}

bool console_flush(Console *console, Machine *machine) {
    const Bytes waiting = {console->output, console->output_size};
    console->output_size = 0;
    return send_all(console, machine, STDOUT_FILENO, waiting);
}

void console_flush_if_stale(Console *console, Machine *machine) {
    const uint64_t now = console->output_size ? clock_milliseconds(CLOCK_MONOTONIC) : 0;
    if (now >= console->last_flush + STALE_MILLISECONDS) {
        console->last_flush = now;
        console_flush(console, machine);
    }
}

void console_end_line(Console *console) {
    if (console->mid_line) {
        console->mid_line =
            !file_write_descriptor(STDERR_FILENO, (Bytes){(const uint8_t *)"\n", 1});
    }
}

void console_end_line_on_terminal(Console *console) {
    if (console->mid_line && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO)) {
        console_end_line(console);
    }
}

bool console_write(Console *console, Machine *machine, int descriptor, Bytes bytes) {
    if (descriptor != STDOUT_FILENO || bytes.size > CONSOLE_BUFFER_SIZE - console->output_size) {
        return console_flush(console, machine) && send_all(console, machine, descriptor, bytes);
    }
    memcpy(console->output + console->output_size, bytes.data, bytes.size);
    console->output_size += (uint32_t)bytes.size;
    return true;
}

void console_want_keys(Console *console, bool keys) {
    if (keys == console->wants_keys) {
        return;
    }
    console->wants_keys = keys;
    if (console->terminal_changed) {
        tcsetattr(console->input_descriptor, TCSANOW, &console->terminal);
    }
    console->terminal_changed =
        keys && tcgetattr(console->input_descriptor, &console->terminal) == 0;
    if (console->terminal_changed) {
        struct termios raw = console->terminal;
        raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        raw.c_cc[VMIN] = 1;
        raw.c_cc[VTIME] = 0;
        tcsetattr(console->input_descriptor, TCSANOW, &raw);
    }
}

// Input that cannot be read has ended. Returns false if the machine was stopped.
static bool fill(Console *console, Machine *machine) {
    ssize_t got = 0;
    do {
        if (machine->signal && machine_notice_signal(machine)) {
            return false;
        }
        got = read(console->input_descriptor, console->input, CONSOLE_BUFFER_SIZE);
        if (got < 0 && errno == EAGAIN) {
            wait_for(console->input_descriptor, POLLIN);
            errno = EINTR;
        }
    } while (got < 0 && errno == EINTR);
    console->input_next = 0;
    console->input_end = got > 0 ? (uint32_t)got : 0;
    console->input_ended = got <= 0;
    return true;
}

static bool is_rereading(const Console *console) {
    return UNLIKELY(console->log) && console->log->next < console->log->end;
}

static void take_input(Console *console, uint32_t size) {
    InputLog *log = console->log;
    for (uint32_t i = 0; log && i < size; i++) {
        log->ring[log->end % INPUT_LOG_SIZE] = console->input[console->input_next + i];
        log->next = ++log->end;
    }
    console->input_next += size;
}

int32_t console_peek(Console *console, Machine *machine) {
    if (is_rereading(console)) {
        InputLog *log = console->log;
        log->next = log->end - min_u64(log->end - log->next, INPUT_LOG_SIZE);
        return log->ring[log->next % INPUT_LOG_SIZE];
    }
    if (UNLIKELY(console->input_next == console->input_end)) {
        console_want_keys(console, false);
        if (machine->outside.before_waiting) {
            machine->outside.before_waiting(machine);
        }
        if (!console_flush(console, machine) || !fill(console, machine)) {
            return CONSOLE_STOPPED;
        }
    }
    return console->input_end ? console->input[console->input_next] : CONSOLE_END;
}

int32_t console_get(Console *console, Machine *machine) {
    const int32_t byte = console_peek(console, machine);
    if (is_rereading(console)) {
        console->log->next++;
    } else if (byte >= 0) {
        take_input(console, 1);
    }
    return byte;
}

int32_t console_read(Console *console, Machine *machine, uint8_t *bytes, uint32_t size) {
    uint32_t reread = 0;
    while (reread < size && is_rereading(console)) {
        bytes[reread++] = (uint8_t)console_get(console, machine);
    }
    if (reread) {
        return (int32_t)reread;
    }
    if (size && console_peek(console, machine) == CONSOLE_STOPPED) {
        return CONSOLE_STOPPED;
    }
    size = (uint32_t)min_u64(size, console->input_end - console->input_next);
    memcpy(bytes, console->input + console->input_next, size);
    take_input(console, size);
    return (int32_t)size;
}

bool console_has_key(Console *console, Machine *machine) {
    if (is_rereading(console)) {
        return true;
    }
    if (console->input_next == console->input_end && !console->input_ended) {
        console_want_keys(console, true);
        console_flush(console, machine);
        struct pollfd input = {.fd = console->input_descriptor, .events = POLLIN};
        if (poll(&input, 1, 0) > 0) {
            fill(console, machine);
        }
    }
    return console->input_next < console->input_end;
}

void console_unread(Console *console) {
    const off_t unread = console->input_end - console->input_next;
    if (unread && lseek(console->input_descriptor, -unread, SEEK_CUR) >= 0) {
        console->input_next = console->input_end = 0;
    }
}

void console_close(Console *console, Machine *machine) {
    console_flush(console, machine);
    console_want_keys(console, false);
    console_unread(console);
}
