#include "sim/debug/debugger.h"

#include "sim/os/process/process.h"

bool debugger_fail(Debugger *debugger, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vec_add(debugger->arena, &debugger->problems,
            arena_vprintf(debugger->scratch, format, arguments));
    va_end(arguments);
    return false;
}

Node *parse_expression(Debugger *debugger, Arena *arena, const char *text, Wanted wanted) {
    const char *error = NULL;
    Node *node =
        expression_parse(arena, process_of(debugger->machine)->debug, text, wanted, &error);
    if (!node) {
        debugger_fail(debugger, "%s", error);
    }
    return node;
}

bool evaluate(Debugger *debugger, const Node *node, uint64_t *bits) {
    const char *error = expression_evaluate(node, debugger->machine, bits);
    return !error || debugger_fail(debugger, "%s", error);
}

bool evaluate_text(Debugger *debugger, const char *text, Wanted wanted, uint32_t *value) {
    Node *node = parse_expression(debugger, debugger->scratch, text, wanted);
    uint64_t bits = 0;
    const bool known =
        node && evaluate(debugger, expression_cast(debugger->scratch, node, TYPE_WORD), &bits);
    *value = (uint32_t)bits;
    return known;
}
