// Showing the program: its source, and the instructions that each line became.
#include "common/disasm.h"
#include "sim/backtrace.h"
#include "sim/debug/debugger.h"

enum { LISTED_LINES = 10, LINE_INSTRUCTIONS = 12, PLAIN_INSTRUCTIONS = 16, MOST_BYTES = 1 << 16 };

static const char *marker(bool current, bool has_breakpoint) {
    return current ? "=>" : has_breakpoint ? " *" : "  ";
}

void show_instruction(Debugger *debugger, uint32_t address) {
    Machine *machine = debugger->machine;
    uint32_t word = 0;
    if (!memory_peek_word(&machine->memory, address, &word)) {
        say(debugger, "   0x%08x  (no memory there)\n", address);
        return;
    }
    const Op op = op_decode(word, address, false);
    const bool has_target = class_has_delay_slot(op_class(&op)) && op.primitive != PRIM_JR;
    const bool current = address == machine->cpu.pc;
    say(debugger, "%s 0x%08x  %08x  %s%s%s\n",
        marker(current, has_breakpoint_at(debugger, address)), address, word,
        disassemble(word, address).text, has_target ? label_suffix(debugger, op.imm) : "",
        current && machine->cpu.in_slot ? "  (delay slot)" : "");
}

static void show_source_line(Debugger *debugger, const LineRow *row) {
    const Text text = debuginfo_line_place(debugger->machine->debug, row->file, row->line).text;
    say(debugger, "%s:%u: %s\n", row->file->name, row->line,
        text.start ? text_printable(debugger->scratch, text_trim(text)) : "");
}

void show_position(Debugger *debugger) {
    Machine *machine = debugger->machine;
    const uint32_t pc = machine->cpu.pc;
    const LineRow *row = debuginfo_row(machine->debug, pc);
    Activation activation = {0};
    backtrace_level(machine, pc, 0, &activation);
    say(debugger, row ? "In %s, " : "In %s, which has no source lines:\n", activation.function);
    if (!row) {
        show_instruction(debugger, pc);
        return;
    }
    show_source_line(debugger, row);
    uint32_t address = pc & ~3U;
    while (pc - address < 2 * LINE_INSTRUCTIONS &&
           same_line(row, debuginfo_row(machine->debug, address - 4))) {
        address -= 4;
    }
    for (uint32_t shown = 0; same_line(row, debuginfo_row(machine->debug, address)); address += 4) {
        if (shown++ == LINE_INSTRUCTIONS) {
            say(debugger, "   ...\n");
            break;
        }
        show_instruction(debugger, address);
    }
}

bool command_frame(Debugger *debugger, const char *arguments) {
    (void)arguments;
    debugger_show_stop(debugger);
    return true;
}

// list

static bool line_has_breakpoint(Debugger *debugger, const LineRow *line) {
    vec_each (breakpoint, &debugger->breakpoints) {
        vec_each (address, &breakpoint->addresses) {
            if (!breakpoint->disabled &&
                same_line(line, debuginfo_row(debugger->machine->debug, *address))) {
                return true;
            }
        }
    }
    return false;
}

static bool find_source(Debugger *debugger, const char *text, LineRow *found) {
    uint32_t address = 0;
    if (is_line_location(text)) {
        found->file = find_line(debugger, text, &found->line);
        return found->file;
    }
    if (!evaluate_text(debugger, *text ? text + (*text == '*') : "$pc", WANT_ADDRESS, &address)) {
        return false;
    }
    const LineRow *row = debuginfo_row(debugger->machine->debug, address);
    *found = row ? *row : (LineRow){0};
    if (!found->file) {
        complain(debugger, "0x%08x has no source line; try `disassemble`", address);
    }
    return found->file;
}

static bool list_lines(Debugger *debugger, LineRow line, uint32_t last) {
    DebugInfo *debug = debugger->machine->debug;
    const LineRow *current = debuginfo_row(debug, debugger->machine->cpu.pc);
    if (!debuginfo_line_place(debug, line.file, 1).text.start) {
        return complain(debugger, "cannot read %s", line.file->path);
    }
    if (!debuginfo_line_place(debug, line.file, line.line).text.start) {
        return complain(debugger, "%s ends before line %u", line.file->name, line.line);
    }
    for (; line.line <= last; line.line++) {
        const Text text = debuginfo_line_place(debug, line.file, line.line).text;
        if (!text.start) {
            break;
        }
        // Its tabs must line up, so it starts at a tab stop.
        say(debugger, "%s%4u  ",
            marker(same_line(&line, current), line_has_breakpoint(debugger, &line)), line.line);
        for (uint32_t start = 0, end = 0; end <= text.length; end++) {
            if (end == text.length || text.start[end] == '\t') {
                say(debugger, "%s%c",
                    text_printable(debugger->scratch, (Text){text.start + start, end - start}),
                    end == text.length ? '\n' : '\t');
                start = end + 1;
            }
        }
    }
    debugger->list_file = line.file;
    debugger->list_line = line.line;
    return true;
}

// Cuts "A, B" in two. Returns B, or null.
static const char *split_at_comma(Debugger *debugger, const char **text) {
    const char *comma = strchr(*text, ',');
    if (comma) {
        const Text first = text_trim((Text){*text, (uint32_t)(comma - *text)});
        *text = arena_copy(debugger->scratch, first.start, first.length);
    }
    return comma ? comma + 1 + strspn(comma + 1, " \t") : NULL;
}

bool command_list(Debugger *debugger, const char *arguments) {
    LineRow first = {.file = debugger->list_file, .line = debugger->list_line};
    if (first.file && (!*arguments || debugger->repeating)) {
        return list_lines(debugger, first, first.line + LISTED_LINES - 1);
    }
    const char *end = split_at_comma(debugger, &arguments);
    LineRow last = {0};
    if (!find_source(debugger, arguments, &first) || (end && !find_source(debugger, end, &last))) {
        return false;
    }
    if (!end) {
        first.line = (uint32_t)max_u64(first.line, LISTED_LINES / 2) - LISTED_LINES / 2 + 1;
    }
    return list_lines(debugger, first, end ? last.line : first.line + LISTED_LINES - 1);
}

// disassemble

static bool is_called(Machine *machine, const Label *label) {
    for (uint32_t address = label->section_end - 4; op_at(machine, address); address -= 4) {
        const Op *op = op_at(machine, address);
        if ((op->flags & LINKS) && op->imm == label->address) {
            return true;
        }
    }
    return false;
}

// Hand-written code seldom marks its functions, so one also starts at any label that is called.
static bool starts_function(Machine *machine, const Label *label) {
    return label->is_code && (label->is_function || label->is_global ||
                              same_text(label->name, "__end_of_text") || is_called(machine, label));
}

static Range function_around(Machine *machine, uint32_t address) {
    const Labels *labels = debuginfo_labels(machine->debug);
    const Label *nearest = debuginfo_label_before(machine->debug, address);
    if (!nearest || address >= nearest->section_end) {
        return (Range){address, 4 * PLAIN_INSTRUCTIONS};
    }
    const Label *first = nearest;
    while (first > labels->items && first[-1].section_end == nearest->section_end &&
           !starts_function(machine, first)) {
        first--;
    }
    const Label *next = nearest + 1;
    const Label *end = labels->items + labels->count;
    while (next < end && next->address < nearest->section_end && !starts_function(machine, next)) {
        next++;
    }
    const uint64_t stop = min_u64(next < end ? next->address : UINT32_MAX, nearest->section_end);
    return (Range){first->address, (uint32_t)stop - first->address};
}

bool command_disassemble(Debugger *debugger, const char *arguments) {
    Machine *machine = debugger->machine;
    const char *end = split_at_comma(debugger, &arguments);
    const Words start = find_location(debugger, debugger->scratch, arguments);
    uint32_t limit = 0;
    if (!start.count || (end && !evaluate_text(debugger, end, WANT_ADDRESS, &limit))) {
        return false;
    }
    const uint32_t from = start.items[0];
    const Range range =
        end ? (Range){from, *end == '+' ? limit : limit - from} : function_around(machine, from);
    if (range.size > MOST_BYTES) {
        return complain(debugger, "that is too much; give a range, as in: disassemble $pc, +40");
    }
    const LineRow *last = NULL;
    for (uint32_t address = range.start; address - range.start < range.size; address += 4) {
        const Label *label = debuginfo_label_before(machine->debug, address);
        const LineRow *row = debuginfo_row(machine->debug, address);
        if (label && label->address == address) {
            say(debugger, "<%s>\n", label->name);
        }
        if (row && !same_line(row, last)) {
            show_source_line(debugger, row);
        }
        last = row;
        show_instruction(debugger, address);
    }
    return true;
}
