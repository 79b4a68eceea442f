// Real ELF bytes pass from stage to stage, so running sources cannot differ from running the tools.
#include "sim/driver/build.h"

#include "asm/assemble.h"
#include "common/file.h"
#include "ld/link.h"

#include <libgen.h>

static bool read_assembler_options(Diag *diag, const Options *options, AsmOptions *assembler) {
    uint32_t slots = SLOTS_DEFAULT;
    const bool understood =
        !options->delay_slots ||
        cli_choice(diag, "--delay-slots", options->delay_slots, DELAY_SLOT_CHOICES, &slots);
    *assembler = ASM_DEFAULTS;
    assembler->delay_slots = slots;
    assembler->big_endian = options->big_endian;
    assembler->include_folders = options->include_folders;
    return understood;
}

static bool assemble_input(Diag *diag, Options *options, const AsmOptions *assembler,
                           LinkInput *input) {
    Bytes source;
    Assembly assembly = {0};
    if (!file_load(diag, input->name, &source)) {
        return false;
    }
    const bool assembled = assemble(diag, assembler, input->name, source, &assembly);
    return options_spare(diag, options, &assembly.included) && assembled &&
           file_create_in_memory(diag, elf_write, &assembly.object, &input->contents);
}

static const Object *build_program(Diag *diag, Options *options, const AsmOptions *assembler) {
    LinkOptions *linker = arena_new(diag->arena, LinkOptions);
    bool sound = true;
    linker->library_folders = options->library_folders;
    vec_each (name, &options->inputs) {
        LinkInput input = {.name = *name};
        sound &= !is_source_name(*name) || assemble_input(diag, options, assembler, &input);
        vec_add(diag->arena, &linker->inputs, input);
    }
    LinkResult linked;
    Bytes file;
    return sound && link_program(diag, linker, &linked) &&
                   file_create_in_memory(diag, elf_write, &linked.file, &file)
               ? object_read(diag, options->inputs.items[0], file)
               : NULL;
}

static const Object *read_program(Diag *diag, Options *options, const AsmOptions *assembler) {
    const char *path = options->inputs.items[0];
    Bytes file;
    if (!file_load(diag, path, &file)) {
        return NULL;
    }
    const Object *program = object_read(diag, path, file);
    if (file.size && !object_has_magic(file)) {
        diag_help(diag, "if it is assembly, its name must end in .s, .S, .asm or .mips");
    }
    return program && program->type == ET_REL ? build_program(diag, options, assembler) : program;
}

static void add_folder_of(Arena *arena, Strings *folders, const char *path) {
    const char *folder = dirname(arena_copy(arena, path, strlen(path)));
    if (!strings_contain(folders, folder)) {
        vec_add(arena, folders, folder);
    }
}

static Strings library_search_path(Arena *arena, const Options *options) {
    Strings folders = {0};
    vec_each (input, &options->inputs) {
        if (ends_with(*input, ".so")) {
            add_folder_of(arena, &folders, *input);
        }
    }
    add_folder_of(arena, &folders, options->inputs.items[0]);
    vec_each (list, &options->library_folders) {
        strings_split(arena, &folders, *list, ":");
    }
    return folders;
}

// Under --sandbox, a stranger's source may include, and its messages quote, only these.
static void confine_sources(Diag *diag, const Options *options) {
    Access *readable = arena_new(diag->arena, Access);
    access_allow_folder(diag->arena, readable, ".");
    vec_each (input, &options->inputs) {
        access_allow_file(diag->arena, readable, *input);
    }
    diag->readable = readable;
}

bool build_image(Diag *diag, Options *options, Image *image) {
    AsmOptions assembler;
    if (!read_assembler_options(diag, options, &assembler)) {
        return false;
    }
    if (options->sandbox) {
        confine_sources(diag, options);
    }
    const Object *program = options->builds ? build_program(diag, options, &assembler)
                                            : read_program(diag, options, &assembler);
    const Strings folders = library_search_path(diag->arena, options);
    return program && load_image(diag, program, &folders, image);
}
