// What the parts of the built-in debugger share. repl.c reads lines, commands.c finds each line's
// command, and motion.c, breakpoints.c, inspect.c, listing.c and stack.c carry them out.
#pragma once

#include "sim/debug/control.h"
#include "sim/debug/expression.h"
#include "sim/debug/repl.h"

// A breakpoint or a watchpoint.
typedef struct {
    uint32_t number; // 0 for the one that `until` uses
    const char *text;
    Words addresses;
    Node *watched;
    uint64_t value, old_value; // of what is watched; see NO_VALUE
    Node *condition;
    const char *condition_text;
    uint64_t hits;
    bool temporary, disabled;
    bool triggered; // by the current move
    bool chosen;    // by the current command
} Breakpoint;

typedef struct {
    const char *text;
    Node *node;
    char format;
} Display;

typedef enum { UNTIL_STOPPED, BY_INSTRUCTION, BY_LINE, OUT_OF_CALL } Stride;

typedef struct {
    Stride stride;
    bool over_calls;
    Direction direction;
} Motion;

typedef struct {
    Control control;
    Machine *machine;
    Launcher launcher;
    Arena *arena;   // lasts as long as the session
    Arena *scratch; // lasts for one command
    Buffer output;
    bool quitting;
    bool repeating; // the command is being repeated by an empty line

    VEC(Breakpoint) breakpoints;
    uint32_t last_number;
    bool watching;
    VEC(Display) displays;

    bool fresh; // it has not moved since the start, so a breakpoint here is still to come
    Motion motion;
    uint32_t start_depth;
    Cpu shown; // as of the last stop

    const LineFile *list_file; // where a plain `list` goes on, if not null
    uint32_t list_line;
    uint32_t next_address; // where a plain `x` goes on
    char last_format, last_size;
} Debugger;

// Each returns false after saying what was wrong. The arguments have no spaces around them.
typedef bool CommandFunction(Debugger *debugger, const char *arguments);

#define COMMAND(name, aliases, function, ...) CommandFunction command_##function;
#include "sim/debug/commands.def"

// commands.c

void say(Debugger *debugger, const char *format, ...) PRINTF_LIKE(2, 3);
bool complain(Debugger *debugger, const char *format, ...) PRINTF_LIKE(2, 3); // returns false
void debugger_flush(Debugger *debugger);

// Returns whether an empty line should repeat the command.
bool debugger_execute(Debugger *debugger, const char *line);
Strings debugger_command_names(Arena *arena);

// These complain if they fail.
Node *parse_expression(Debugger *debugger, Arena *arena, const char *text, Wanted wanted);
bool evaluate(Debugger *debugger, const Node *node, uint64_t *bits);
bool evaluate_text(Debugger *debugger, const char *text, Wanted wanted, uint32_t *value);

// Cuts the first word off `*text`.
const char *take_word(Debugger *debugger, const char **text);

// motion.c

// Takes charge of a machine at the start of its program.
void debugger_begin(Debugger *debugger);
void debugger_show_stop(Debugger *debugger);

// places.c

// The addresses that a label, LINE, FILE:LINE or address stands for. None after a complaint.
Words find_location(Debugger *debugger, Arena *arena, const char *text);
const LineFile *find_line(Debugger *debugger, const char *text, uint32_t *line);
bool is_line_location(const char *text);
bool is_number(const char *text);

// breakpoints.c

void breakpoints_prepare(Debugger *debugger);
bool breakpoints_hit(void *debugger);
bool watchpoints_hit(Debugger *debugger);
void breakpoints_report(Debugger *debugger);
void breakpoints_rebind(Debugger *debugger);
bool breakpoints_list(Debugger *debugger);
bool has_breakpoint_at(const Debugger *debugger, uint32_t address);

// inspect.c and listing.c

const char *value_text(Debugger *debugger, uint64_t bits, Type type);
void show_displays(Debugger *debugger);
void displays_rebind(Debugger *debugger);
void show_position(Debugger *debugger);
void show_instruction(Debugger *debugger, uint32_t address);

// " <table+8>", or "".
const char *label_suffix(Debugger *debugger, uint32_t address);

static inline bool same_line(const LineRow *a, const LineRow *b) {
    return a && b && a->line == b->line && a->file == b->file;
}
