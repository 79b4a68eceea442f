// The loader, with no simulator: segments, the handler and the first stack.
#include "loader/stack.h"
#include "tests/unit/build.h"
#include "tests/unit/unit.h"

START_TEST(zeroed_data_takes_memory_but_no_contents) {
    const Image *image = image_of("main: nop\n.data\n.word 7\n.bss\n.space 100");
    const Segment *data = image_segment_at(image, 0x10010000);
    ck_assert_uint_eq(data->flags, PF_R | PF_W);
    ck_assert_uint_eq(data->size, 104);
    ck_assert_uint_eq(data->contents.size, 4);
    ck_assert_uint_eq(image_segment_at(image, 0x00400000)->flags, PF_R | PF_X);
    ck_assert_ptr_null(image_segment_at(image, 0x10010000 + 104));
}
END_TEST

START_TEST(kernel_text_is_the_handler) {
    ck_assert_uint_eq(image_of("main: nop")->handler, 0);
    ck_assert_uint_eq(image_of("main: nop\n.ktext\neret")->handler, 0x80000180);
}
END_TEST

static const struct {
    StackLayout layout;
    uint32_t argc;
    const char *first;
} layouts[] = {{LAYOUT_CLASSROOM, 2, "prog"}, {LAYOUT_MARS, 1, "one"}, {LAYOUT_LINUX, 2, "prog"}};

START_TEST(each_layout_has_its_arguments) {
    const char *words[] = {"prog", "one"};
    const FirstStack stack = stack_build(&test_arena, image_of("main: nop"), layouts[_i].layout,
                                         &(Strings){words, 2}, &(Strings){0});
    const uint8_t *memory = stack.contents.data;
    const uint32_t first = read_u32(memory + (stack.argv - stack.address), false);
    ck_assert_uint_eq(stack.argc, layouts[_i].argc);
    ck_assert_str_eq((const char *)memory + (first - stack.address), layouts[_i].first);
    ck_assert_uint_eq(stack.sp % 4, 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, zeroed_data_takes_memory_but_no_contents);
    tcase_add_test(tests, kernel_text_is_the_handler);
    tcase_add_loop_test(tests, each_layout_has_its_arguments, 0, COUNT_OF(layouts));
}
