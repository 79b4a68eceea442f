#include "sim/grade/labs.h"

#include "common/diag/cli.h"
#include "sim/observe/labs/callgrind.h"

enum { DEFAULT_DIAGRAM_ROWS = 200, MAX_DIAGRAM_ROWS = 100 * 1000 };
enum { MAX_CACHE_SIZE = 1 << 30, MAX_CACHE_BLOCKS = 1 << 20 };

static void after(void *context, Machine *machine, const Step *step) {
    const Labs *labs = context;
    if (UNLIKELY(!step->completed)) {
        return;
    }
    Tally *tally = labs->tally;
    Site *site = labs->profile ? profile_site(labs->profile, step) : tally_site(tally, step->pc, 0);
    tally_charge(tally, site, EVENT_INSTRUCTION, 1);
    if (labs->pipeline) {
        pipeline_step(labs->pipeline, tally, site, step);
        if (labs->diagram) {
            diagram_step(labs->diagram, tally->arena, machine->steps, step, &labs->pipeline->last);
        }
    }
    if (labs->cache && step->access_size) {
        cache_step(labs->cache, tally, site, step);
    }
    if (labs->stats) {
        stats_step(labs->stats, step);
    }
    if (labs->profile) {
        profile_follow(labs->profile, machine, step);
    }
}

static void write_files(const Labs *labs) {
    const Options *options = &labs->session->options;
    if (labs->diagram) {
        Buffer text = {0};
        diagram_print(labs->diagram, labs->tally, &text);
        buffer_printf(labs->tally->arena, &text, "\n");
        pipeline_print(labs->pipeline, labs->tally, &text);
        session_write(labs->session->diag, options->pipeline, &text);
    }
    if (labs->profile && *options->profile) {
        Buffer text = {0};
        callgrind_print(labs->profile,
                        (CallgrindOptions){options->inputs.items[0], labs->pipeline, labs->cache},
                        &text);
        session_write(labs->session->diag, options->profile, &text);
    }
}

static void print_summaries(const Labs *labs) {
    Buffer text = {0};
    if (labs->stats) {
        stats_print(labs->stats, labs->tally->arena, &text);
    }
    if (labs->profile && !*labs->session->options.profile) {
        profile_print(labs->profile, &text);
    }
    if (labs->pipeline) {
        pipeline_print(labs->pipeline, labs->tally, &text);
    }
    if (labs->cache) {
        cache_print(labs->cache, labs->tally, &text);
    }
    session_write(labs->session->diag, "", &text);
}

static void finish(void *context, Machine *machine) {
    (void)machine;
    const Labs *labs = context;
    if (labs->profile) {
        profile_finish(labs->profile);
    }
    print_summaries(labs);
    write_files(labs);
    if (labs->session->report) {
        labs_report(labs, labs->session->report);
    }
}

static bool read_range(Session *session, const char *range, Diagram *diagram) {
    Diag *diag = session->diag;
    const char *colon = strchr(range, ':');
    const char *first = arena_copy(diag->arena, range, strcspn(range, ":"));
    if (colon && !cli_number(diag, "--pipeline-range's COUNT", colon + 1, MAX_DIAGRAM_ROWS,
                             &diagram->length)) {
        return false;
    }
    uint32_t address = 0;
    if (*first >= '0' && *first <= '9') {
        cli_number(diag, "--pipeline-range's FIRST", first, INT64_MAX, &diagram->first_number);
    } else if (session_find_label(session, "--pipeline-range", first, &address)) {
        *diagram = (Diagram){NO_LIMIT, address, diagram->length};
    }
    return diag->state.errors == 0 &&
           ((diagram->first_number && diagram->length) ||
            diag_error(diag, "--pipeline-range %s: FIRST and COUNT start from 1", range));
}

static bool add_pipeline(Session *session, Labs *labs) {
    const Options *options = &session->options;
    labs->pipeline = arena_new(session->run_arena, Pipeline);
    *labs->pipeline = pipeline_new(!options->no_forwarding, session->machine.delay_slots);
    if (options->pipeline && *options->pipeline) {
        labs->diagram = arena_new(session->run_arena, Diagram);
        *labs->diagram = (Diagram){1, NO_LIMIT, DEFAULT_DIAGRAM_ROWS};
    }
    if (options->pipeline_range && !labs->diagram) {
        return diag_error(
            session->diag,
            "--pipeline-range chooses part of a diagram, which needs --pipeline=FILE");
    }
    return !options->pipeline_range || read_range(session, options->pipeline_range, labs->diagram);
}

static const char *shape_mistake(uint64_t size, uint64_t block, uint64_t ways) {
    if (!is_power_of_two(block) || block < 4) {
        return "BLOCK must be a power of two, and at least 4";
    }
    if (ways == 0) {
        return "WAYS must be at least 1";
    }
    if (size % (block * ways) || !is_power_of_two(size / (block * ways))) {
        return "the number of sets, SIZE / (BLOCK * WAYS), must be 1, 2, 4 or another power of two";
    }
    return size / block > MAX_CACHE_BLOCKS ? "it may hold at most 1M blocks" : NULL;
}

static bool add_cache(Session *session, Labs *labs) {
    Diag *diag = session->diag;
    const char *text = session->options.cache;
    Strings parts = {0};
    strings_split(diag->arena, &parts, text, ":");
    if (parts.count != 3) {
        return diag_error(diag, "--cache needs SIZE:BLOCK:WAYS, such as 1024:16:2, not '%s'", text);
    }
    uint64_t size = 0;
    uint64_t block = 0;
    uint64_t ways = 0;
    if (!cli_number(diag, "--cache's SIZE", parts.items[0], MAX_CACHE_SIZE, &size) ||
        !cli_number(diag, "--cache's BLOCK", parts.items[1], MAX_CACHE_SIZE, &block) ||
        !cli_number(diag, "--cache's WAYS", parts.items[2], MAX_CACHE_BLOCKS, &ways)) {
        return false;
    }
    const char *mistake = shape_mistake(size, block, ways);
    if (mistake) {
        return diag_error(diag, "--cache=%s: %s", text, mistake);
    }
    labs->cache = arena_new(session->run_arena, Cache);
    *labs->cache = cache_new(session->run_arena,
                             (CacheShape){(uint32_t)size, (uint32_t)block, (uint32_t)ways});
    return true;
}

bool labs_attach(Session *session) {
    const Options *options = &session->options;
    const bool times = options->pipeline || options->no_forwarding || options->pipeline_range;
    if (!times && !options->cache && !options->stats && !options->profile) {
        return true;
    }
    Arena *arena = session->run_arena;
    Labs *labs = arena_new(arena, Labs);
    *labs = (Labs){session, arena_new(arena, Tally)};
    labs->tally->arena = arena;
    labs->tally->debug = &session->image.debug;
    if (options->stats) {
        labs->stats = arena_new(arena, Stats);
    }
    if (options->profile) {
        labs->profile = arena_new(arena, Profile);
        profile_init(labs->profile, labs->tally, session->machine.cpu.pc);
    }
    observers_add(&session->observers, &session->machine,
                  (Observer){.context = labs, .after = after, .finish = finish});
    return (!times || add_pipeline(session, labs)) && (!options->cache || add_cache(session, labs));
}
