// --pipeline, --cache, --stats and --profile: one observer feeds the models that were asked for.
#pragma once

#include "sim/driver/session.h"
#include "sim/observe/cache.h"
#include "sim/observe/diagram.h"
#include "sim/observe/profile.h"
#include "sim/observe/stats.h"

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
