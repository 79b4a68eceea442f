// The rule for which files may be reached, and outputs that appear whole or not at all. Each test
// runs inside "work" in a tree of its own.
#include "common/diag/output.h"
#include "tests/unit/unit.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *top;

static void make_tree(void) {
    top = mkdtemp(arena_printf(&test_arena, "%s/mipskit-XXXXXX", P_tmpdir));
    ck_assert(top && chdir(top) == 0);
    ck_assert(mkdir("work", 0700) == 0 && mkdir("work2", 0700) == 0 && chdir("work") == 0);
    Diag diag = diag_new(&test_arena, "test");
    const Bytes old = {(const uint8_t *)"old", 3};
    ck_assert(output_save(&diag, "mine", old) && output_save(&diag, "../other", old) &&
              output_save(&diag, "../named", old));
    ck_assert(symlink("mine", "link_in") == 0 && symlink("../other", "link_out") == 0 &&
              symlink("..", "link_up") == 0 && symlink("../new", "link_to_nothing") == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_tree(void) {
    ck_assert_int_eq(nftw(top, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

static const struct {
    const char *path;
    LastLink last_link;
    AccessVerdict verdict;
} paths[] = {
    {"mine", FOLLOW_LAST_LINK, ACCESS_ALLOWED},
    {"new", FOLLOW_LAST_LINK, ACCESS_ALLOWED},
    {"../work/mine", FOLLOW_LAST_LINK, ACCESS_ALLOWED},
    {"link_in", FOLLOW_LAST_LINK, ACCESS_ALLOWED},
    {"../named", FOLLOW_LAST_LINK, ACCESS_ALLOWED},
    {"link_out", KEEP_LAST_LINK, ACCESS_ALLOWED}, // removing a link leaves its target alone
    {"link_out", FOLLOW_LAST_LINK, ACCESS_REFUSED},
    {"../other", FOLLOW_LAST_LINK, ACCESS_REFUSED},
    {"../work2/new", FOLLOW_LAST_LINK, ACCESS_REFUSED}, // its name only starts the same
    {"link_up/other", KEEP_LAST_LINK, ACCESS_REFUSED},
    {"link_to_nothing", FOLLOW_LAST_LINK, ACCESS_BROKEN_LINK},
    {"..", KEEP_LAST_LINK, ACCESS_REFUSED},
    {"missing/file", FOLLOW_LAST_LINK, ACCESS_NO_SUCH_PATH},
    {"", FOLLOW_LAST_LINK, ACCESS_NO_SUCH_PATH},
};

START_TEST(a_path_is_judged_by_where_it_leads) {
    Access access = {0};
    access_allow_folder(&test_arena, &access, ".");
    access_allow_file(&test_arena, &access, "../named");
    char resolved[HOST_PATH_MAX];
    ck_assert_int_eq(access_check(&access, paths[_i].path, paths[_i].last_link, resolved),
                     paths[_i].verdict);
}
END_TEST

static bool write_half(int descriptor, void *context) {
    (void)context;
    file_write_descriptor(descriptor, (Bytes){(const uint8_t *)"half", 4});
    errno = ENOSPC;
    return false;
}

START_TEST(a_failed_write_leaves_no_file) {
    Diag diag = diag_new(&test_arena, "test");
    ck_assert(
        !outputs_write(&diag, &(Outputs){&(Output){"../work2/out", .writer = write_half}, 1}));
    ck_assert_ptr_nonnull(strstr(diag.state.first_error, strerror(ENOSPC)));
    ck_assert_int_eq(rmdir("../work2"), 0);
}
END_TEST

START_TEST(an_input_is_recognised_under_another_name) {
    Diag diag = diag_new(&test_arena, "test");
    Strings inputs = {0};
    vec_add(&test_arena, &inputs, "mine");
    ck_assert(output_is_safe(&diag, "new", OUTPUT_OBJECT, &inputs));
    ck_assert(!output_is_safe(&diag, "link_in", OUTPUT_OBJECT, &inputs));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, make_tree, remove_tree);
    tcase_add_loop_test(tests, a_path_is_judged_by_where_it_leads, 0, COUNT_OF(paths));
    tcase_add_test(tests, a_failed_write_leaves_no_file);
    tcase_add_test(tests, an_input_is_recognised_under_another_name);
}
