// The arena, and the vectors and maps that live in it.
#include "common/base/map.h"
#include "common/base/vec.h"
#include "tests/unit/unit.h"

enum { MANY = 100000 };

START_TEST(memory_is_zeroed_and_aligned) {
    for (size_t size = 1; size < 1 << 22; size = size * 3 + 1) {
        uint8_t *bytes = arena_alloc(&test_arena, size);
        ck_assert_uint_eq((uintptr_t)bytes % sizeof(uint64_t), 0);
        ck_assert(bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
        memset(bytes, 0xff, size);
    }
}
END_TEST

START_TEST(vectors_keep_their_items_as_they_grow) {
    Words up = {0};
    Words down = {0};
    for (uint32_t i = 0; i < MANY; i++) {
        vec_add(&test_arena, &up, i);
        vec_add(&test_arena, &down, MANY - i);
    }
    uint32_t intact = 0;
    for (uint32_t i = 0; i < MANY; i++) {
        intact += up.items[i] == i && down.items[i] == MANY - i;
    }
    ck_assert_uint_eq(intact, MANY);
}
END_TEST

START_TEST(a_map_finds_exactly_what_was_entered) {
    Map map = {0};
    ck_assert_ptr_null(map_get_text(&map, "label0"));
    for (uint32_t i = 0; i < MANY; i += 2) {
        char *name = arena_printf(&test_arena, "label%u", i);
        map_enter_text(&test_arena, &map, name)->value = name;
    }
    uint32_t right = 0;
    for (uint32_t i = 0; i < MANY; i++) {
        const char *name = arena_printf(&test_arena, "label%u", i);
        const char *found = map_get_text(&map, name);
        right += i % 2 ? !found : found && same_text(found, name);
    }
    ck_assert_uint_eq(right, MANY);
}
END_TEST

START_TEST(splitting_leaves_out_empty_parts) {
    Strings parts = {0};
    strings_split(&test_arena, &parts, ",add,,sub,", ",");
    ck_assert_uint_eq(parts.count, 2);
    ck_assert(strings_contain(&parts, "add") && strings_contain(&parts, "sub"));
}
END_TEST

START_TEST(numbers_are_written_in_either_byte_order) {
    uint8_t bytes[8];
    write_sized(bytes, 0x0102030405060708, sizeof bytes, true);
    ck_assert_mem_eq(bytes, "\1\2\3\4\5\6\7\10", sizeof bytes);
    ck_assert_uint_eq(read_sized(bytes + 1, 4, false), 0x05040302);
    ck_assert_uint_eq(read_sized(bytes + 1, 2, true), 0x0203);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, memory_is_zeroed_and_aligned);
    tcase_add_test(tests, vectors_keep_their_items_as_they_grow);
    tcase_add_test(tests, a_map_finds_exactly_what_was_entered);
    tcase_add_test(tests, splitting_leaves_out_empty_parts);
    tcase_add_test(tests, numbers_are_written_in_either_byte_order);
}
