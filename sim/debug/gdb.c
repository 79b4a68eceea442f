// A packet is "$TEXT#SUM". Numbers and bytes inside it are hexadecimal, and one that we do not
// know gets an empty reply.
#include "sim/debug/gdb.h"

#include "sim/backtrace.h"
#include "sim/os/process.h"

#include <ctype.h>

// gdb's numbers for the registers after the first 32, for signals, and for kinds of breakpoint.
enum { GDB_STATUS = 32, GDB_LO, GDB_HI, GDB_BAD_ADDRESS, GDB_CAUSE, GDB_PC, GDB_F0 };
enum { GDB_FCSR = GDB_F0 + 32, GDB_FIR, GDB_REGISTERS };
enum { GDB_SIGINT = 2, GDB_SIGILL = 4, GDB_SIGTRAP, GDB_SIGABRT, GDB_SIGFPE = 8 };
enum { GDB_SIGSEGV = 11, GDB_SIGXCPU = 24 };
enum { POINT_SOFTWARE, POINT_HARDWARE, POINT_WRITE, POINT_READ, POINT_ACCESS };
enum { MAX_POINTS = 1 << 12 };

// Text

static void PRINTF_LIKE(2, 3) reply(Gdb *gdb, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(gdb->arena, &gdb->reply, format, arguments);
    va_end(arguments);
}

static void reply_bytes(Gdb *gdb, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        const char digits[] = {"0123456789abcdef"[bytes[i] >> 4],
                               "0123456789abcdef"[bytes[i] & 15]};
        buffer_append(gdb->arena, &gdb->reply, digits, sizeof digits);
    }
}

static void send_reply(Gdb *gdb) {
    uint8_t sum = 0;
    vec_each (byte, &gdb->reply) {
        sum += *byte;
    }
    gdb->frame.count = 0;
    buffer_printf(gdb->arena, &gdb->frame, "$%s#%02x", buffer_text(gdb->arena, &gdb->reply), sum);
    gdb->reply.count = 0;
    gdb->send(gdb->link, buffer_bytes(&gdb->frame));
}

void gdb_send_output(Gdb *gdb, Bytes bytes) {
    for (size_t done = 0; done < bytes.size; done += GDB_PACKET_SIZE / 4) {
        reply(gdb, "O");
        reply_bytes(gdb, bytes.data + done, min_u64(bytes.size - done, GDB_PACKET_SIZE / 4));
        send_reply(gdb);
    }
}

static uint8_t digit_value(uint8_t digit) {
    return (uint8_t)(isdigit(digit) ? digit - '0' : tolower(digit) - 'a' + 10);
}

// Reads a number and the character after it. gdb may extend an address's sign to 64 bits.
static bool take_number(const char **text, char end, uint32_t *number) {
    const char *start = *text;
    for (*number = 0; isxdigit((unsigned char)**text); ++*text) {
        *number = *number << 4 | digit_value((uint8_t) * *text);
    }
    const bool valid = *text > start && **text == end;
    *text += valid && end;
    return valid;
}

// The text must be exactly that many bytes.
static bool read_bytes(const char *text, uint8_t *bytes, size_t size) {
    if (strspn(text, "0123456789abcdefABCDEF") != 2 * size || text[2 * size]) {
        return false;
    }
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(digit_value((uint8_t)text[2 * i]) << 4 |
                             digit_value((uint8_t)text[2 * i + 1]));
    }
    return true;
}

// Registers

// Our number for one of gdb's registers, or REG_COUNT if it is not in Cpu.regs.
static uint32_t our_register(uint32_t number) {
    if (number < GDB_STATUS || (number >= GDB_F0 && number < GDB_FCSR)) {
        return number < GDB_STATUS ? number : REG_F0 + number - GDB_F0;
    }
    return number == GDB_LO ? REG_LO : number == GDB_HI ? REG_HI : REG_COUNT;
}

static uint32_t read_register(Machine *machine, uint32_t number) {
    switch (number) {
    case GDB_STATUS: return cp0_read(machine, CP0_STATUS);
    case GDB_BAD_ADDRESS: return cp0_read(machine, CP0_BAD_ADDRESS);
    case GDB_CAUSE: return cp0_read(machine, CP0_CAUSE);
    case GDB_PC: return machine->cpu.pc;
    case GDB_FCSR: return fpu_read_fcsr(machine);
    case GDB_FIR: return FP_IMPLEMENTATION;
    default: return machine->cpu.regs[our_register(number)];
    }
}

static void write_register(Gdb *gdb, uint32_t number, uint32_t value) {
    Machine *machine = gdb->control.machine;
    if (our_register(number) != REG_COUNT) {
        control_set_register(&gdb->control, our_register(number), value);
        return;
    }
    // The change is tried out first, so that the history can see the state from before it.
    const Cpu old = machine->cpu;
    switch (number) {
    case GDB_STATUS: cp0_write(machine, CP0_STATUS, value); break;
    case GDB_BAD_ADDRESS: cp0_write(machine, CP0_BAD_ADDRESS, value); break;
    case GDB_CAUSE: cp0_write(machine, CP0_CAUSE, value); break;
    case GDB_PC: machine->cpu.pc = value; break;
    case GDB_FCSR: fpu_write_fcsr(machine, value); break;
    default: break;
    }
    const Cpu changed = machine->cpu;
    machine->cpu = old;
    control_set_cpu(&gdb->control, &changed);
}

static void reply_registers(Gdb *gdb) {
    Machine *machine = gdb->control.machine;
    for (uint32_t number = 0; number < GDB_REGISTERS; number++) {
        uint8_t bytes[4];
        write_u32(bytes, read_register(machine, number), machine->memory.big_endian);
        reply_bytes(gdb, bytes, sizeof bytes);
    }
}

static bool write_all_registers(Gdb *gdb, const char *text) {
    Machine *machine = gdb->control.machine;
    uint8_t bytes[4 * GDB_REGISTERS];
    const bool valid = read_bytes(text, bytes, sizeof bytes);
    for (uint32_t number = 0; valid && number < GDB_REGISTERS; number++) {
        const uint32_t value = read_u32(bytes + 4 * number, machine->memory.big_endian);
        if (value != read_register(machine, number)) {
            write_register(gdb, number, value);
        }
    }
    return valid;
}

static bool write_one_register(Gdb *gdb, const char *text) {
    uint32_t number = 0;
    uint8_t bytes[4];
    if (!take_number(&text, '=', &number) || number >= GDB_REGISTERS ||
        !read_bytes(text, bytes, sizeof bytes)) {
        return false;
    }
    write_register(gdb, number, read_u32(bytes, gdb->control.machine->memory.big_endian));
    return true;
}

static void describe_registers(Gdb *gdb, const char *prefix, uint32_t first, const char *type) {
    for (uint32_t i = 0; i < 32; i++) {
        reply(gdb, "<reg name='%s%u' bitsize='32' regnum='%u' type='%s'/>", prefix, i, first + i,
              type);
    }
}

// With no operating system named, gdb leaves single steps to us.
static void describe_target(Gdb *gdb) {
    static const char one[] = "<reg name='%s' bitsize='32' regnum='%d'/>";
    static const char floating[] = "<reg name='%s' bitsize='32' regnum='%d' group='float'/>";
    reply(gdb, "<target><architecture>mips</architecture><osabi>none</osabi>"
               "<feature name='org.gnu.gdb.mips.cpu'>");
    describe_registers(gdb, "r", 0, "int");
    reply(gdb, one, "lo", GDB_LO);
    reply(gdb, one, "hi", GDB_HI);
    reply(gdb, one, "pc", GDB_PC);
    reply(gdb, "</feature><feature name='org.gnu.gdb.mips.cp0'>");
    reply(gdb, one, "status", GDB_STATUS);
    reply(gdb, one, "badvaddr", GDB_BAD_ADDRESS);
    reply(gdb, one, "cause", GDB_CAUSE);
    reply(gdb, "</feature><feature name='org.gnu.gdb.mips.fpu'>");
    describe_registers(gdb, "f", GDB_F0, "ieee_single");
    reply(gdb, floating, "fcsr", GDB_FCSR);
    reply(gdb, floating, "fir", GDB_FIR);
    reply(gdb, "</feature></target>");
}

static void reply_description(Gdb *gdb, const char *text) {
    uint32_t offset = 0;
    uint32_t size = 0;
    if (!take_number(&text, ',', &offset) || !take_number(&text, '\0', &size)) {
        reply(gdb, "E01");
        return;
    }
    reply(gdb, "l");
    describe_target(gdb);
    uint8_t *xml = gdb->reply.items + 1;
    offset = (uint32_t)min_u64(offset, gdb->reply.count - 1);
    const uint32_t left = gdb->reply.count - 1 - offset;
    memmove(xml, xml + offset, left);
    xml[-1] = size < left ? 'm' : 'l';
    gdb->reply.count = 1 + (uint32_t)min_u64(size, left);
}

// Memory

static void reply_memory(Gdb *gdb, const char *text) {
    Memory *memory = &gdb->control.machine->memory;
    uint8_t bytes[GDB_PACKET_SIZE / 2];
    uint32_t address = 0;
    uint32_t size = 0;
    const bool valid = take_number(&text, ',', &address) && take_number(&text, '\0', &size);
    size = memory_extent(memory, address, (uint32_t)min_u64(size, sizeof bytes), PAGE_MAPPED);
    if (valid && size && memory_peek(memory, address, bytes, size)) {
        reply_bytes(gdb, bytes, size);
    } else {
        reply(gdb, "E01");
    }
}

static bool write_memory(Gdb *gdb, const char *text) {
    uint8_t bytes[GDB_PACKET_SIZE / 2];
    uint32_t address = 0;
    uint32_t size = 0;
    return take_number(&text, ',', &address) && take_number(&text, ':', &size) &&
           size <= sizeof bytes && read_bytes(text, bytes, size) &&
           (size == 0 || control_set_memory(&gdb->control, address, bytes, size));
}

// Breakpoints and watchpoints

static bool change_point(Gdb *gdb, const char *text, bool insert) {
    GdbPoint wanted = {0};
    if (!take_number(&text, ',', &wanted.type) || !take_number(&text, ',', &wanted.range.start) ||
        !take_number(&text, '\0', &wanted.range.size) || wanted.type > POINT_ACCESS) {
        return false;
    }
    vec_each (point, &gdb->points) {
        if (memcmp(point, &wanted, sizeof wanted) == 0) {
            *point = gdb->points.items[--gdb->points.count];
            break;
        }
    }
    if (insert && gdb->points.count == MAX_POINTS) {
        return false;
    }
    if (insert) {
        vec_add(gdb->arena, &gdb->points, wanted);
    }
    return true;
}

static bool is_at_breakpoint(void *context) {
    const Gdb *gdb = context;
    vec_each (point, &gdb->points) {
        if (point->type < POINT_WRITE && point->range.start == gdb->control.machine->cpu.pc) {
            return true;
        }
    }
    return false;
}

// What the instruction at pc would load.
static Range next_load(Machine *machine) {
    const Op *op = op_at(machine, machine->cpu.pc);
    return op && op_class(op) == CLASS_LOAD ? (Range){step_access_address(&machine->cpu, op),
                                                      isa_primitives[op->primitive].access_size}
                                            : (Range){0};
}

// Looks at the instruction that has just been done or undone.
static bool should_pause(void *context) {
    Gdb *gdb = context;
    const RunHistory *history = &gdb->control.history;
    const Range next = next_load(gdb->control.machine);
    const Range loaded = gdb->direction == FORWARD ? gdb->last_load : next;
    vec_each (point, &gdb->points) {
        const bool writes = point->type == POINT_WRITE || point->type == POINT_ACCESS;
        if ((writes && history_wrote(history, gdb->last_position, history->now, point->range)) ||
            (point->type >= POINT_READ && loaded.size && ranges_overlap(loaded, point->range))) {
            gdb->touched = point;
        }
    }
    gdb->last_position = history->now;
    gdb->last_load = next;
    return gdb->touched || (gdb->stepping && !gdb->control.machine->cpu.in_slot);
}

// Moving

static uint32_t signal_for_stop(const Machine *machine) {
    if (machine->stop.kind != STOP_FAULT) {
        return machine->stop.kind == STOP_LIMIT ? GDB_SIGXCPU : GDB_SIGABRT;
    }
    switch (machine->exception.code) {
    case EXCEPTION_LOAD:
    case EXCEPTION_STORE: return GDB_SIGSEGV;
    case EXCEPTION_RESERVED:
    case EXCEPTION_COPROCESSOR: return GDB_SIGILL;
    case EXCEPTION_OVERFLOW:
    case EXCEPTION_FLOAT: return GDB_SIGFPE;
    default: return GDB_SIGABRT;
    }
}

static void reply_stop(Gdb *gdb) {
    Machine *machine = gdb->control.machine;
    gdb->finished = machine->stop.kind == STOP_EXIT || machine->stop.kind == STOP_SIGNAL;
    if (gdb->finished) {
        reply(gdb, "W%02x", machine->stop.status);
        return;
    }
    backtrace_report_stop(machine);
    diag_flush(machine->diag);
    gdb->signal = signal_for_stop(machine);
    reply(gdb, "S%02x", gdb->signal);
}

// A branch and its slot are one step. On MIPS, gdb expects a watchpoint to stop short of the
// access, and steps over it by itself.
static void move(Gdb *gdb, Direction direction, bool stepping) {
    static const char *const watch_names[] = {"watch", "rwatch", "awatch"};
    Control *control = &gdb->control;
    bool has_goal = stepping;
    memset(control->marked, 0, sizeof control->marked);
    vec_each (point, &gdb->points) {
        control_mark(control, point->range.start);
        has_goal |= point->type >= POINT_WRITE;
    }
    gdb->direction = direction;
    gdb->stepping = stepping;
    gdb->touched = NULL;
    gdb->last_position = control->history.now;
    gdb->last_load = next_load(control->machine);
    const Event event = control_move(control, direction, has_goal ? should_pause : NULL);
    gdb->signal = event == EVENT_INTERRUPTED ? GDB_SIGINT : GDB_SIGTRAP;
    if (event == EVENT_STOPPED) {
        reply_stop(gdb);
    } else if (gdb->touched) {
        control_shift(control, direction == FORWARD ? BACKWARD : FORWARD);
        reply(gdb, "T05%s:%x;", watch_names[gdb->touched->type - POINT_WRITE],
              gdb->touched->range.start);
    } else {
        reply(gdb, event == EVENT_NO_HISTORY ? "T%02xreplaylog:begin;" : "S%02x", gdb->signal);
    }
}

// Passing on the signal for a fault kills the program, unless the fault has been dealt with.
static void move_with_signal(Gdb *gdb, bool stepping) {
    gdb->finished = gdb->control.ending.kind != STOP_NONE;
    if (gdb->finished) {
        reply(gdb, "X%02x", gdb->signal);
    } else {
        move(gdb, FORWARD, stepping);
    }
}

// Packets

static void answer_query(Gdb *gdb, const char *packet) {
    static const char features[] = "qXfer:features:read:target.xml:";
    if (starts_with(packet, "qSupported")) {
        reply(gdb,
              "PacketSize=%x;qXfer:features:read+;ReverseStep+;ReverseContinue+;QStartNoAckMode+",
              GDB_PACKET_SIZE);
    } else if (starts_with(packet, features)) {
        reply_description(gdb, packet + strlen(features));
    } else if (same_text(packet, "QStartNoAckMode")) {
        gdb->no_acks = true;
        reply(gdb, "OK");
    }
}

static void reply_outcome(Gdb *gdb, bool succeeded) {
    reply(gdb, succeeded ? "OK" : "E01");
}

static void answer(Gdb *gdb, const char *packet) {
    const char *rest = packet + 1;
    switch (*packet) {
    case '?': reply(gdb, "S%02x", gdb->signal); break;
    case 'g': reply_registers(gdb); break;
    case 'G': reply_outcome(gdb, write_all_registers(gdb, rest)); break;
    case 'P': reply_outcome(gdb, write_one_register(gdb, rest)); break;
    case 'm': reply_memory(gdb, rest); break;
    case 'M': reply_outcome(gdb, write_memory(gdb, rest)); break;
    case 'Z':
    case 'z': reply_outcome(gdb, change_point(gdb, rest, *packet == 'Z')); break;
    case 'c':
    case 's':
        if (!*rest) {
            move(gdb, FORWARD, *packet == 's');
        }
        break;
    case 'C':
    case 'S': move_with_signal(gdb, *packet == 'S'); break;
    case 'b':
        if (same_text(rest, "c") || same_text(rest, "s")) {
            move(gdb, BACKWARD, *rest == 's');
        }
        break;
    case 'H': reply(gdb, "OK"); break;
    case 'D':
        gdb->finished = gdb->detached = true;
        reply(gdb, "OK");
        break;
    case 'k': gdb->finished = true; return;
    default: answer_query(gdb, packet); break;
    }
    send_reply(gdb);
}

static void finish_packet(Gdb *gdb) {
    const bool intact = gdb->sum == gdb->claimed_sum;
    if (!gdb->no_acks) {
        gdb->send(gdb->link, (Bytes){(const uint8_t *)(intact ? "+" : "-"), 1});
    }
    if (intact && gdb->length > GDB_PACKET_SIZE) {
        reply_outcome(gdb, false);
        send_reply(gdb);
    } else if (intact) {
        gdb->packet[gdb->length] = '\0';
        answer(gdb, gdb->packet);
    }
}

static void receive_byte(Gdb *gdb, uint8_t byte) {
    if (byte == '$') {
        gdb->phase = GDB_IN_PACKET;
        gdb->length = gdb->sum = 0;
    } else if (gdb->phase == GDB_IN_PACKET && byte == '#') {
        gdb->phase = GDB_CHECKSUM_HIGH;
    } else if (gdb->phase == GDB_IN_PACKET) {
        gdb->sum += byte;
        if (gdb->length <= GDB_PACKET_SIZE) {
            gdb->packet[gdb->length++] = (char)byte;
        }
    } else if (gdb->phase == GDB_CHECKSUM_HIGH) {
        gdb->claimed_sum = (uint8_t)(digit_value(byte) << 4);
        gdb->phase = GDB_CHECKSUM_LOW;
    } else if (gdb->phase == GDB_CHECKSUM_LOW) {
        gdb->claimed_sum |= digit_value(byte);
        gdb->phase = GDB_BETWEEN;
        finish_packet(gdb);
    } else if (byte == '-' && gdb->frame.count) {
        gdb->send(gdb->link, buffer_bytes(&gdb->frame));
    }
}

void gdb_receive(Gdb *gdb, Bytes bytes) {
    for (size_t i = 0; i < bytes.size && !gdb->finished; i++) {
        receive_byte(gdb, bytes.data[i]);
    }
}

Gdb *gdb_new(Machine *machine, Observers *observers, GdbSender *send, void *link) {
    Arena *arena = machine->process->arena;
    Gdb *gdb = arena_new(arena, Gdb);
    *gdb = (Gdb){.control = {.context = gdb, .on_breakpoint = is_at_breakpoint},
                 .arena = arena,
                 .send = send,
                 .link = link,
                 .signal = GDB_SIGTRAP};
    control_attach(&gdb->control, machine, observers, arena);
    return gdb;
}
