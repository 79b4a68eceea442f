// From a line of text to its command, and the small services that every command needs.
#include "common/file.h"
#include "common/suggest.h"
#include "sim/debug/debugger.h"
#include "sim/os/process.h"

#include <unistd.h>

typedef struct {
    const char *name, *aliases;
    CommandFunction *function;
    bool repeats;
    const char *arguments, *help;
} DebugCommand;

static const DebugCommand commands[] = {
#define COMMAND(name, aliases, function, ...) {name, aliases, command_##function, __VA_ARGS__},
#include "sim/debug/commands.def"
};

void say(Debugger *debugger, const char *format, ...) {
    enum { FLUSH_SIZE = 1 << 16 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(debugger->arena, &debugger->output, format, arguments);
    va_end(arguments);
    if (debugger->output.count >= FLUSH_SIZE) {
        debugger_flush(debugger);
    }
}

bool complain(Debugger *debugger, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(debugger->scratch, format, arguments);
    va_end(arguments);
    say(debugger, "error: %s\n",
        text_printable(debugger->scratch, (Text){message, (uint32_t)strlen(message)}));
    return false;
}

void debugger_flush(Debugger *debugger) {
    console_end_line(debugger->machine->process->console);
    file_write_descriptor(STREAM_ERROR, buffer_bytes(&debugger->output));
    debugger->output.count = 0;
}

Node *parse_expression(Debugger *debugger, Arena *arena, const char *text, Wanted wanted) {
    const char *error = NULL;
    Node *node = expression_parse(arena, debugger->machine->debug, text, wanted, &error);
    if (!node) {
        complain(debugger, "%s", error);
    }
    return node;
}

bool evaluate(Debugger *debugger, const Node *node, uint64_t *bits) {
    const char *error = expression_evaluate(node, debugger->machine, bits);
    return !error || complain(debugger, "%s", error);
}

bool evaluate_text(Debugger *debugger, const char *text, Wanted wanted, uint32_t *value) {
    Node *node = parse_expression(debugger, debugger->scratch, text, wanted);
    uint64_t bits = 0;
    const bool known =
        node && evaluate(debugger, expression_cast(debugger->scratch, node, TYPE_WORD), &bits);
    *value = (uint32_t)bits;
    return known;
}

const char *take_word(Debugger *debugger, const char **text) {
    const size_t length = strcspn(*text, " \t");
    const char *word = arena_copy(debugger->scratch, *text, length);
    *text += length + strspn(*text + length, " \t");
    return word;
}

Strings debugger_command_names(Arena *arena) {
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        vec_add(arena, &names, commands[i].name);
    }
    return names;
}

// By any of its names, or by a beginning that no other command has.
static const DebugCommand *find_command(Debugger *debugger, const char *word) {
    const DebugCommand *found = NULL;
    uint32_t matches = 0;
    Buffer candidates = {0};
    Suggestion suggestion = suggest_for(word);
    for (const DebugCommand *command = commands; command < commands + COUNT_OF(commands);
         command++) {
        Strings aliases = {0};
        strings_split(debugger->scratch, &aliases, command->aliases, " ");
        if (same_text(word, command->name) || strings_contain(&aliases, word)) {
            return command;
        }
        if (*word && starts_with(command->name, word)) {
            buffer_printf(debugger->scratch, &candidates, "%s%s", matches++ ? ", " : "",
                          command->name);
            found = command;
        }
        suggest_consider(&suggestion, command->name);
    }
    if (matches > 1) {
        complain(debugger, "'%s' could be %s", word, buffer_text(debugger->scratch, &candidates));
    } else if (!found && suggestion.best) {
        complain(debugger, "there is no command '%s'; did you mean '%s'?", word, suggestion.best);
    } else if (!found) {
        complain(debugger, "there is no command '%s'; `help` lists them", word);
    }
    return matches == 1 ? found : NULL;
}

bool debugger_execute(Debugger *debugger, const char *line) {
    const Text text = text_trim((Text){line, (uint32_t)strlen(line)});
    line = arena_copy(debugger->scratch, text.start, text.length);
    if (!*line || *line == '#') {
        return false;
    }
    const size_t length = strcspn(line + 1, " \t/$*") + 1;
    const char *arguments = line + length + strspn(line + length, " \t");
    const DebugCommand *command =
        find_command(debugger, arena_copy(debugger->scratch, line, length));
    if (command && *arguments && !*command->arguments) {
        return complain(debugger, "`%s` takes no arguments", command->name);
    }
    return command && command->function(debugger, arguments) && command->repeats;
}

static void describe(Debugger *debugger, const DebugCommand *command) {
    enum { HELP_COLUMN = 30 };
    const char *usage = arena_printf(debugger->scratch, "%s %s", command->name, command->arguments);
    say(debugger, "  %-*s%s%*s %s", HELP_COLUMN, usage, strlen(usage) > HELP_COLUMN ? "\n  " : "",
        strlen(usage) > HELP_COLUMN ? HELP_COLUMN : 0, "", command->help);
    say(debugger, *command->aliases ? " (%s)\n" : "%s\n", command->aliases);
}

bool command_help(Debugger *debugger, const char *arguments) {
    const DebugCommand *wanted = *arguments ? find_command(debugger, arguments) : NULL;
    if (*arguments && !wanted) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (!wanted || wanted == &commands[i]) {
            describe(debugger, &commands[i]);
        }
    }
    if (!wanted || strstr(wanted->arguments, "EXPR")) {
        say(debugger, "An EXPR has C's operators, and values such as: $t0  $f2  $d2 (a double)  "
                      "count  &count\n  table[3]  4($sp)  *($a0 + 4)  *(char *)$a0  'x'  0x1f\n");
    }
    return true;
}

bool command_info(Debugger *debugger, const char *arguments) {
    const char *topic = take_word(debugger, &arguments);
    if (*topic && starts_with("registers", topic)) {
        return command_registers(debugger, arguments);
    }
    if (*topic && (starts_with("breakpoints", topic) || starts_with("watchpoints", topic))) {
        return breakpoints_list(debugger);
    }
    if (same_text(topic, "float") || same_text(topic, "all-registers")) {
        return command_registers(debugger, *topic == 'f' ? "float" : "all");
    }
    return complain(debugger, "say `info breakpoints` or `info registers`");
}

bool command_quit(Debugger *debugger, const char *arguments) {
    (void)arguments;
    debugger->quitting = true;
    return true;
}
