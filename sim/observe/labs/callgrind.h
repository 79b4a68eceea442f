// A finished profile in callgrind's format, which KCachegrind and callgrind_annotate read.
#pragma once

#include "sim/observe/labs/profile.h"

typedef struct {
    const char *command;
    bool has_stalls, has_cache; // which events to write, beside instructions
} CallgrindOptions;

void callgrind_print(Profile *profile, CallgrindOptions options, Buffer *text);
