// The assembler as a library: its words, its records of mistakes, its index and its sources.
#include "asm/assemble.h"
#include "common/base/words.h"
#include "tests/unit/unit.h"

static Diag diag;
static Assembly assembly;

static Bytes bytes_of(const char *text) {
    return (Bytes){(const uint8_t *)text, strlen(text)};
}

static bool assemble_text(const char *source) {
    static AsmOptions options;
    options = ASM_DEFAULTS;
    options.wants_index = true;
    diag = diag.arena ? diag : diag_new(&test_arena, "test");
    return assemble(&diag, &options, "a.s", bytes_of(source), &assembly);
}

// From the MIPS32 manual's tables of encodings.
static const struct {
    const char *source;
    uint32_t word;
} encodings[] = {{"addu $t0, $t1, $t2", 0x012a4021},
                 {"lw $ra, -4($sp)", 0x8fbffffc},
                 {"ori $v0, $0, 1 + 1 << 2", 0x34020005},
                 {"li $a0, 'a'", 0x24040061}};

START_TEST(a_statement_becomes_its_word) {
    ck_assert(assemble_text(encodings[_i].source));
    const ElfSection *text = &assembly.object.sections.items[0];
    ck_assert_str_eq(text->name, ".text");
    ck_assert_uint_eq(text->header.sh_size, 4);
    ck_assert_uint_eq(read_u32(text->data, false), encodings[_i].word);
}
END_TEST

START_TEST(a_mistake_has_a_range_and_a_fix) {
    ck_assert(!assemble_text("nop\n  mvoe $t0, $t1\n"));
    ck_assert_uint_eq(diag.messages.count, 1);
    const Message *message = diag.messages.items;
    ck_assert_uint_eq(message->place.line, 2);
    ck_assert_uint_eq(message->place.column, 3);
    ck_assert_uint_eq(message->length, strlen("mvoe"));
    ck_assert_str_eq(message->fix, "move");
}
END_TEST

START_TEST(the_index_survives_a_mistake) {
    ck_assert(!assemble_text("N = 2\nloop: li $t0, N\nmvoe\n.macro m\nj loop\n.end_macro\nm\n"));
    Buffer listed = {0};
    vec_each (mention, &assembly.index) {
        buffer_printf(&test_arena, &listed, "%s%s:%u ", mention->is_definition ? "=" : "",
                      mention->name, mention->place.line);
    }
    ck_assert_str_eq(buffer_text(&test_arena, &listed), "=N:1 =loop:2 N:2 =m:4 m:7 loop:5 ");
}
END_TEST

START_TEST(an_editor_can_supply_an_included_file) {
    diag = diag_new(&test_arena, "test");
    sources_supply(&diag.sources, "unsaved.inc", bytes_of("nop\nbad\n"));
    ck_assert(!assemble_text(".include \"unsaved.inc\"\n"));
    const Place place = diag.messages.items[0].place;
    ck_assert_str_eq(place.file, "unsaved.inc");
    ck_assert(text_is(place.text, "bad"));
}
END_TEST

// Every pair of bytes beyond ASCII, and a third that may complete a letter.
START_TEST(the_scanner_and_end_of_name_agree) {
    for (uint32_t second = 0x80; second <= 0xff; second += 0x20) {
        for (const char *third = "z\x80\xa0"; *third; third++) {
            const char name[] = {'a', (char)_i, (char)second, *third, '\0'};
            const uint32_t length = end_of_name(text_of(name), 0);
            assemble_text(arena_printf(&test_arena, "j %s", name));
            ck_assert_uint_eq(strlen(assembly.index.items[0].name), length);
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_statement_becomes_its_word, 0, COUNT_OF(encodings));
    tcase_add_test(tests, a_mistake_has_a_range_and_a_fix);
    tcase_add_test(tests, the_index_survives_a_mistake);
    tcase_add_test(tests, an_editor_can_supply_an_included_file);
    tcase_add_loop_test(tests, the_scanner_and_end_of_name_agree, 0xbf, 0xf2);
}
