// The two tables that position-independent code needs from a static link.
//
// Such code loads addresses from the global offset table (GOT), at offsets from $gp. It works $gp
// out from its own address, which it expects in $t9; a plain jal does not set $t9, so that call
// goes by way of a stub that does.
#include "ld/state.h"

#include "common/regs.h"

enum { THE_ONLY_MODULE = 1 };

typedef struct {
    uint8_t key[5]; // the value, and whether it is in a pair
    uint32_t address;
} Slot;

void start_got_and_stubs(Link *link) {
    link->got.address = (uint32_t)align_up(link->small_end, 4);
    link->stubs.address = (uint32_t)align_up(link->text_end, 4);
}

static uint32_t next_address(const GrowingSection *table) {
    return table->address + table->contents.count;
}

static void add_word(Link *link, GrowingSection *table, uint32_t word) {
    write_u32(buffer_extend(link->arena, &table->contents, 4), word, link->big_endian);
}

// All who want one value share a slot. __tls_get_addr takes a pair: a module, then an offset.
uint32_t got_slot(Link *link, GotContent content, uint32_t value) {
    const bool is_pair = content == GOT_TLS_VARIABLE || content == GOT_TLS_MODULE;
    Slot wanted = {.key = {[4] = is_pair}, .address = next_address(&link->got)};
    write_u32(wanted.key, value, false);
    Slot *slot = map_get(&link->got_slots, wanted.key, sizeof wanted.key);
    if (!slot) {
        slot = arena_copy(link->arena, &wanted, sizeof wanted);
        map_enter(link->arena, &link->got_slots, slot->key, sizeof slot->key)->value = slot;
        if (is_pair) {
            add_word(link, &link->got, THE_ONLY_MODULE);
        }
        add_word(link, &link->got, value);
    }
    return slot->address;
}

// It runs the same with delay slots and without, and reaches any address.
uint32_t stub_for(Link *link, Global *function) {
    enum {
        LUI_T9 = 0x3c000000 | REG_T9 << 16,
        ADDIU_T9_T9 = 0x24000000 | REG_T9 << 21 | REG_T9 << 16,
        JR_T9 = 0x00000008 | REG_T9 << 21,
        NOP = 0,
    };
    if (!function->stub) {
        function->stub = next_address(&link->stubs);
        vec_add(link->arena, &link->stubbed, function);
        add_word(link, &link->stubs, LUI_T9 | reloc_field(PART_HIGH, function->address));
        add_word(link, &link->stubs, ADDIU_T9_T9 | reloc_field(PART_LOW, function->address));
        add_word(link, &link->stubs, JR_T9);
        add_word(link, &link->stubs, NOP);
    }
    return function->stub;
}

static void finish(Link *link, GrowingSection *table, const char *name, Area area, uint32_t flags) {
    if (table->contents.count) {
        table->section = add_output(link, (OutputSection){.name = name,
                                                          .type = SHT_PROGBITS,
                                                          .flags = SHF_ALLOC | flags,
                                                          .address = table->address,
                                                          .size = table->contents.count,
                                                          .align = 4,
                                                          .area = area,
                                                          .bytes = table->contents.items});
    }
}

void finish_got_and_stubs(Link *link) {
    finish(link, &link->got, ".got", AREA_SMALL, SHF_WRITE);
    finish(link, &link->stubs, ".stubs", AREA_TEXT, SHF_EXECINSTR);
    link->text_end = next_address(&link->stubs);
}
