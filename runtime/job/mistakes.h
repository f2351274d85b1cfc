// SPDX-License-Identifier: LGPL-3.0-or-later
// What happens when a program uses the pragmas in a way that would change its result.
#pragma once

#include "runtime/export.h"

#include <stdbool.h>

// The values are those of HLS_CHECK.
enum hls_checks {
    HLS_CHECKS_OFF,     // --no-check
    HLS_CHECKS_DEFAULT, // Cheap, and the first mistake stops the job.
    HLS_CHECKS_EXACT,   // --check: may be slow, and the job goes on to find the other mistakes.
};

// Constant once the ranks run.
HLS_EXPORT extern enum hls_checks hls_checks;

// Reports a mistake of rank `index`. The text follows "rank 3 " or "ranks 0-3 ", so its verb is in
// the past tense, and it names the variable, the line and the remedy. Returns only under --check,
// with how often the rank has now made this mistake.
unsigned hls_mistake(int index, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Prints the mistakes that --check has found, and returns whether there were any.
bool hls_report_mistakes(void);
