// SPDX-License-Identifier: GPL-3.0-or-later
#include "gcc-plugin/placement.h"

#include "gcc-plugin/plugin.h"

#include <diagnostic-core.h>

namespace hls {
namespace {

struct clause {
    const char *name;
    unsigned shift;
    std::vector<const char *> values; // By their numbers in a descriptor.

    uint8_t value_in(unsigned flags) const {
        return flags >> shift;
    }
};

const clause kind = {"kind", 8, {"default", "high_bw", "low_lat", "large_cap"}};
const clause policy = {"policy", 16, {"preferred", "bind", "interleave"}};

} // namespace

bool add_placement(location_t location, const char *name, const char *value, unsigned *flags) {
    const clause &given = strcmp(name, kind.name) == 0 ? kind : policy;
    std::string choices;
    for (unsigned number = 0; number < given.values.size(); number++) {
        if (strcmp(value, given.values[number]) == 0) {
            *flags |= number << given.shift;
            return true;
        }
        choices += (number > 0 ? ", " : "") + std::string(given.values[number]);
    }
    error_at(location, "%qs is not a %s; use one of %s", value, name, choices.c_str());
    return false;
}

void merge_flags(location_t location, variable *known, unsigned flags) {
    for (const clause *given : {&kind, &policy}) {
        unsigned earlier = given->value_in(known->flags), later = given->value_in(flags);
        if (earlier && later && earlier != later) {
            error_at(location, "%qD cannot have %s %qs: it already has %qs", known->decl,
                     given->name, given->values[later], given->values[earlier]);
            return;
        }
    }
    known->flags |= flags;
}

void store_flags(unsigned flags, hls_variable *descriptor) {
    descriptor->flags = flags;
    descriptor->kind = kind.value_in(flags);
    descriptor->policy = policy.value_in(flags);
}

} // namespace hls
