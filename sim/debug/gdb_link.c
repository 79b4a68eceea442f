// Carries gdb's packets. On a port, the program keeps its own input and output. On a pipe they
// belong to gdb, so the program has no input, and its output travels in packets.
#include "common/file.h"
#include "sim/debug/gdb.h"
#include "sim/os/process.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

enum { CTRL_C = 3 };

typedef struct {
    int in, out;
    bool closed;
    uint8_t waiting[GDB_PACKET_SIZE]; // read, but not yet given to gdb_receive
    size_t waiting_size;
} Link;

static void send_bytes(void *context, Bytes bytes) {
    Link *link = context;
    link->closed |= !file_write_descriptor(link->out, bytes);
}

static void read_more(Link *link) {
    const ssize_t got = read(link->in, link->waiting + link->waiting_size,
                             sizeof link->waiting - link->waiting_size);
    link->waiting_size += got > 0 ? (size_t)got : 0;
    link->closed |= got == 0 || (got < 0 && errno != EINTR);
}

static bool wants_interrupt(void *context) {
    Link *link = ((Gdb *)context)->link;
    if (poll(&(struct pollfd){.fd = link->in, .events = POLLIN}, 1, 0) > 0) {
        read_more(link);
    }
    return link->closed || memchr(link->waiting, CTRL_C, link->waiting_size);
}

static void send_output(void *context, int32_t stream, Bytes bytes) {
    (void)stream;
    Gdb *gdb = context;
    if (gdb->finished) {
        file_write_descriptor(STREAM_ERROR, bytes);
    } else {
        gdb_send_output(gdb, bytes);
    }
}

// Returns the connection, or -1 after stopping the machine.
static int wait_for_gdb(Machine *machine, uint16_t port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    const int on = 1;
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int connection = -1;
    if (listener >= 0 && setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 1) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &size) == 0) {
        diag_report(machine->diag, SEVERITY_NOTE, (Place){0},
                    "waiting for gdb: target remote 127.0.0.1:%u", ntohs(address.sin_port));
        diag_flush(machine->diag);
        connection = accept(listener, NULL, NULL);
    }
    if (connection >= 0) {
        setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    } else if (!machine_notice_signal(machine)) {
        diag_error(machine->diag, "cannot listen on port %u: %s", port, strerror(errno));
        machine->stop = (Stop){.kind = STOP_ERROR, .status = STATUS_ERROR, .reported = true};
    }
    if (listener >= 0) {
        close(listener);
    }
    return connection;
}

static void converse(Gdb *gdb, Link *link) {
    Machine *machine = gdb->control.machine;
    while (!gdb->finished && (link->waiting_size || !link->closed)) {
        uint8_t bytes[sizeof link->waiting];
        if (!link->waiting_size) {
            read_more(link);
        }
        if (machine->signal) {
            machine->stop = (Stop){0};
            gdb->finished = machine_notice_signal(machine);
        }
        const size_t size = link->waiting_size;
        memcpy(bytes, link->waiting, size);
        link->waiting_size = 0;
        gdb_receive(gdb, (Bytes){bytes, size});
    }
}

// Once gdb has detached, the program runs on to its end.
static void run_alone(Gdb *gdb) {
    Machine *machine = gdb->control.machine;
    gdb->points.count = 0;
    gdb->control.wants_interrupt = NULL;
    if (control_move(&gdb->control, FORWARD, NULL) == EVENT_INTERRUPTED) {
        machine->signal = SIGNAL_CTRL_C;
        machine_notice_signal(machine);
    }
}

void gdb_serve(Machine *machine, Observers *observers, int32_t port) {
    Console *console = machine->process->console;
    Link *link = arena_new(machine->process->arena, Link);
    link->in = port == GDB_ON_PIPE ? STREAM_IN : wait_for_gdb(machine, (uint16_t)port);
    link->out = port == GDB_ON_PIPE ? STREAM_OUT : link->in;
    if (link->in < 0) {
        return;
    }
    Gdb *gdb = gdb_new(machine, observers, send_bytes, link);
    gdb->control.wants_interrupt = wants_interrupt;
    if (port == GDB_ON_PIPE) {
        console_feed(console, (Bytes){0}, true);
        console->sink = send_output;
        console->sink_context = gdb;
    }
    converse(gdb, link);
    if (port != GDB_ON_PIPE) {
        close(link->in);
    }
    if (gdb->detached) {
        run_alone(gdb);
    } else {
        control_finish(&gdb->control);
    }
}
