// --pipeline, --cache, --stats and --profile: one observer feeds the models that were asked for.
#pragma once

#include "sim/observe/labs/cache.h"
#include "sim/observe/labs/diagram.h"
#include "sim/observe/labs/profile.h"
#include "sim/observe/labs/stats.h"
#include "sim/session/session.h"

// A model that was not asked for is null.
typedef struct {
    Session *session;
    Tally *tally;
    Pipeline *pipeline;
    Diagram *diagram;
    Cache *cache;
    Stats *stats;
    Profile *profile;
} Labs;

// Returns false if it reported an error.
bool labs_attach(Session *session);

// Adds the models' figures to the JSON report.
void labs_report(const Labs *labs, json_t *report);
