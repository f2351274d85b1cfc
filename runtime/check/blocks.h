// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "runtime/check/findings.h"
#include "runtime/registry/registry.h"

void note_block(struct hls_object *object);
void forget_block(struct hls_object *object, bool is_resized);

// Describes the heap block at `address`, or returns false if ranks are free to write there.
bool find_watched_block(const char *address, struct target *target);
