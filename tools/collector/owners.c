// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/owners.h"

#include "runtime/storage/variables.h"

static const struct block *add_variable(struct ledger *ledger, uintptr_t address) {
    const struct hls_copy *copy = hls_copy_at((void *)address);
    if (!copy)
        return NULL;
    struct hls_location descriptor = copy->definition->location;
    const struct module *module = module_named(descriptor.module);
    struct site site = {.key = mix(module->identity, descriptor.offset),
                        .stack = {{frame_in(module, descriptor.offset)}}};
    return add_block(ledger, object_for(ledger, RAW_GLOBAL, &site, copy->heap.name),
                     (uintptr_t)copy->start, copy->size);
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
