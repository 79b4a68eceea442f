#include "common/host/line_editor.h"

#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { REMEMBERED_LINES = 500 };

struct LineEditor {
    EditLine *libedit;
    History *typed;
    const char *prompt;
    Completer *complete;
    void *context;
};

static LineEditor *owner_of(EditLine *libedit) {
    LineEditor *editor = NULL;
    el_get(libedit, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *give_prompt(EditLine *libedit) {
    return owner_of(libedit)->prompt;
}

static unsigned char on_tab(EditLine *libedit, int key) {
    (void)key;
    const LineEditor *editor = owner_of(libedit);
    const LineInfo *line = el_line(libedit);
    const char *more =
        editor->complete(editor->context, line->buffer, (size_t)(line->cursor - line->buffer));
    if (!more || !*more) {
        return more ? CC_REDISPLAY : CC_REFRESH_BEEP;
    }
    el_insertstr(libedit, more);
    return CC_REFRESH;
}

LineEditor *line_editor_open(const char *prompt, Completer *complete, void *context) {
    LineEditor *editor = malloc(sizeof *editor);
    if (!editor) {
        return NULL;
    }
    setlocale(LC_CTYPE, "");
    EditLine *libedit = el_init("mrun", stdin, stderr, stderr);
    *editor = (LineEditor){libedit, history_init(), prompt, complete, context};
    HistEvent event;
    history(editor->typed, &event, H_SETSIZE, REMEMBERED_LINES);
    history(editor->typed, &event, H_SETUNIQUE, 1);
    el_set(libedit, EL_CLIENTDATA, editor);
    el_set(libedit, EL_PROMPT, give_prompt);
    el_set(libedit, EL_EDITOR, "emacs");
    el_set(libedit, EL_HIST, history, editor->typed);
    el_set(libedit, EL_ADDFN, "complete", "Complete a command, label or register", on_tab);
    el_set(libedit, EL_BIND, "^I", "complete", NULL);
    el_set(libedit, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(libedit, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    return editor;
}

void line_editor_close(LineEditor *editor) {
    history_end(editor->typed);
    el_end(editor->libedit);
    free(editor);
}

const char *line_editor_read(LineEditor *editor) {
    int length = 0;
    const char *line = el_gets(editor->libedit, &length);
    if (line && line[strspn(line, " \t\n")]) {
        HistEvent event;
        history(editor->typed, &event, H_ENTER, line);
    }
    return line;
}
