// "Did you mean": the nearest of many names to a misspelt one.
#pragma once

#include <stdint.h>

typedef struct {
    const char *wanted;
    const char *best; // null until a candidate is near enough
    uint32_t distance;
} Suggestion;

Suggestion suggest_for(const char *wanted);
void suggest_consider(Suggestion *suggestion, const char *candidate);
