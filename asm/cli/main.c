// mas: reads the options, assembles one file, and writes what was asked for.
#include "asm/assemble.h"
#include "asm/cli/options.h"
#include "common/diag/cli.h"
#include "common/diag/output.h"

// Make has an escape for some of the characters that it treats specially, and none for the rest.
static bool add_make_name(Diag *diag, Buffer *rule, const char *path, bool is_target) {
    // Make takes forward slashes on Windows too.
    char *name = arena_printf(diag->arena, "%s", path);
    for (char *at = name; *at; at++) {
        if (file_is_separator(*at)) {
            *at = '/';
        }
    }
    if (strpbrk(name, "\n\r\t;=|\\") || name[0] == '~' ||
        (strchr(name, '(') && ends_with(name, ")"))) {
        return diag_error(
            diag, "--MD cannot name '%s' in a way that Make would read as a file name; rename it",
            name);
    }
    for (; *name; name++) {
        const bool escaped = strchr(" #:*?[", *name) || (*name == '%' && is_target);
        buffer_printf(diag->arena, rule, "%s%c", *name == '$' ? "$" : escaped ? "\\" : "", *name);
    }
    return true;
}

// The empty rules keep Make going when an included file is removed.
static bool make_rules(Diag *diag, const Request *request, const Strings *inputs, Buffer *rules) {
    bool valid = add_make_name(diag, rules, request->output, true);
    buffer_printf(diag->arena, rules, ":");
    vec_each (input, inputs) {
        if (!same_text(*input, "-")) {
            buffer_printf(diag->arena, rules, " ");
            valid = valid && add_make_name(diag, rules, *input, false);
        }
    }
    buffer_printf(diag->arena, rules, "\n");
    for (uint32_t i = 1; valid && i < inputs->count; i++) {
        add_make_name(diag, rules, inputs->items[i], true);
        buffer_printf(diag->arena, rules, ":\n");
    }
    return valid;
}

static bool write_outputs(Diag *diag, const Request *request, Assembly *result) {
    Strings inputs = {0};
    Buffer rules = {0};
    vec_add(diag->arena, &inputs, request->input);
    vec_each (path, &result->included) {
        vec_add(diag->arena, &inputs, *path);
    }
    if (request->dependencies && !make_rules(diag, request, &inputs, &rules)) {
        return false;
    }
    Outputs outputs = {0};
    if (request->listing) {
        vec_add(diag->arena, &outputs,
                (Output){request->listing, OUTPUT_LISTING, buffer_bytes(&result->listing)});
    }
    if (request->dependencies) {
        vec_add(diag->arena, &outputs,
                (Output){request->dependencies, OUTPUT_RULES, buffer_bytes(&rules)});
    }
    vec_add(
        diag->arena, &outputs,
        (Output){request->output, OUTPUT_OBJECT, .writer = elf_write, .context = &result->object});
    return outputs_are_safe(diag, &outputs, &inputs) && outputs_write(diag, &outputs);
}

static bool serve(Diag *diag, Request *request) {
    if (request->wants_reference) {
        Buffer page = {0};
        assembler_reference(diag->arena, &page);
        return output_save(diag, "-", buffer_bytes(&page));
    }
    diag->no_warnings = request->no_warnings;
    diag->most_bytes = request->max_output;
    if (request->limits_memory) {
        cli_limit_build(diag, request->assembly.max_memory);
    }
    if (request->assembly.sandbox) {
        const Strings inputs = {.items = &request->input, .count = 1};
        diag->sources.readable =
            access_for_sources(diag->arena, &inputs, &request->assembly.include_folders);
    }
    Bytes source;
    Assembly result;
    const char *name = same_text(request->input, "-") ? "<stdin>" : request->input;
    if (!diag_load_file(diag, request->input, &source) ||
        !assemble(diag, &request->assembly, name, source, &result)) {
        return false;
    }
    if (request->fatal_warnings && diag->state.warnings) {
        return diag_error(diag, "there were warnings, and --fatal-warnings was given");
    }
    return write_outputs(diag, request, &result);
}

static int run(Diag *diag, char **argv) {
    Request request;
    const CliResult result = read_request(diag, argv, &request);
    return result == CLI_ANSWERED || (result == CLI_RUN && serve(diag, &request)) ? 0 : 1;
}

int main(int argc, char **argv) {
    (void)argc;
    return cli_main("mas", 1, run, argv);
}
