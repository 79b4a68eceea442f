// Finds the files that the command names, and tells objects, archives and shared libraries apart.
#include "ld/state.h"

#include "common/capacity.h"
#include "common/file.h"
#include "ld/read_ahead.h"

static const char *existing_file(Link *link, const char *folder, const char *name) {
    const char *path = arena_printf(link->arena, "%s/%s", folder, name);
    return file_is_regular(path) ? path : NULL;
}

// -lNAME means libNAME.so or libNAME.a, and -l:FILE means exactly that file.
static const char *look_in_folder(Link *link, const char *folder, const LinkInput *wanted) {
    if (wanted->name[0] == ':') {
        return existing_file(link, folder, wanted->name + 1);
    }
    const char *shared =
        wanted->static_only
            ? NULL
            : existing_file(link, folder, arena_printf(link->arena, "lib%s.so", wanted->name));
    return shared ? shared
                  : existing_file(link, folder, arena_printf(link->arena, "lib%s.a", wanted->name));
}

static const char *find_library(Link *link, const LinkInput *wanted) {
    Buffer folders = {0};
    vec_each (folder, &link->options->library_folders) {
        const char *path = look_in_folder(link, *folder, wanted);
        if (path) {
            return path;
        }
        buffer_printf(link->arena, &folders, "%s%s", folders.count ? ", " : "", *folder);
    }
    diag_error(link->diag, "cannot find the library -l%s", wanted->name);
    if (folders.count && wanted->name[0] != ':') {
        diag_help(link->diag, "there is no lib%s.a%s in %s", wanted->name,
                  wanted->static_only ? "" : " or .so", buffer_text(link->arena, &folders));
    }
    diag_help(link->diag, look_in_folder(link, ".", wanted)
                              ? "it is in the current folder: add -L."
                              : "name the folder that holds it with -L DIR");
    return NULL;
}

static bool holds_text(Bytes file, const char *text) {
    return file.size && memmem(file.data, min_u64(file.size, 4096), text, strlen(text));
}

static bool opens_with(Bytes file, const char *magic) {
    return file.size >= strlen(magic) && memcmp(file.data, magic, strlen(magic)) == 0;
}

static bool refuse_other_file(Diag *diag, const char *path, Bytes file) {
    if (file_has_assembly_name(path)) {
        diag_error(diag, "%s is assembly source, not an object file", path);
        diag_help(diag, "assemble it first with 'mas %s', and link the .o file", path);
    } else if (ends_with(path, ".c")) {
        diag_error(diag, "%s is C source, not an object file", path);
        diag_help(diag, "compile it first with 'mipsel-linux-gnu-gcc -c', and link the .o file");
    } else if (opens_with(file, "!<thin>\n")) {
        diag_error(diag, "%s is a thin archive, which is not supported", path);
        diag_help(diag, "make it again without ar's T modifier");
    } else if (opens_with(file, "BC\xc0\xde")) {
        diag_error(diag, "%s is LLVM bitcode; compile it without -flto", path);
    } else if (holds_text(file, "GROUP") || holds_text(file, "SECTIONS") ||
               holds_text(file, "INPUT") || ends_with(path, ".ld")) {
        diag_error(diag, "%s is a linker script, which is not supported", path);
        diag_help(diag, ends_with(path, ".so") ? "to use Linux's libraries, link with -static"
                                               : "place sections with -Ttext and -Tdata");
    } else {
        diag_error(diag, "%s is %s", path,
                   file.size ? "not an ELF object file or a library" : "empty");
    }
    return false;
}

static Input *new_input(Link *link, const Object *object, uint32_t position) {
    Input *input = arena_new(link->arena, Input);
    *input = (Input){.object = object, .position = position};
    return input;
}

static Input *add_relocatable(Link *link, const Object *object, uint32_t position) {
    if (object->type != ET_REL) {
        diag_error(link->diag, "%s is already linked, and cannot be linked again", object->name);
        diag_help(link->diag, "give the object files that it was made from");
        return NULL;
    }
    Input *input = new_input(link, object, position);
    input->pieces = arena_array(link->arena, Piece, object->section_count);
    for (uint32_t i = 0; i < object->section_count; i++) {
        input->pieces[i] = (Piece){.input = input, .section = &object->sections[i]};
    }
    vec_add(link->arena, &link->inputs, input);
    enter_symbols(link, input);
    return input;
}

Input *add_object(Link *link, const char *name, Bytes contents, uint32_t position) {
    const Object *object = object_read(link->diag, name, contents);
    return object ? add_relocatable(link, object, position) : NULL;
}

static bool add_shared_library(Link *link, const Object *object, const LinkInput *given) {
    if (!(object->marks & MARK_LINKED_BY_MLD)) {
        diag_error(link->diag, "%s is a shared library for Linux's ld.so, which is not supported",
                   object->name);
        diag_help(link->diag, "link with -static, or make the library with 'mld -shared'");
        return false;
    }
    if (given->static_only || link->options->format != FORMAT_ELF) {
        return diag_error(link->diag, "%s is a shared library, which %s cannot use", object->name,
                          link->options->format == FORMAT_ELF ? "a -static link"
                                                              : "a memory image");
    }
    vec_each (earlier, &link->libraries) {
        if (same_text(input_name(*earlier), object->name)) {
            return true;
        }
    }
    if (link->libraries.count == MAX_SHARED_LIBRARIES) {
        return diag_error(link->diag, "%s is one more than the limit of %d shared libraries",
                          object->name, MAX_SHARED_LIBRARIES);
    }
    vec_add(link->arena, &link->libraries, new_input(link, object, 0));
    offer_library(link, *vec_last(&link->libraries));
    return true;
}

static bool add_every_member(Link *link, const Archive *archive, uint32_t position) {
    ArchiveMember member = {0};
    for (uint32_t at = archive->first_member; at < archive->file.size; at = member.next) {
        if (!archive_member(link->diag, archive, at, &member) ||
            !add_object(link, member.name, member.contents, position)) {
            return false;
        }
    }
    return true;
}

static bool add_archive(Link *link, Archive *archive, const LinkInput *given, uint32_t position) {
    if (given->whole) {
        return add_every_member(link, archive, position);
    }
    offer_archive(link, archive, position);
    return true;
}

bool link_takes_contents(Bytes contents) {
    return archive_has_magic(contents) || object_has_magic(contents);
}

static bool read_input(Link *link, const LinkInput *given, Bytes contents, uint32_t position) {
    const char *path = given->searched ? find_library(link, given) : given->name;
    if (!path || (!contents.data && !file_load(link->diag, path, &contents))) {
        return false;
    }
    vec_add(link->arena, &link->paths, path);
    if (archive_has_magic(contents)) {
        Archive *archive = archive_read(link->diag, path, contents);
        return archive && add_archive(link, archive, given, position);
    }
    if (!object_has_magic(contents)) {
        return refuse_other_file(link->diag, path, contents);
    }
    const Object *object = object_read(link->diag, path, contents);
    if (object && object->type == ET_DYN) {
        return add_shared_library(link, object, given);
    }
    return object && add_relocatable(link, object, position);
}

enum { SAMPLED_INPUTS = 16 };

// Growing the table of names step by step would take a tenth of a large link.
static void expect_globals(Link *link, uint32_t times_as_many) {
    enum { LARGEST_GUESS = 1 << 20 };
    uint64_t defined = 0;
    vec_each (global, &link->globals) {
        defined += (*global)->kind != GLOBAL_UNDEFINED;
    }
    map_reserve(link->arena, &link->globals_by_name,
                (uint32_t)min_u64(defined * times_as_many, LARGEST_GUESS));
}

bool read_inputs(Link *link) {
    const LinkOptions *options = link->options;
    ReadAhead *reader = read_ahead_start(link->arena, options);
    bool all_read = true;
    for (uint32_t i = 0; i < options->inputs.count; i++) {
        all_read &= read_input(link, &options->inputs.items[i], read_ahead_take(reader, i), i);
        if (i + 1 == SAMPLED_INPUTS) {
            expect_globals(link, options->inputs.count / SAMPLED_INPUTS);
        }
    }
    return all_read;
}
