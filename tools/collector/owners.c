// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/owners.h"

#include "runtime/record/views.h"
#include "runtime/registry/shared.h"

static const struct block *add_variable(struct ledger *ledger, uintptr_t address) {
    struct hls_variable_view variable;
    if (!hls_view_variable((void *)address, &variable))
        return NULL;
    const struct module *module = module_named(variable.descriptor.module);
    struct site site = {.key = mix(module->identity, variable.descriptor.offset),
                        .stack = {{frame_in(module, variable.descriptor.offset)}}};
    return add_block(ledger, object_for(ledger, RAW_GLOBAL, &site, variable.name), variable.start,
                     variable.size);
}

static const struct block *live_block_at(const struct ledger *ledger, uintptr_t address) {
    const struct block *block = block_at(ledger, address);
    return block && block->is_live ? block : NULL;
}

const struct block *find_block(struct ledger *ledger, uintptr_t address) {
    const struct block *block = live_block_at(ledger, address);
    struct hls_location location;
    if (!block && hls_is_shared((void *)address))
        return add_variable(ledger, address);
    if (!block && hls_location_of((void *)address, &location)) {
        add_globals(ledger);
        return live_block_at(ledger, address);
    }
    return block;
}
