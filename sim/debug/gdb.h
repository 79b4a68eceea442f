// --gdb: gdb's remote protocol. gdb.c answers packets and knows nothing of descriptors; gdb_link.c
// carries them over a pipe or a socket.
#pragma once

#include "sim/debug/control.h"

enum { GDB_PACKET_SIZE = 0x4000 };

typedef void GdbSender(void *context, Bytes bytes);

typedef struct {
    uint32_t type; // as in the Z packets
    Range range;
} GdbPoint;

typedef enum { GDB_BETWEEN, GDB_IN_PACKET, GDB_CHECKSUM_HIGH, GDB_CHECKSUM_LOW } GdbPhase;

typedef struct {
    Control control;
    Arena *arena;
    GdbSender *send;
    void *link;
    bool finished, detached;

    GdbPhase phase;
    char packet[GDB_PACKET_SIZE + 1];
    uint32_t length; // may be more than the packet holds
    uint8_t sum, claimed_sum;
    bool no_acks;
    Buffer reply, frame;

    VEC(GdbPoint) points;
    Direction direction;
    bool stepping;
    uint64_t last_position; // in the history
    Range last_load;
    const GdbPoint *touched; // the watchpoint that ended the move
    uint32_t signal;         // of the last stop
} Gdb;

// For a machine that has not yet run.
Gdb *gdb_new(Machine *machine, Observers *observers, GdbSender *send, void *link);

// Takes any bytes, cut anywhere, and carries out the packets that they complete.
void gdb_receive(Gdb *gdb, Bytes bytes);

// Shows the program's output in gdb. Only while it is running.
void gdb_send_output(Gdb *gdb, Bytes bytes);

enum { GDB_ON_PIPE = -1 };

// Serves one gdb, on a loopback port (0 for any that is free) or on standard input and output, and
// leaves the outcome in Machine.stop.
void gdb_serve(Machine *machine, Observers *observers, int32_t port);
