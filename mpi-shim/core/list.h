// SPDX-License-Identifier: LGPL-3.0-or-later
// Circular doubly linked lists whose links live inside their items.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct link {
    struct link *next;
    struct link *previous;
};

#define EMPTY_LIST(list) \
    { &(list), &(list) }
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

static inline void list_clear(struct link *list) {
    list->next = list;
    list->previous = list;
}

static inline bool list_is_empty(const struct link *list) {
    return list->next == list;
}

// Before the list's head is at its end.
static inline void list_insert_before(struct link *position, struct link *item) {
    item->next = position;
    item->previous = position->previous;
    position->previous->next = item;
    position->previous = item;
}

static inline void list_remove(struct link *item) {
    item->previous->next = item->next;
    item->next->previous = item->previous;
}
