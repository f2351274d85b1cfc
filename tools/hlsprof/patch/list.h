// SPDX-License-Identifier: GPL-3.0-or-later
// A growing list of pointers, none of which is NULL.
#pragma once

#include "tools/hlsprof/advise/grow.h"

#include <stdbool.h>

struct list {
    void **items;
    size_t count;
};

// NULL past the end.
static inline void *list_item(const struct list *list, size_t index) {
    return index < list->count ? list->items[index] : NULL;
}

// The outer loop only declares the index, and runs once.
#define FOR_EACH(type, item, list)                                   \
    for (size_t item##_index = 0, item##_turns = 1; item##_turns--;) \
        for (typeof(type) *(item); ((item) = list_item(&(list), item##_index++));)

static inline bool list_has(const struct list *list, const void *item) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == item)
            return true;
    return false;
}

static inline void list_append(struct list *list, void *item) {
    *APPEND(list->items, list->count) = item;
}

static inline void list_add_once(struct list *list, void *item) {
    if (!list_has(list, item))
        list_append(list, item);
}
