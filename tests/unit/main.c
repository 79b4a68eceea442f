// Runs the tests of one test_*.c, each in a process of its own.
#include "common/base/arena.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

enum { SECONDS = 60 };

Arena test_arena;

static void free_arena(void) {
    arena_free(&test_arena);
}

int main(void) {
    TCase *tests = tcase_create("unit");
    tcase_set_timeout(tests, SECONDS);
    tcase_add_checked_fixture(tests, NULL, free_arena);
    add_tests(tests);
    Suite *suite = suite_create("mipskit");
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
