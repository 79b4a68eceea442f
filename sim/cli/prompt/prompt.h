// What the parts of the debugger's prompt share. repl.c reads lines, commands.c finds each line's
// command, and the other files carry the commands out and put the results into words.
#pragma once

#include "sim/cli/prompt/repl.h"
#include "sim/debug/debugger.h"

typedef struct {
    const char *text;
    Node *node;
    char format;
} Display;

typedef struct {
    Debugger debugger;
    Machine *machine;
    Launcher launcher;
    Arena *arena;   // lasts as long as the session
    Arena *scratch; // lasts for one command
    Buffer output;
    bool quitting;
    bool repeating; // the command is being repeated by an empty line

    VEC(Display) displays;
    Cpu shown;             // as of the last stop
    uint32_t list_line;    // where a plain `list` goes on, in the debugger's current file
    uint32_t next_address; // where a plain `x` goes on
    char last_format, last_size;
} Prompt;

// Each returns false after saying what was wrong. The arguments have no spaces around them.
typedef bool CommandFunction(Prompt *prompt, const char *arguments);
#define COMMAND(name, aliases, function, ...) CommandFunction command_##function;
#include "sim/cli/prompt/commands.def"

// commands.c

// These first show any problems that the debugger has had.
void say(Prompt *prompt, const char *format, ...) PRINTF_LIKE(2, 3);
bool complain(Prompt *prompt, const char *format, ...) PRINTF_LIKE(2, 3); // returns false
void prompt_flush(Prompt *prompt);

// Returns whether an empty line should repeat the command.
bool prompt_execute(Prompt *prompt, const char *line);
Strings prompt_command_names(Arena *arena);

// Cuts the first word off `*text`.
const char *take_word(Prompt *prompt, const char **text);

// motion_commands.c and breakpoint_commands.c

// Takes charge of a machine at the start of its program.
void prompt_begin(Prompt *prompt, Observers *observers);
void prompt_show_stop(Prompt *prompt);
bool breakpoints_list(Prompt *prompt);

// inspect.c and listing.c

const char *value_text(Prompt *prompt, uint64_t bits, Type type);
void show_displays(Prompt *prompt);
void displays_rebind(Prompt *prompt);
void show_position(Prompt *prompt);
void show_instruction(Prompt *prompt, uint32_t address);
