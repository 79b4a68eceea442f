#include "asm/source/origin.h"

static uint32_t table_index_of(Assembler *as, const char *name) {
    MapEntry *entry = map_enter_text(as->arena, &as->origins->table_names, name);
    if (!entry->value) {
        vec_add(as->arena, &as->origins->table, (TableFile){.name = name});
        const uint32_t index = as->origins->table.count - 1;
        entry->value = arena_copy(as->arena, &index, sizeof index);
    }
    return *(const uint32_t *)entry->value;
}

uint32_t add_file_origin(Assembler *as, AsmFile file, Loc parent) {
    file.table_index = table_index_of(as, file.name);
    vec_add(as->arena, &as->origins->files, file);
    vec_add(as->arena, &as->origins->all,
            (Origin){.file = as->origins->files.count - 1, .parent = parent});
    return as->origins->all.count - 1;
}

Place loc_place(Assembler *as, Loc loc) {
    if (loc.line == 0) {
        return (Place){0};
    }
    const AsmFile *file = file_of(as, loc.origin);
    return (Place){file->name, loc.line + (uint32_t)file->line_shift, loc.column,
                   source_line(as->arena, file->source, loc.line)};
}

void index_add(Assembler *as, const char *name, Loc loc, bool is_definition) {
    if (loc.line) {
        vec_add(as->arena, as->index, (Mention){name, loc_place(as, loc), is_definition});
    }
}
