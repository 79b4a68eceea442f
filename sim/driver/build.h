// From the command line's inputs to a loaded Image.
#pragma once

#include "sim/driver/options.h"

// Reads the executable, or assembles and links one in memory. Returns false if it reported an
// error.
bool build_image(Diag *diag, Options *options, Image *image);
