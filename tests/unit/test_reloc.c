// Relocation arithmetic, against results worked out from the ABI's formulas.
#include "common/elf/reloc.h"
#include "tests/unit/unit.h"

static const struct {
    uint32_t type;
    RelocInputs in;
    uint32_t before, after;
} patches[] = {
    {R_MIPS_32, {.S = 0x10010000, .A = 8}, 8, 0x10010008},
    {R_MIPS_26, {.S = 0x00400024, .P = 0x00400000}, 0x0c000000, 0x0c100009},
    {R_MIPS_HI16, {.S = 0x10017fff}, 0x3c010000, 0x3c011001},
    {R_MIPS_HI16,
     {.S = 0x10017fff, .A = 1},
     0x3c010000,
     0x3c011002},                                             // the low half is now negative
    {R_MIPS_HI16, {.S = 0xffff8000}, 0x3c010000, 0x3c010000}, // and here the carry wraps
    {R_MIPS_LO16, {.S = 0x10018004}, 0x24240000, 0x24248004},
    // The farthest branches: 0x7fff words past the slot, and 0x8000 before it.
    {R_MIPS_PC16, {.S = 0x00420000, .A = -4U, .P = 0x00400000}, 0x1000ffff, 0x10007fff},
    {R_MIPS_PC16, {.S = 0x003e0004, .A = -4U, .P = 0x00400000}, 0x1000ffff, 0x10008000},
    {R_MIPS_GPREL16, {.S = 0x10000000, .GP = 0x10008000}, 0x8f880000, 0x8f888000},
    {R_MIPS_CALL16, {.G = 0x10000018, .GP = 0x10008000}, 0x8f990000, 0x8f998018},
    {R_MIPS_TLS_TPREL_LO16, {.S = 0x10020010, .T = 0x10020000}, 0x8c620000, 0x8c629010},
    {R_MIPS_TLS_DTPREL32, {.S = 0x10020010, .A = 0x8000, .T = 0x10020000}, 0x8000, 0x10},
};

START_TEST(patches_the_word) {
    const RelocResult result =
        reloc_apply(reloc_by_type(patches[_i].type), patches[_i].in, patches[_i].before);
    ck_assert_int_eq(result.verdict, RELOC_OK);
    ck_assert_uint_eq(result.after, patches[_i].after);
}
END_TEST

static const struct {
    uint32_t type;
    RelocInputs in;
    RelocVerdict verdict;
} refusals[] = {
    {R_MIPS_PC16, {.S = 0x00420004, .A = -4U, .P = 0x00400000}, RELOC_OUT_OF_RANGE},
    {R_MIPS_PC16, {.S = 0x003e0000, .A = -4U, .P = 0x00400000}, RELOC_OUT_OF_RANGE},
    {R_MIPS_26, {.S = 0x10010000, .P = 0x00400000}, RELOC_OUT_OF_RANGE},
    {R_MIPS_26, {.S = 0x0ffffff0, .P = 0x0ffffffc}, RELOC_OUT_OF_RANGE}, // the slot's region counts
    {R_MIPS_26, {.S = 0x00400002, .P = 0x00400000}, RELOC_MISALIGNED},
    {R_MIPS_GPREL16, {.S = 0x10010000, .GP = 0x10008000}, RELOC_OUT_OF_RANGE},
};

START_TEST(refuses_what_does_not_fit) {
    const RelocResult result = reloc_apply(reloc_by_type(refusals[_i].type), refusals[_i].in, 0);
    ck_assert_int_eq(result.verdict, refusals[_i].verdict);
    ck_assert_ptr_nonnull(strstr(reloc_problem(&test_arena, &result, "far"), "'far'"));
}
END_TEST

START_TEST(reads_the_addend_from_the_hole) {
    ck_assert_uint_eq(reloc_addend(reloc_by_type(R_MIPS_LO16), 0x2424fffc, false), -4U);
    ck_assert_uint_eq(reloc_addend(reloc_by_type(R_MIPS_HI16), 0x3c010002, false), 0x20000);
    ck_assert_uint_eq(reloc_addend(reloc_by_type(R_MIPS_PC16), 0x1000ffff, false), -4U);
    ck_assert_uint_eq(reloc_addend(reloc_by_type(R_MIPS_26), 0x0fffffff, false), -4U);
    ck_assert_uint_eq(reloc_addend(reloc_by_type(R_MIPS_26), 0x0fffffff, true), 0x0ffffffc);
    ck_assert_uint_eq(reloc_addend(reloc_by_type(R_MIPS_GOT16), 0x8f820001, true), 0x10000);
}
END_TEST

START_TEST(explains_a_carry_only_when_there_is_one) {
    const RelocDef *high = reloc_by_operator("hi", 2);
    const RelocResult carried = reloc_apply(high, (RelocInputs){.S = 0x10018000}, 0);
    const RelocResult plain = reloc_apply(high, (RelocInputs){.S = 0x10017ffc}, 0);
    ck_assert_ptr_nonnull(strstr(reloc_carry_note(&test_arena, &carried), "-32768"));
    ck_assert_ptr_null(reloc_carry_note(&test_arena, &plain));
    ck_assert_str_eq(reloc_formula(&test_arena, high), "(S + A + 0x8000) >> 16");
}
END_TEST

START_TEST(unknown_types_are_not_found) {
    ck_assert_ptr_null(reloc_by_type(R_MIPS_64));
    ck_assert_ptr_null(reloc_by_type(1000));
    ck_assert_ptr_null(reloc_by_operator("h", 1));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, patches_the_word, 0, COUNT_OF(patches));
    tcase_add_loop_test(tests, refuses_what_does_not_fit, 0, COUNT_OF(refusals));
    tcase_add_test(tests, reads_the_addend_from_the_hole);
    tcase_add_test(tests, explains_a_carry_only_when_there_is_one);
    tcase_add_test(tests, unknown_types_are_not_found);
}
