// mld's command line: reads the options, links, and writes what was asked for.
#include "ld/explain.h"
#include "ld/options.h"

#include "common/cli.h"
#include "common/file.h"

#include <unistd.h>

static const char *image_path(Diag *diag, const Request *request, const char *suffix) {
    const bool discarded = file_is_same(request->output, "/dev/null");
    return discarded ? request->output
                     : arena_printf(diag->arena, "%s.%s", request->output, suffix);
}

static Strings output_paths(Diag *diag, const Request *request) {
    const bool elf = request->link.format == FORMAT_ELF;
    const char *const all[] = {elf ? request->output : image_path(diag, request, "text"),
                               elf ? NULL : image_path(diag, request, "data"), request->map,
                               request->explanation, request->page};
    Strings paths = {0};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (all[i]) {
            vec_add(diag->arena, &paths, all[i]);
        }
    }
    return paths;
}

static bool write_explanations(Diag *diag, const Request *request, Link *link) {
    const Strings *only = &request->explained_symbols;
    return (!request->explanation ||
            file_save(diag, request->explanation, explain_text(link, only))) &&
           (!request->map || file_save(diag, request->map, explain_map(link))) &&
           (!request->page ||
            file_save(diag, request->page, explain_page(link, only, request->output)));
}

static bool write_program(Diag *diag, const Request *request, LinkResult *result) {
    if (request->link.format == FORMAT_ELF) {
        return file_create(diag, request->output, true, elf_write, &result->file);
    }
    const char *text_path = image_path(diag, request, "text");
    if (!file_save(diag, text_path, result->images.text)) {
        return false;
    }
    const bool both = file_save(diag, image_path(diag, request, "data"), result->images.data);
    if (!both && file_is_regular(text_path)) {
        unlink(text_path); // one image without the other is a partial output
    }
    return both;
}

static int run(Diag *diag, int argc, char **argv) {
    Request request;
    const CliResult parsed = read_request(diag, argc, argv, &request);
    if (parsed != CLI_RUN) {
        return parsed == CLI_FAILED;
    }
    LinkResult result;
    const bool linked = link_program(diag, &request.link, &result);
    const Strings outputs = output_paths(diag, &request);
    if (!result.link || !file_outputs_are_safe(diag, &outputs, link_paths(result.link)) ||
        !explain_knows(result.link, &request.explained_symbols)) {
        return 1;
    }
    return !(write_explanations(diag, &request, result.link) && linked &&
             write_program(diag, &request, &result));
}

int main(int argc, char **argv) {
    return cli_main("mld", 1, run, argc, argv);
}
