// SPDX-License-Identifier: LGPL-3.0-or-later
// The node's file of entries.
#pragma once

#include "tools/collector/raw.h"

#include <stddef.h>

extern struct raw_request request;
extern struct raw_node *node;

// Reads the request and begins the file. Returns false if an earlier job has done so.
bool open_log(const char *folder);

// The same in two steps, for a process, which learns its rank only from MPI.
void open_early_log(const char *folder);
bool name_log(int rank, int job_ranks);

double seconds_in_log(void);

// Appends an entry, and after it `text` unless that is NULL. Returns its address in the file, where
// it can be changed for as long as the job runs.
void *append_entry(enum raw_type type, const void *entry, size_t size, const char *text);

// Leaves a line for the reader of the report.
void append_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Whether anything was asked for that goes by object.
static inline bool follows_objects(void) {
    return request.share || request.cache || request.latency;
}
