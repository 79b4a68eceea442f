// --bitmap and --screenshot. The picture is sampled between slices of the run and whenever the
// program waits, so a game runs on the plain engines at their full speed.
#pragma once

#include "sim/session/session.h"

// Returns false if it reported an error.
bool display_attach(Session *session);
void display_finish(Session *session);

// Gives the terminal back, without touching the machine or allocating.
void display_release(void);
