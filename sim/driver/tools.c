// To add a tool: a row in options.def, and here a function that looks at that option and calls
// observers_add, with state from Session.run_arena.
#include "sim/driver/tools.h"

#include "common/output.h"
#include "common/suggest.h"
#include "sim/driver/debugging.h"
#include "sim/driver/display.h"
#include "sim/driver/labs.h"
#include "sim/driver/report.h"
#include "sim/explain.h"

#include <unistd.h>

bool tools_write(Diag *diag, const char *path, const Buffer *text) {
    if (*path) {
        return output_save(diag, path, buffer_bytes(text));
    }
    diag_flush(diag);
    file_write_descriptor(STREAM_ERROR, buffer_bytes(text));
    return true;
}

bool tools_find_label(Session *session, const char *option, const char *name, uint32_t *address) {
    const Label *found = debuginfo_label_named(&session->image.debug, name);
    if (found) {
        *address = found->address;
        return true;
    }
    Suggestion nearest = suggest_for(name);
    vec_each (label, debuginfo_labels(&session->image.debug)) {
        suggest_consider(&nearest, label->name);
    }
    diag_error(session->diag, "%s: the program has no label '%s'", option, name);
    if (nearest.best) {
        diag_help(session->diag, "did you mean '%s'?", nearest.best);
    }
    return false;
}

static bool explain(Session *session) {
    if (!session->options.explain) {
        return true;
    }
    const Buffer text = explain_loading(&session->machine, &session->image);
    return tools_write(session->diag, session->options.explain, &text);
}

bool tools_attach(Session *session) {
    static bool (*const tools[])(Session *) = {
        report_check_labels, explain, debugging_attach, labs_attach,
        display_attach, // last, because it takes the terminal
    };
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (!tools[i](session)) {
            return false;
        }
    }
    return true;
}
