// What messages are made from: source lines, the caret, and "did you mean".
#include "common/base/capacity.h"
#include "common/base/suggest.h"
#include "common/diag/diag.h"
#include "common/diag/render.h"
#include "tests/unit/unit.h"

static const struct {
    const char *typed, *meant;
} typos[] = {
    {"mvoe", "move"},           {"Loop", "loop"}, {"$to", "$t0"},   {"sycall", "syscall"},
    {"prnt_lin", "print_line"}, {"x", NULL},      {"banana", NULL},
};

START_TEST(suggests_the_nearest_name_or_none) {
    static const char *const names[] = {"$t1", "$t0",     "movn",       "move",
                                        "b",   "syscall", "print_line", "loop"};
    Suggestion suggestion = suggest_for(typos[_i].typed);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        suggest_consider(&suggestion, names[i]);
    }
    ck_assert_pstr_eq(suggestion.best, typos[_i].meant);
}
END_TEST

START_TEST(lines_end_in_three_ways) {
    static const uint8_t text[] = "\xef\xbb\xbfone\r\ntwo\rthree\n\nfive";
    Source *source = source_new(&test_arena, "a.s", (Bytes){text, sizeof text - 1});
    static const char *const lines[] = {"one", "two", "three", "", "five"};
    ck_assert_uint_eq(source_line_count(&test_arena, source), COUNT_OF(lines));
    for (uint32_t i = 0; i < COUNT_OF(lines); i++) {
        ck_assert_str_eq(text_printable(&test_arena, source_line(&test_arena, source, i + 1)),
                         lines[i]);
    }
    ck_assert_uint_eq(source_line_of(&test_arena, source, 4), 1);
    ck_assert_uint_eq(source_line_of(&test_arena, source, 5), 2);
    ck_assert_ptr_null(source_line(&test_arena, source, 6).start);
}
END_TEST

static const char *rendered(const Diag *diag) {
    Buffer text = diag_render(&test_arena, diag, false);
    return buffer_text(&test_arena, &text);
}

START_TEST(the_caret_allows_for_tabs) {
    Diag diag = diag_new(&test_arena, "mas");
    diag_report(&diag, SEVERITY_ERROR, (Place){"a.s", 3, 4, {"\tj\tx", 4}}, "no '%s'", "x");
    ck_assert_str_eq(rendered(&diag), "a.s:3:4: error: no 'x'\n"
                                      "    3 |         j       x\n"
                                      "      |                 ^\n");
}
END_TEST

START_TEST(names_cannot_steer_the_terminal) {
    Diag diag = diag_new(&test_arena, "mld");
    ck_assert(!diag_error(&diag, "no '%s'", "\033[2J"));
    ck_assert_str_eq(rendered(&diag), "mld: error: no '?[2J'\n");
}
END_TEST

START_TEST(messages_can_be_taken_back) {
    Diag diag = diag_new(&test_arena, "mas");
    const DiagState before = diag.state;
    diag_error(&diag, "hasty");
    diag_restore(&diag, &before);
    ck_assert_uint_eq(diag.state.errors + diag.messages.count, 0);
}
END_TEST

START_TEST(a_flood_of_errors_is_cut_short) {
    Diag diag = diag_new(&test_arena, "mas");
    for (uint32_t i = 0; i < 2 * MAX_MESSAGES; i++) {
        diag_error(&diag, "bad");
        diag_help(&diag, "cure");
    }
    ck_assert(ends_with(rendered(&diag), " errors\n"));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, suggests_the_nearest_name_or_none, 0, COUNT_OF(typos));
    tcase_add_test(tests, lines_end_in_three_ways);
    tcase_add_test(tests, the_caret_allows_for_tabs);
    tcase_add_test(tests, names_cannot_steer_the_terminal);
    tcase_add_test(tests, messages_can_be_taken_back);
    tcase_add_test(tests, a_flood_of_errors_is_cut_short);
}
