// SPDX-License-Identifier: LGPL-3.0-or-later
// Which memories a kind and policy mean for an instance.
#pragma once

#include "runtime/storage/preference.h"

#include <hwloc.h>

struct hls_destination {
    const struct hls_instance *instance;
    hls_kind_t kind;
    bool is_missing; // Then the memories are the instance's DRAM.
    bool is_interleaved;
    hwloc_nodeset_t memories;
};

// The result is kept for good.
const struct hls_destination *hls_destination_for(const struct hls_instance *instance,
                                                  hls_kind_t kind);
