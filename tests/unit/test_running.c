// What a front end relies on: a run that waits without blocking, and a debugger that only returns.
#include "sim/debug/breakpoints.h"
#include "sim/debug/motion.h"
#include "sim/debug/places.h"
#include "sim/os/start.h"
#include "tests/unit/build.h"
#include "tests/unit/unit.h"

static Machine machine;
static Process process;
static Console console;
static Buffer printed;

static void collect(void *context, int32_t stream, Bytes bytes) {
    (void)context, (void)stream;
    buffer_append(&test_arena, &printed, bytes.data, bytes.size);
}

static void start(const char *source) {
    static ProcessOptions options;
    options = PROCESS_DEFAULTS;
    vec_add(&test_arena, &options.arguments, "a");
    console_init(&console, &test_arena);
    console.sink = collect;
    console.never_blocks = true;
    console_feed(&console, (Bytes){0}, false);
    ck_assert(process_start(&process, &machine, image_of(source), &options, &console, &test_arena));
}

static StopKind go_on(const char *input) {
    console_feed(&console, (Bytes){(const uint8_t *)input, strlen(input)}, false);
    machine.stop = (Stop){0};
    machine_run(&machine, interpreter_engine(), NO_LIMIT);
    process_settle(&machine);
    return machine.stop.kind;
}

START_TEST(a_read_waits_for_its_whole_line_and_loses_none_of_it) {
    start("main: li $v0, 5\nsyscall\nmove $a0, $v0\nli $v0, 1\nsyscall\njr $ra");
    ck_assert_int_eq(go_on(""), STOP_WAITING);
    ck_assert_int_eq(go_on("12"), STOP_WAITING);
    ck_assert_int_eq(go_on("3\n"), STOP_EXIT);
    ck_assert_str_eq(buffer_text(&test_arena, &printed), "123");
    process_end(&process, &machine);
}
END_TEST

START_TEST(a_sleep_returns_with_its_deadline) {
    start("main: li $a0, 3600000\nli $v0, 32\nsyscall\njr $ra");
    ck_assert_int_eq(go_on(""), STOP_WAITING);
    const uint64_t deadline = process.deadline;
    ck_assert_int_eq(go_on(""), STOP_WAITING);
    ck_assert_uint_eq(process.deadline, deadline);
    process.deadline = 1;
    ck_assert_int_eq(go_on(""), STOP_EXIT);
    process_end(&process, &machine);
}
END_TEST

START_TEST(the_debugger_returns_hits_and_problems) {
    static Debugger debugger = {.arena = &test_arena, .scratch = &test_arena};
    Observers observers = {0};
    start("main: li $t0, 3\nloop: addi $t0, $t0, -1\nbnez $t0, loop\njr $ra");
    debugger_attach(&debugger, &machine, &observers);
    debugger_skip_startup(&debugger);
    Breakpoint *breakpoint = breakpoints_add(
        &debugger, (Breakpoint){.addresses = find_location(&debugger, &test_arena, "loop")});
    ck_assert(breakpoint_set_condition(&debugger, breakpoint, "$t0 == 1"));
    const Outcome outcome = debugger_move(&debugger, (Motion){UNTIL_STOPPED}, 1);
    ck_assert_int_eq(outcome.event, EVENT_BREAKPOINT);
    ck_assert_uint_eq(outcome.hit.items[0].number, 1);
    debugger_move(&debugger, (Motion){BY_LINE, .direction = BACKWARD}, 2);
    ck_assert_uint_eq(machine.cpu.regs[REG_T0], 2);
    ck_assert_uint_eq(find_location(&debugger, &test_arena, "lop").count, 0);
    ck_assert_str_eq(debugger.problems.items[0], "there is no label 'lop'; did you mean 'loop'?");
    process_end(&process, &machine);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_read_waits_for_its_whole_line_and_loses_none_of_it);
    tcase_add_test(tests, a_sleep_returns_with_its_deadline);
    tcase_add_test(tests, the_debugger_returns_hits_and_problems);
}
