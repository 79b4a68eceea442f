// Looking at registers and memory, and changing them.
#include "sim/backtrace.h"
#include "sim/debug/debugger.h"
#include "sim/observe/values.h"

#include <ctype.h>
#include <inttypes.h>

enum { LONGEST_STRING = 400, MAX_COUNT = 1 << 16 };

// What follows the '/' of `print` or `x`. A part that is left out is 0.
typedef struct {
    uint32_t count;
    char format, size;
} Layout;

const char *label_suffix(Debugger *debugger, uint32_t address) {
    const char *name = debuginfo_describe(debugger->machine->debug, address);
    return name ? arena_printf(debugger->scratch, " <%s>", name) : "";
}

static void add_character(Arena *arena, Buffer *text, uint8_t byte, uint8_t quote) {
    static const char special[] = "\n\t\r\\";
    const char *found = strchr(special, byte);
    if (found) {
        buffer_printf(arena, text, "\\%c", "ntr\\0"[found - special]);
    } else if (byte == quote) {
        buffer_printf(arena, text, "\\%c", quote);
    } else {
        buffer_printf(arena, text, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
    }
}

// Moves `*address` past the string.
static const char *string_text(Debugger *debugger, uint32_t *address) {
    Buffer text = {0};
    uint8_t byte = 1;
    for (uint32_t i = 0; byte && i < LONGEST_STRING; i++) {
        if (!memory_peek(&debugger->machine->memory, *address, &byte, 1)) {
            break;
        }
        ++*address;
        if (byte) {
            add_character(debugger->scratch, &text, byte, '"');
        }
    }
    return byte && !text.count
               ? "(no memory there)"
               : arena_printf(debugger->scratch, "\"%s\"%s", buffer_text(debugger->scratch, &text),
                              byte ? "..." : "");
}

const char *value_text(Debugger *debugger, uint64_t bits, Type type) {
    Arena *arena = debugger->scratch;
    const uint32_t word = (uint32_t)bits;
    switch (type) {
    case TYPE_DOUBLE: return arena_printf(arena, "%s", double_text(bits).text);
    case TYPE_SINGLE: return arena_printf(arena, "%s", single_text(word).text);
    case TYPE_UNSIGNED: return arena_printf(arena, "%u (0x%08x)", word, word);
    default:
        return arena_printf(arena, "%s%s", word_text(word).text,
                            word >= COMPACT_END ? label_suffix(debugger, word) : "");
    }
}

static const char *formatted(Debugger *debugger, uint64_t bits, uint32_t size, char format) {
    Arena *arena = debugger->scratch;
    Buffer text = {0};
    bits = size < 8 ? bits & low_mask(8 * size) : bits;
    uint32_t word = (uint32_t)bits;
    switch (format) {
    case 'd':
        return arena_printf(arena, "%" PRId64,
                            size < 8 ? (int32_t)sign_extend(word, 8 * size) : (int64_t)bits);
    case 'u': return arena_printf(arena, "%" PRIu64, bits);
    case 'f': return value_text(debugger, bits, size == 8 ? TYPE_DOUBLE : TYPE_SINGLE);
    case 'a': return arena_printf(arena, "0x%08x%s", word, label_suffix(debugger, word));
    case 's': return string_text(debugger, &word);
    case 'c':
        add_character(arena, &text, (uint8_t)word, '\'');
        return arena_printf(arena, "%u '%s'", (uint8_t)word, buffer_text(arena, &text));
    case 't':
        for (uint32_t bit = 8 * size; bit-- > 0;) {
            buffer_append(arena, &text, bits >> bit & 1 ? "1" : "0", 1);
        }
        return buffer_text(arena, &text);
    default: return arena_printf(arena, "0x%0*" PRIx64, (int)(2 * size), bits);
    }
}

static bool take_layout(Debugger *debugger, const char **arguments, const char *formats,
                        const char *sizes, Layout *layout) {
    *layout = (Layout){0};
    if (**arguments != '/') {
        return true;
    }
    const char *letter = take_word(debugger, arguments) + 1;
    for (; *sizes && isdigit((unsigned char)*letter); letter++) {
        layout->count = 10 * layout->count + (uint32_t)(*letter - '0');
        if (layout->count > MAX_COUNT) {
            return complain(debugger, "the count can be at most %d", MAX_COUNT);
        }
    }
    for (; *letter; letter++) {
        if (!strchr(formats, *letter) && !strchr(sizes, *letter)) {
            return complain(debugger, "'%c' is not one of the letters %s%s; see `help`", *letter,
                            formats, sizes);
        }
        *(strchr(sizes, *letter) ? &layout->size : &layout->format) = *letter;
    }
    return true;
}

// print and display

static bool read_display(Debugger *debugger, Arena *arena, const char *text, Display *display) {
    Layout layout;
    if (!take_layout(debugger, &text, "duxtcfas", "", &layout)) {
        return false;
    }
    const Wanted wanted = layout.format == 's' ? WANT_ADDRESS : WANT_VALUE;
    *display = (Display){arena_copy(arena, text, strlen(text)),
                         parse_expression(debugger, arena, text, wanted), layout.format};
    return display->node;
}

static bool show_display(Debugger *debugger, const Display *display) {
    const Node *node = display->node;
    uint64_t bits = 0;
    if (!evaluate(debugger, node, &bits)) {
        return false;
    }
    say(debugger, "%s = %s", display->text,
        display->format ? formatted(debugger, bits, type_size(node->type), display->format)
                        : value_text(debugger, bits, node->type));
    if (node->is_label) {
        say(debugger, ", stored at 0x%08x", (uint32_t)node->left->number);
    } else if (node->kind == NODE_REGISTER && node->type == TYPE_SINGLE && node->number % 2 == 0 &&
               debugger->machine->cpu.regs[node->number + 1]) {
        say(debugger, "; as a double, %s",
            double_text(cpu_pair(&debugger->machine->cpu, (uint32_t)node->number)).text);
    }
    say(debugger, "\n");
    return true;
}

void show_displays(Debugger *debugger) {
    vec_each (display, &debugger->displays) {
        show_display(debugger, display);
    }
}

void displays_rebind(Debugger *debugger) {
    uint32_t kept = 0;
    vec_each (display, &debugger->displays) {
        display->node = parse_expression(debugger, debugger->arena, display->text,
                                         display->format == 's' ? WANT_ADDRESS : WANT_VALUE);
        if (display->node) {
            debugger->displays.items[kept++] = *display;
        }
    }
    debugger->displays.count = kept;
}

bool command_print(Debugger *debugger, const char *arguments) {
    Display display;
    return read_display(debugger, debugger->scratch, arguments, &display) &&
           show_display(debugger, &display);
}

bool command_display(Debugger *debugger, const char *arguments) {
    Display display;
    if (!read_display(debugger, debugger->arena, arguments, &display)) {
        return false;
    }
    vec_add(debugger->arena, &debugger->displays, display);
    return show_display(debugger, &display);
}

bool command_undisplay(Debugger *debugger, const char *arguments) {
    (void)arguments;
    debugger->displays.count = 0;
    return true;
}

// x

// Shows up to a line's worth of `*count` items, and moves past them.
static bool examine_line(Debugger *debugger, Layout *layout) {
    uint32_t *address = &debugger->next_address;
    const Type type = layout->size == 'b'   ? TYPE_BYTE
                      : layout->size == 'h' ? TYPE_HALF
                      : layout->size == 'g' ? TYPE_DOUBLE
                                            : TYPE_WORD;
    const uint32_t size = type_size(type);
    const uint32_t per_line = strchr("sif", layout->format) ? 1 : size < 4 ? 8 : 16 / size;
    if (!memory_allows(&debugger->machine->memory, *address, size, PAGE_MAPPED)) {
        return complain(debugger, "there is no memory at 0x%08x", *address);
    }
    if (layout->format == 'i') {
        show_instruction(debugger, *address);
        *address += 4;
        layout->count--;
        return true;
    }
    say(debugger, "0x%08x%s:", *address, label_suffix(debugger, *address));
    for (uint32_t i = 0; i < per_line && layout->count; i++, layout->count--) {
        const Node item = {NODE_MEMORY, type, .left = &(Node){NODE_CONSTANT, .number = *address}};
        uint64_t bits = 0;
        if (expression_evaluate(&item, debugger->machine, &bits)) {
            break;
        }
        const bool is_string = layout->format == 's';
        say(debugger, " %*s", size < 4 ? 7 : 11,
            is_string ? string_text(debugger, address)
                      : formatted(debugger, bits, size, layout->format));
        *address += is_string ? 0 : size;
    }
    say(debugger, "\n");
    return true;
}

// The format and size carry over from the last time, as in gdb.
static void complete_layout(Debugger *debugger, Layout *layout) {
    const bool was_text = debugger->last_format && strchr("sic", debugger->last_format);
    if (!layout->format) {
        layout->format = 'x';
        if (debugger->last_format && !(was_text && layout->size)) {
            layout->format = debugger->last_format;
        }
    }
    if (layout->format == 's' || (layout->format == 'c' && !layout->size)) {
        layout->size = 'b';
    } else if (strchr("ia", layout->format) || (layout->format == 'f' && layout->size != 'g')) {
        layout->size = 'w';
    } else if (!layout->size && !was_text) {
        layout->size = debugger->last_size;
    }
    layout->count = layout->count ? layout->count : 1;
    debugger->last_format = layout->format;
    debugger->last_size = layout->size;
}

bool command_examine(Debugger *debugger, const char *arguments) {
    Layout layout;
    if (!take_layout(debugger, &arguments, "duxtcfasi", "bhwg", &layout)) {
        return false;
    }
    const bool goes_on = debugger->repeating || (!*arguments && debugger->last_format);
    if (!goes_on && !evaluate_text(debugger, arguments, WANT_ADDRESS, &debugger->next_address)) {
        return false;
    }
    complete_layout(debugger, &layout);
    while (layout.count) {
        if (!examine_line(debugger, &layout)) {
            return false;
        }
    }
    return true;
}

// set

static bool store(Debugger *debugger, const Node *target, uint64_t bits) {
    Control *control = &debugger->control;
    const uint32_t size = type_size(target->type);
    const uint32_t reg = (uint32_t)target->number;
    uint64_t address = 0;
    uint8_t bytes[8];
    if (target->kind == NODE_MEMORY) {
        write_sized(bytes, bits, size, debugger->machine->memory.big_endian);
        return evaluate(debugger, target->left, &address) &&
               (control_set_memory(control, (uint32_t)address, bytes, size) ||
                complain(debugger, "there is no memory at 0x%08x", (uint32_t)address));
    }
    if (target->kind == NODE_PC) {
        Cpu cpu = debugger->machine->cpu;
        cpu.pc = (uint32_t)bits;
        control_set_cpu(control, &cpu);
        return true;
    }
    if (target->kind != NODE_REGISTER || reg == REG_ZERO) {
        return complain(debugger, "only memory, or a register other than $zero, can be set");
    }
    for (uint32_t half = 0; half < size / 4; half++) {
        control_set_register(control, reg + half, (uint32_t)(bits >> 32 * half));
        debugger->shown.regs[reg + half] = debugger->machine->cpu.regs[reg + half];
    }
    return true;
}

bool command_set(Debugger *debugger, const char *arguments) {
    Arena *arena = debugger->scratch;
    if (starts_with(arguments, "var ") || starts_with(arguments, "variable ")) {
        take_word(debugger, &arguments);
    }
    const char *equals = strchr(arguments, '=');
    if (!equals) {
        return complain(debugger, "say what to set and its value, as in: set $t0 = 5");
    }
    const Text name = text_trim((Text){arguments, (uint32_t)(equals - arguments)});
    Display target = {arena_copy(arena, name.start, name.length)};
    target.node = parse_expression(debugger, arena, target.text, WANT_VALUE);
    Node *value = target.node ? parse_expression(debugger, arena, equals + 1, WANT_VALUE) : NULL;
    const bool had_future = history_is_past(&debugger->control.history);
    const bool had_observers = debugger->control.observers->list.count;
    uint64_t bits = 0;
    if (!value || !evaluate(debugger, expression_cast(arena, value, target.node->type), &bits) ||
        !store(debugger, target.node, bits)) {
        return false;
    }
    if (had_future) {
        say(debugger, "This changes the past, so the recorded future is dropped: from here on, "
                      "the program reads the same input again, and prints afresh.\n");
    }
    if (had_future && had_observers) {
        say(debugger, "--check, --trace and the like are off until the next `run`.\n");
    }
    return show_display(debugger, &target);
}

// registers and backtrace

static void show_integer_registers(Debugger *debugger) {
    enum { ROWS = 17 };
    const Cpu *cpu = &debugger->machine->cpu;
    for (uint32_t row = 0; row < ROWS; row++) {
        const uint32_t left = row < 16 ? row : REG_HI;
        const uint32_t right = row < 16 ? row + 16 : REG_LO;
        say(debugger, "%-5s 0x%08x %11d     %-5s 0x%08x %11d\n", reg_name(left), cpu->regs[left],
            (int32_t)cpu->regs[left], reg_name(right), cpu->regs[right], (int32_t)cpu->regs[right]);
    }
    say(debugger, "$pc   0x%08x%s\n", cpu->pc, label_suffix(debugger, cpu->pc));
    if (debugger->machine->handler) {
        say(debugger, "Status 0x%08x  Cause 0x%08x  EPC 0x%08x  BadVAddr 0x%08x\n", cpu->cp0.status,
            cp0_read(debugger->machine, CP0_CAUSE), cpu->cp0.epc, cpu->cp0.bad_address);
    }
}

static void show_float_registers(Debugger *debugger) {
    const Cpu *cpu = &debugger->machine->cpu;
    for (uint32_t reg = REG_F0; reg < REG_HI; reg += 2) {
        say(debugger, "%-4s %-26s $d%-2u %s\n%-4s %s\n", reg_name(reg),
            register_text(cpu, reg).text, reg - REG_F0, double_text(cpu_pair(cpu, reg)).text,
            reg_name(reg + 1), register_text(cpu, reg + 1).text);
    }
    for (uint32_t reg = REG_FCC0; reg < REG_COUNT; reg++) {
        say(debugger, "%s %u%s", reg_name(reg), cpu->regs[reg], reg + 1 < REG_COUNT ? "  " : "\n");
    }
}

bool command_registers(Debugger *debugger, const char *arguments) {
    const bool all = same_text(arguments, "all");
    if (all || !*arguments) {
        show_integer_registers(debugger);
    }
    if (all || same_text(arguments, "float")) {
        show_float_registers(debugger);
        return true;
    }
    bool known = true;
    while (known && *arguments) {
        const char *name = take_word(debugger, &arguments);
        known =
            command_print(debugger, arena_printf(debugger->scratch, "$%s", name + (*name == '$')));
    }
    return known;
}

bool command_backtrace(Debugger *debugger, const char *arguments) {
    (void)arguments;
    const Strings lines = backtrace_lines(debugger->machine, debugger->machine->cpu.pc);
    vec_each (line, &lines) {
        say(debugger, "  %s\n", *line);
    }
    return true;
}
