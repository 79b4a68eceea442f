// From a line of text to its command, and the small services that every command needs.
#include "common/base/file.h"
#include "common/base/suggest.h"
#include "sim/cli/prompt/prompt.h"
#include "sim/debug/debugger.h"
#include "sim/os/process/process.h"

typedef struct {
    const char *name, *aliases;
    CommandFunction *function;
    bool repeats;
    const char *arguments, *help;
} DebugCommand;

static const DebugCommand commands[] = {
#define COMMAND(name, aliases, function, ...) {name, aliases, command_##function, __VA_ARGS__},
#include "sim/cli/prompt/commands.def"
};

static void show_problems(Prompt *prompt) {
    vec_each (problem, &prompt->debugger.problems) {
        buffer_printf(prompt->arena, &prompt->output, "error: %s\n",
                      text_printable(prompt->scratch, text_of(*problem)));
    }
    prompt->debugger.problems.count = 0;
}

void say(Prompt *prompt, const char *format, ...) {
    enum { FLUSH_SIZE = 1 << 16 };
    show_problems(prompt);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(prompt->arena, &prompt->output, format, arguments);
    va_end(arguments);
    if (prompt->output.count >= FLUSH_SIZE) {
        prompt_flush(prompt);
    }
}

bool complain(Prompt *prompt, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(prompt->scratch, format, arguments);
    va_end(arguments);
    return debugger_fail(&prompt->debugger, "%s", message);
}

void prompt_flush(Prompt *prompt) {
    show_problems(prompt);
    console_end_line(process_of(prompt->machine)->console);
    file_write_descriptor(STREAM_ERROR, buffer_bytes(&prompt->output));
    prompt->output.count = 0;
}

const char *take_word(Prompt *prompt, const char **text) {
    const size_t length = strcspn(*text, " \t");
    const char *word = arena_copy(prompt->scratch, *text, length);
    *text += length + strspn(*text + length, " \t");
    return word;
}

Strings prompt_command_names(Arena *arena) {
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        vec_add(arena, &names, commands[i].name);
    }
    return names;
}

// By any of its names, or by a beginning that no other command has.
static const DebugCommand *find_command(Prompt *prompt, const char *word) {
    const DebugCommand *found = NULL;
    uint32_t matches = 0;
    Buffer candidates = {0};
    Suggestion suggestion = suggest_for(word);
    for (const DebugCommand *command = commands; command < commands + COUNT_OF(commands);
         command++) {
        Strings aliases = {0};
        strings_split(prompt->scratch, &aliases, command->aliases, " ");
        if (same_text(word, command->name) || strings_contain(&aliases, word)) {
            return command;
        }
        if (*word && starts_with(command->name, word)) {
            buffer_printf(prompt->scratch, &candidates, "%s%s", matches++ ? ", " : "",
                          command->name);
            found = command;
        }
        suggest_consider(&suggestion, command->name);
    }
    if (matches > 1) {
        complain(prompt, "'%s' could be %s", word, buffer_text(prompt->scratch, &candidates));
    } else if (!found && suggestion.best) {
        complain(prompt, "there is no command '%s'; did you mean '%s'?", word, suggestion.best);
    } else if (!found) {
        complain(prompt, "there is no command '%s'; `help` lists them", word);
    }
    return matches == 1 ? found : NULL;
}

bool prompt_execute(Prompt *prompt, const char *line) {
    const Text text = text_trim((Text){line, (uint32_t)strlen(line)});
    line = arena_copy(prompt->scratch, text.start, text.length);
    if (!*line || *line == '#') {
        return false;
    }
    const size_t length = strcspn(line + 1, " \t/$*") + 1;
    const char *arguments = line + length + strspn(line + length, " \t");
    const DebugCommand *command = find_command(prompt, arena_copy(prompt->scratch, line, length));
    if (command && *arguments && !*command->arguments) {
        return complain(prompt, "`%s` takes no arguments", command->name);
    }
    return command && command->function(prompt, arguments) && command->repeats;
}

static void describe(Prompt *prompt, const DebugCommand *command) {
    enum { HELP_COLUMN = 30 };
    const char *usage = arena_printf(prompt->scratch, "%s %s", command->name, command->arguments);
    if (strlen(usage) > HELP_COLUMN) {
        say(prompt, "  %s\n", usage);
        usage = "";
    }
    say(prompt, "  %-*s %s", HELP_COLUMN, usage, command->help);
    if (*command->aliases) {
        say(prompt, " (%s)", command->aliases);
    }
    say(prompt, "\n");
}

bool command_help(Prompt *prompt, const char *arguments) {
    const DebugCommand *wanted = *arguments ? find_command(prompt, arguments) : NULL;
    if (*arguments && !wanted) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (!wanted || wanted == &commands[i]) {
            describe(prompt, &commands[i]);
        }
    }
    if (!wanted || strstr(wanted->arguments, "EXPR")) {
        say(prompt, "An EXPR has C's operators, and values such as: $t0  $f2  $d2 (a double)  "
                    "count  &count\n  table[3]  4($sp)  *($a0 + 4)  *(char *)$a0  'x'  0x1f\n");
    }
    return true;
}

bool command_info(Prompt *prompt, const char *arguments) {
    const char *topic = take_word(prompt, &arguments);
    if (*topic && starts_with("registers", topic)) {
        return command_registers(prompt, arguments);
    }
    if (*topic && (starts_with("breakpoints", topic) || starts_with("watchpoints", topic))) {
        return breakpoints_list(prompt);
    }
    if (same_text(topic, "float") || same_text(topic, "all-registers")) {
        return command_registers(prompt, *topic == 'f' ? "float" : "all");
    }
    return complain(prompt, "say `info breakpoints` or `info registers`");
}

bool command_quit(Prompt *prompt, const char *arguments) {
    (void)arguments;
    prompt->quitting = true;
    return true;
}
