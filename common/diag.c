#include "common/diag.h"

#include "common/capacity.h"
#include "common/file.h"

#include "common/host/terminal.h"

#define BOLD "\033[1m"
#define GREEN "\033[1;32m"
#define PLAIN "\033[0m"

static const struct {
    const char *word;
    const char *colour;
} severities[] = {
    [SEVERITY_ERROR] = {"error", "\033[1;31m"},
    [SEVERITY_WARNING] = {"warning", "\033[1;35m"},
    [SEVERITY_NOTE] = {"note", "\033[1;36m"},
};

Diag diag_new(Arena *arena, const char *tool) {
    return (Diag){.arena = arena,
                  .tool = tool,

                  .colour = !getenv("NO_COLOR") && host_is_terminal(STREAM_ERROR)};
}

static const char *paint(const Diag *diag, const char *colour) {
    return diag->colour ? colour : "";
}

// Names come from users' files, and must not be able to steer the terminal.
static void add_safely(Diag *diag, const char *text) {
    uint32_t length = 0;
    for (; text[length] && length < MAX_MESSAGE_LENGTH; length++) {
        const uint8_t byte = (uint8_t)text[length];
        vec_add(diag->arena, &diag->text, byte < ' ' || byte == 0x7f ? '?' : byte);
    }
    if (text[length]) {
        buffer_printf(diag->arena, &diag->text, "...");
    }
}

static int screen_width(const char *utf8) {
    int width = 0;
    for (; *utf8; utf8++) {
        width += (*utf8 & 0xc0) != 0x80;
    }
    return width;
}

static void quote_line(Diag *diag, Place place) {
    enum { CONTEXT = 100 };
    Arena *arena = diag->arena;
    Text line = place.text;
    uint32_t caret =
        place.column ? place.column - 1 : (uint32_t)(text_trim(line).start - line.start);
    caret = (uint32_t)min_u64(caret, line.length);
    if (caret > CONTEXT * 3 / 2) {
        line = (Text){line.start + caret - CONTEXT, line.length - (caret - CONTEXT)};
        caret = CONTEXT;
    }
    buffer_printf(arena, &diag->text, "%5u | %s\n      | %*s%s^%s\n", place.line,
                  text_printable(arena, line),
                  screen_width(text_printable(arena, (Text){line.start, caret})), "",
                  paint(diag, GREEN), paint(diag, PLAIN));
}

// Counts a message, and says whether to show it. A note shares the fate of what it belongs to.
static bool admit(Diag *diag, Severity severity) {
    DiagState *state = &diag->state;
    if (severity == SEVERITY_ERROR) {
        state->dropping_notes = ++state->errors > MAX_MESSAGES;
        if (state->errors == MAX_MESSAGES + 1) {
            buffer_printf(diag->arena, &diag->text, "%s: stopping after %d errors\n", diag->tool,
                          MAX_MESSAGES);
            state->length = diag->text.count;
        }
    } else if (severity == SEVERITY_WARNING) {
        state->dropping_notes = diag->no_warnings || ++state->warnings > MAX_MESSAGES;
    }
    const bool is_first_error = severity == SEVERITY_ERROR && state->errors == 1;
    if (!state->dropping_notes && diag->most_bytes && diag->text.count >= diag->most_bytes &&
        !is_first_error) {
        if (!state->is_full) {
            buffer_printf(diag->arena, &diag->text,
                          "%s: further messages are left out (--max-output)\n", diag->tool);
            state->length = diag->text.count;
        }
        state->dropping_notes = state->is_full = true;
    }
    return !state->dropping_notes;
}

void diag_vreport(Diag *diag, Severity severity, Place place, const char *format,
                  va_list arguments) {
    if (!admit(diag, severity)) {
        return;
    }
    Arena *arena = diag->arena;
    const char *message = arena_vprintf(arena, format, arguments);
    if (severity == SEVERITY_ERROR && !diag->state.first_error) {
        diag->state.first_error = arena_printf(arena, "%.*s", MAX_MESSAGE_LENGTH, message);
        diag->state.first_error_place = place;
    }
    buffer_printf(arena, &diag->text, "%s", paint(diag, BOLD));
    add_safely(diag, place.file ? place.file : diag->tool);
    if (place.line) {
        buffer_printf(arena, &diag->text, ":%u", place.line);
    }
    if (place.column) {
        buffer_printf(arena, &diag->text, ":%u", place.column);
    }
    buffer_printf(arena, &diag->text, ": %s%s:%s ", paint(diag, severities[severity].colour),
                  severities[severity].word, paint(diag, PLAIN));
    add_safely(diag, message);
    vec_add(arena, &diag->text, '\n');
    if (place.text.start) {
        quote_line(diag, place);
    }
    diag->state.length = diag->text.count;
}

void diag_report(Diag *diag, Severity severity, Place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_vreport(diag, severity, place, format, arguments);
    va_end(arguments);
}

bool diag_error(Diag *diag, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_vreport(diag, SEVERITY_ERROR, (Place){0}, format, arguments);
    va_end(arguments);
    return false;
}

void diag_help(Diag *diag, const char *format, ...) {
    if (diag->state.dropping_notes) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    buffer_printf(diag->arena, &diag->text, "      = ");
    add_safely(diag, arena_vprintf(diag->arena, format, arguments));
    va_end(arguments);
    vec_add(diag->arena, &diag->text, '\n');
    diag->state.length = diag->text.count;
}

void diag_restore(Diag *diag, const DiagState *earlier) {
    diag->state = *earlier;
    diag->text.count = earlier->length;
}

void diag_flush(Diag *diag) {
    file_write_descriptor(STREAM_ERROR, buffer_bytes(&diag->text));
    diag->text.count = diag->state.length = 0;
    diag->state.dropping_notes = false;
}

Source *diag_source(Diag *diag, const char *path) {
    if (!map_get_text(&diag->sources, path)) {
        Bytes contents = {0};
        const bool found = file_is_regular(path) && !access_refuses(diag->readable, path) &&
                           file_read(diag->arena, path, &contents);
        path = arena_copy(diag->arena, path, strlen(path));
        map_enter_text(diag->arena, &diag->sources, path)->value =
            source_new(diag->arena, path, found ? contents : (Bytes){0});
    }
    Source *source = map_get_text(&diag->sources, path);
    return source->size ? source : NULL;
}
