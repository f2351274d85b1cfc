// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct candidate {
    int64_t weight; // Positive, like the value.
    double value;
    int label; // The caller's.
    bool taken;
};

// Sets `taken` on the candidates that are worth most together and fit, and reorders them all.
// Returns 0, or after a search that was cut short the most value that it can have missed.
double fill_knapsack(struct candidate *candidates, int count, int64_t capacity);
