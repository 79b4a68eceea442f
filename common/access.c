#include "common/access.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>

// Resolves all but the last part of a path.
static bool resolve_folder(const char *path, char resolved[PATH_MAX]) {
    char folder_text[PATH_MAX];
    char name_text[PATH_MAX];
    if (strlen(path) >= PATH_MAX || !*path) {
        errno = *path ? ENAMETOOLONG : ENOENT;
        return false;
    }
    snprintf(folder_text, PATH_MAX, "%s", path);
    snprintf(name_text, PATH_MAX, "%s", path);
    const char *name = basename(name_text);
    if (same_text(name, ".") || same_text(name, "..") || same_text(name, "/")) {
        return realpath(path, resolved);
    }
    if (!realpath(dirname(folder_text), resolved)) {
        return false;
    }
    const size_t length = same_text(resolved, "/") ? 0 : strlen(resolved);
    errno = ENAMETOOLONG;
    return (size_t)snprintf(resolved + length, PATH_MAX - length, "/%s", name) < PATH_MAX - length;
}

static bool resolve(const char *path, LastLink last_link, char resolved[PATH_MAX]) {
    if (last_link == KEEP_LAST_LINK) {
        return resolve_folder(path, resolved);
    }
    // A file to be created, or a pipe such as /dev/stdin, has no real path of its own.
    return realpath(path, resolved) || (errno == ENOENT && resolve_folder(path, resolved));
}

static bool allow(Arena *arena, Strings *list, const char *resolved) {
    vec_add(arena, list, arena_copy(arena, resolved, strlen(resolved)));
    return true;
}

bool access_allow_folder(Arena *arena, Access *access, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) && allow(arena, &access->folders, resolved);
}

bool access_allow_file(Arena *arena, Access *access, const char *path) {
    char resolved[PATH_MAX];
    return resolve(path, FOLLOW_LAST_LINK, resolved) && allow(arena, &access->files, resolved);
}

static bool is_below(const char *path, const char *folder) {
    const size_t length = same_text(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

AccessVerdict access_check(const Access *access, const char *path, LastLink last_link,
                           char resolved[PATH_MAX]) {
    if (!resolve(path, last_link, resolved)) {
        return ACCESS_NO_SUCH_PATH;
    }
    if (strings_contain(&access->files, resolved)) {
        return ACCESS_ALLOWED;
    }
    struct stat status;
    if (last_link == FOLLOW_LAST_LINK && lstat(resolved, &status) == 0 && S_ISLNK(status.st_mode)) {
        return ACCESS_REFUSED; // a link to nothing: creating its target could land anywhere
    }
    if (is_below(resolved, "/proc")) {
        return ACCESS_REFUSED; // it holds the simulator's own memory and environment
    }
    vec_each (folder, &access->folders) {
        if (is_below(resolved, *folder)) {
            return ACCESS_ALLOWED;
        }
    }
    return ACCESS_REFUSED;
}

bool access_refuses(const Access *access, const char *path) {
    char resolved[PATH_MAX];
    return access && access_check(access, path, FOLLOW_LAST_LINK, resolved) == ACCESS_REFUSED;
}
