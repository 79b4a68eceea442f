// The instruction table agrees with itself, and with words worked out from the MIPS32 manual.
#include "common/isa/disasm.h"
#include "tests/unit/unit.h"

START_TEST(no_two_rows_match_one_word) {
    for (const InsnDef *a = isa_insns; a < isa_insns + I_COUNT; a++) {
        ck_assert_msg((a->bits & ~a->mask) == 0, "%s has fixed bits in an operand", a->mnemonic);
        for (const InsnDef *b = isa_insns; b < a; b++) {
            if (!((a->bits ^ b->bits) & a->mask & b->mask) || same_text(a->mnemonic, b->mnemonic)) {
                ck_abort_msg("%s overlaps %s", a->mnemonic, b->mnemonic);
            }
        }
    }
}
END_TEST

START_TEST(every_row_decodes_to_what_was_encoded) {
    for (InsnId id = 0; id < I_COUNT; id++) {
        Insn insn = {.id = id};
        for (uint32_t i = 0; i < MAX_FIELDS; i++) {
            insn.operands[i] = (2 * i + 2) & low_mask(insn_field(id, i)->width);
        }
        Insn decoded;
        ck_assert_msg(insn_decode(insn_encode(&insn), &decoded), "%s", isa_insns[id].mnemonic);
        ck_assert_mem_eq(&decoded, &insn, sizeof insn);
        ck_assert_msg(ends_with(insn_help(id), "."), "%s has no help", isa_insns[id].mnemonic);
    }
}
END_TEST

static const struct {
    uint32_t word;
    const char *text;
} known_words[] = {
    {0x00000000, "nop"},
    {0x012a4020, "add $t0, $t1, $t2"},
    {0x27bdfff8, "addiu $sp, $sp, -8"},
    {0x8fbf0004, "lw $ra, 4($sp)"},
    {0x3c011001, "lui $at, 0x1001"},
    {0x1109ffff, "beq $t0, $t1, 0x00400000"},
    {0x0c100009, "jal 0x00400024"},
    {0x71284020, "clz $t0, $t1"},
    {0x7d283900, "ext $t0, $t1, 4, 8"},
    {0x7d285904, "ins $t0, $t1, 4, 8"},
    {0x46241000, "add.d $f0, $f2, $f4"},
    {0x46241040, ".word 0x46241040"}, // a double in an odd register
    {0x7d28ffc0, ".word 0x7d28ffc0"}, // a bit field that runs off the word
    {0xfc000000, ".word 0xfc000000"},
};

START_TEST(disassembles_known_words) {
    const InsnText found = disassemble(known_words[_i].word, 0x00400000);
    ck_assert_str_eq(found.text, known_words[_i].text);
}
END_TEST

START_TEST(describes_an_instruction) {
    const InsnText synopsis = insn_synopsis(I_LW);
    const InsnText fields = insn_bit_fields(0x012a4020);
    const InsnText holed = disassemble_with_hole(0x8c280000, "%lo(x)");
    ck_assert_str_eq(synopsis.text, "lw rt, offset(base)");
    ck_assert_str_eq(fields.text, "op=000000 rs=01001 rt=01010 rd=01000 shamt=00000 funct=100000");
    ck_assert_str_eq(holed.text, "lw $t0, %lo(x)($at)");
    ck_assert_str_eq(insn_addressing_mode(I_ADD), "register");
    ck_assert_str_eq(insn_addressing_mode(I_ADDI), "immediate");
    ck_assert_str_eq(insn_addressing_mode(I_SW), "base");
    ck_assert_str_eq(insn_addressing_mode(I_BEQ), "PC-relative");
    ck_assert_str_eq(insn_addressing_mode(I_JAL), "pseudo-direct");
}
END_TEST

START_TEST(knows_implicit_and_paired_registers) {
    const Uses call = insn_uses(&(Insn){I_JAL, {0}});
    ck_assert(uses_writes(&call, REG_RA) && call.read_count == 0);

    const Uses product = insn_uses(&(Insn){I_MULT, {REG_A0, REG_ZERO}});
    ck_assert(uses_writes(&product, REG_HI) && uses_writes(&product, REG_LO));
    ck_assert(uses_reads(&product, REG_A0) && !uses_reads(&product, REG_ZERO));

    const Uses sum = insn_uses(&(Insn){I_ADD_D, {0, 2, 4}});
    ck_assert(uses_writes(&sum, REG_F0 + 1) && uses_reads(&sum, REG_F0 + 5));

    const Uses move = insn_uses(&(Insn){I_MOVN, {REG_V0, REG_A0, REG_A1}});
    ck_assert(uses_reads(&move, REG_V0) && uses_writes(&move, REG_V0));
}
END_TEST

START_TEST(a_jump_stays_in_the_region_of_its_slot) {
    ck_assert_uint_eq(insn_destination(KIND_JUMP, 4, 0x0ffffff8), 0x00000010);
    ck_assert_uint_eq(insn_destination(KIND_JUMP, 4, 0x0ffffffc), 0x10000010);
}
END_TEST

START_TEST(registers_have_their_usual_names) {
    ck_assert_uint_eq(reg_by_name("t8"), 24);
    ck_assert_uint_eq(reg_by_name("s8"), 30);
    ck_assert_uint_eq(reg_by_name("31"), REG_RA);
    ck_assert_uint_eq(reg_by_name("f12"), REG_F12);
    ck_assert_uint_eq(reg_by_name("32"), REG_COUNT);
    ck_assert_uint_eq(reg_by_name("t10"), REG_COUNT);
    ck_assert(reg_is_callee_saved(REG_S7) && !reg_is_callee_saved(REG_T9));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, no_two_rows_match_one_word);
    tcase_add_test(tests, every_row_decodes_to_what_was_encoded);
    tcase_add_loop_test(tests, disassembles_known_words, 0, COUNT_OF(known_words));
    tcase_add_test(tests, describes_an_instruction);
    tcase_add_test(tests, knows_implicit_and_paired_registers);
    tcase_add_test(tests, a_jump_stays_in_the_region_of_its_slot);
    tcase_add_test(tests, registers_have_their_usual_names);
}
