// Reading hundreds of files takes as long as entering their symbols, so in a large link a second
// thread reads them meanwhile. It reports nothing: a file that it could not read is simply missing.
#pragma once

#include "ld/link.h"

typedef struct ReadAhead ReadAhead;

ReadAhead *read_ahead_start(Arena *arena, const LinkOptions *options);

// Call it for every input, in order. The data is null if the caller must read the file itself.
Bytes read_ahead_take(ReadAhead *reader, uint32_t index);
