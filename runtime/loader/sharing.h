// SPDX-License-Identifier: LGPL-3.0-or-later
// Which libraries the ranks use in common instead of cloning them.
#pragma once

#include <link.h>
#include <stdbool.h>

// Takes the arguments of hls_loader_intercept.
void hls_choose_shared(const char *shared, const char *preloaded, void *allocator);

// The second includes those that the user chose.
bool hls_is_always_shared(const struct link_map *map);
bool hls_object_is_shared(const struct link_map *map);

// Not if it has only been linked with libmpi, as the wrappers do with any library.
bool hls_uses_mpi(const struct link_map *map);

// The preloaded libraries that each rank loads besides the program. NULL ends the list.
extern struct link_map **hls_preloaded_tools;
