#include "asm/encode/constructs.h"

#include "asm/encode/pseudo.h"
#include "asm/object/section.h"
#include "asm/source/dialect.h"
#include "common/isa/flow.h"
#include "common/isa/syscall_table.h"

// `word` is "name" or "name/shape".
static void tie_word(Assembler *as, Construct construct, Text word) {
    const char *slash = memchr(word.start, '/', word.length);
    const uint32_t name_length = slash ? (uint32_t)(slash - word.start) : word.length;
    Meaning *meaning =
        ((const Symbol *)map_get(&as->symbols->by_name, word.start, name_length))->meaning;
    if (!slash) {
        meaning->construct = construct;
        return;
    }
    const Text shape = {slash + 1, word.length - name_length - 1};
    for (const Pseudo *form = meaning->pseudos; form < meaning->pseudos + meaning->pseudo_count;
         form++) {
        if (text_is(shape, form->shape)) {
            as->dialect->of_pseudo[form - pseudo_table] = construct;
        }
    }
}

void constructs_register(Assembler *as) {
    as->dialect->of_pseudo = arena_array(as->arena, Construct, pseudo_count);
    for (Construct construct = 0; construct < CONSTRUCT_COUNT; construct++) {
        for (const char *rest = construct_words(construct); *rest; rest += strspn(rest, " ")) {
            const Text word = {rest, (uint32_t)strcspn(rest, " ")};
            tie_word(as, construct, word);
            rest += word.length;
        }
    }
    dialect_note(as, construct_for_option(as->options->compat), (Loc){0});
    if (as->options->has_gnu_flags) {
        dialect_note(as, CONSTRUCT_GNU_FLAGS, (Loc){0});
    }
}

void constructs_note_system_call(Assembler *as) {
    enum { FIRST_OF_MARS = 30, LAST_OF_MARS = 59 };
    const uint32_t number =
        flow_call_number(buffer_bytes(&as->sections->current->bytes), as->options->big_endian);
    const Loc loc = as->statement->loc;
    if (number >= LINUX_CALLS_BASE) {
        dialect_note(as, CONSTRUCT_LINUX_CALL, loc);
    } else if (number && number <= LAST_OF_MARS && !as->compiled) {
        dialect_note(as, CONSTRUCT_CLASSROOM_CALL, loc);
        dialect_note(as, number >= FIRST_OF_MARS ? CONSTRUCT_MARS_CALL : CONSTRUCT_NONE, loc);
    }
}
