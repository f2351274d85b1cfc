// SPDX-License-Identifier: LGPL-3.0-or-later
// What the loader knows of the identity of a module. job/ranks.h describes these.
#pragma once

#include "runtime/job/ranks.h"

bool hls_locate_in_clone(const void *address, struct hls_location *location);
void *hls_own_or_borrowed_function(void *function);
void hls_visit_clones(int index, hls_clone_visitor *visit, void *context);
