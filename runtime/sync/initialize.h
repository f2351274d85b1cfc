// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "runtime/storage/variables.h"

void hls_objects_start(void);

// Stops the job unless `address` is in an HLS variable and the caller is a rank.
struct hls_copy *hls_copy_to_initialize(const void *address);

// Bracket code that the calling thread runs for the copy's whole instance.
void hls_begin_initialization(struct hls_copy *copy);
void hls_end_initialization(struct hls_copy *copy);

// Stops the job if the calling thread is inside such code, where no other rank will come.
HLS_EXPORT void hls_check_not_initializing(int index, const char *pragma, const char *site);

// Stops the job if the calling thread, which is exiting, has left a variable half initialised.
void hls_abandon_initializations(int index);
