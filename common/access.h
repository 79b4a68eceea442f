// The rule for which files a stranger's program, or its source, may reach.
#pragma once

#include "common/vec.h"

#include <limits.h>

typedef struct {
    Strings folders; // everything below these
    Strings files;   // and exactly these
} Access;

// These return false, with errno set, if the path leads nowhere.
bool access_allow_folder(Arena *arena, Access *access, const char *path);
bool access_allow_file(Arena *arena, Access *access, const char *path);

typedef enum { ACCESS_ALLOWED, ACCESS_REFUSED, ACCESS_NO_SUCH_PATH } AccessVerdict;
typedef enum { FOLLOW_LAST_LINK, KEEP_LAST_LINK } LastLink;

// Judges a path by where it really leads, so that links and ".." are no way out. The last part need
// not exist. `resolved` gets a path free of links, which is the one to use.
AccessVerdict access_check(const Access *access, const char *path, LastLink last_link,
                           char resolved[PATH_MAX]);

// For reading. A null `access` allows everything.
bool access_refuses(const Access *access, const char *path);
