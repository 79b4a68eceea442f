// Reads commands. A terminal gets libedit. Anything else is read through the program's own Console,
// so that commands and the program's input can share one stream, line by line.
#include "sim/debug/debugger.h"
#include "sim/os/process.h"

#include <histedit.h>
#include <locale.h>
#include <unistd.h>

#define PROMPT "(mrun) "
enum { REMEMBERED_LINES = 500, LONGEST_LINE = 1 << 16, SHOWN_COMPLETIONS = 100 };

// Completion

static Strings names_for(Debugger *debugger, Text word, bool is_command) {
    Arena *arena = debugger->scratch;
    Strings names = {0};
    if (is_command) {
        return debugger_command_names(arena);
    }
    if (word.length && word.start[0] == '$') {
        vec_add(arena, &names, "$pc");
        for (uint32_t reg = 0; reg < REG_COUNT; reg++) {
            vec_add(arena, &names, reg_name(reg));
        }
        return names;
    }
    vec_each (label, debuginfo_labels(debugger->machine->debug)) {
        if (word.length || label->name[0] != '_') {
            vec_add(arena, &names, label->name);
        }
    }
    return names;
}

static unsigned char complete(EditLine *editor, int key) {
    (void)key;
    Debugger *debugger = NULL;
    el_get(editor, EL_CLIENTDATA, &debugger);
    const LineInfo *line = el_line(editor);
    const bool is_command = !memchr(line->buffer, ' ', (size_t)(line->cursor - line->buffer)) ||
                            starts_with(line->buffer, "help ");
    const char *start = line->cursor;
    while (start > line->buffer && !strchr(is_command ? " " : " ()[*&+-=<>!|,", start[-1])) {
        start--;
    }
    const Text word = {start, (uint32_t)(line->cursor - start)};
    const Strings names = names_for(debugger, word, is_command);
    Strings matches = {0};
    size_t common = SIZE_MAX;
    vec_each (name, &names) {
        if (strncmp(*name, word.start, word.length) == 0) {
            vec_add(debugger->scratch, &matches, *name);
            common = min_u64(common, strlen(*name));
            while (strncmp(*name, matches.items[0], common) != 0) {
                common--;
            }
        }
    }
    if (matches.count == 0) {
        return CC_REFRESH_BEEP;
    }
    if (matches.count == 1 || common > word.length) {
        el_insertstr(editor,
                     arena_printf(debugger->scratch, "%.*s%s", (int)(common - word.length),
                                  matches.items[0] + word.length, matches.count == 1 ? " " : ""));
        return CC_REFRESH;
    }
    for (uint32_t i = 0; i < matches.count && i < SHOWN_COMPLETIONS; i++) {
        say(debugger, "%s%s", i ? "  " : "\n", matches.items[i]);
    }
    say(debugger, matches.count > SHOWN_COMPLETIONS ? "  ...\n" : "\n");
    debugger_flush(debugger);
    return CC_REDISPLAY;
}

// From a terminal

static const char *prompt(EditLine *editor) {
    (void)editor;
    return PROMPT;
}

// Ctrl-C abandons the line that is being typed. Any other signal ends the session.
static bool was_ctrl_c(Machine *machine) {
    const bool pressed = machine->signal == SIGNAL_CTRL_C;
    machine->signal = pressed ? 0 : machine->signal;
    return pressed;
}

static void finish_command(Debugger *debugger) {
    debugger_flush(debugger);
    arena_free(debugger->scratch);
    if (!was_ctrl_c(debugger->machine) && debugger->machine->signal) {
        debugger->machine->stop = (Stop){0};
        debugger->quitting = machine_notice_signal(debugger->machine);
    }
}

static void read_from_terminal(Debugger *debugger) {
    setlocale(LC_CTYPE, "");
    EditLine *editor = el_init("mrun", stdin, stderr, stderr);
    History *typed = history_init();
    HistEvent event;
    history(typed, &event, H_SETSIZE, REMEMBERED_LINES);
    history(typed, &event, H_SETUNIQUE, 1);
    el_set(editor, EL_CLIENTDATA, debugger);
    el_set(editor, EL_PROMPT, prompt);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_HIST, history, typed);
    el_set(editor, EL_ADDFN, "complete", "Complete a command, label or register", complete);
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    const char *last = NULL; // what Enter repeats
    while (!debugger->quitting) {
        int length = 0;
        host_set_typing(TYPING_LINES);
        const char *line = el_gets(editor, &length);
        debugger->repeating = line && line[strspn(line, " \t\n")] == '\0';
        if (!line) {
            say(debugger, "\n");
            debugger->quitting = !debugger->machine->signal;
        } else if (!debugger->repeating) {
            history(typed, &event, H_ENTER, line);
            last = debugger_execute(debugger, line)
                       ? arena_copy(debugger->arena, line, strlen(line))
                       : NULL;
        } else if (last) {
            debugger_execute(debugger, last);
        }
        finish_command(debugger);
    }
    history_end(typed);
    el_end(editor);
}

// From a script

// Each command is echoed, so that the output reads like a session at a terminal.
static void read_from_script(Debugger *debugger) {
    Machine *machine = debugger->machine;
    while (!debugger->quitting) {
        Buffer line = {0};
        int32_t byte = 0;
        machine->stop = (Stop){0};
        while ((byte = console_get(machine->process->console, machine)) >= 0 && byte != '\n') {
            if (line.count < LONGEST_LINE) {
                vec_add(debugger->scratch, &line, (uint8_t)byte);
            }
        }
        const char *command = buffer_text(debugger->scratch, &line);
        const Text text = text_trim((Text){command, line.count});
        if (text.length && byte != CONSOLE_STOPPED) {
            say(debugger, PROMPT "%s\n", text_printable(debugger->scratch, text));
            if (line.count < LONGEST_LINE) {
                debugger_execute(debugger, command);
            } else {
                complain(debugger, "the line is too long");
            }
        }
        debugger->quitting |= byte < 0;
        finish_command(debugger);
    }
}

void repl_run(Machine *machine, Observers *observers, Launcher launcher) {
    Arena *arena = machine->diag->arena;
    Debugger *debugger = arena_new(arena, Debugger);
    *debugger = (Debugger){
        .control = {.observers = observers, .context = debugger, .on_breakpoint = breakpoints_hit},
        .machine = machine,
        .launcher = launcher,
        .arena = arena,
        .scratch = arena_child(arena)};
    debugger_begin(debugger);
    say(debugger, "Stopped at the start. `help` lists the commands.\n");
    debugger_show_stop(debugger);
    debugger_flush(debugger);
    if (host_is_terminal(STREAM_IN)) {
        read_from_terminal(debugger);
    } else {
        read_from_script(debugger);
    }
    control_finish(&debugger->control);
}
