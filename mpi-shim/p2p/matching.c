// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/p2p/matching.h"

enum {
    ANY_SOURCE_BIT = 1,
    ANY_TAG_BIT = 2
};

struct matching matching = {
    .unfiled_receives = EMPTY_LIST(matching.unfiled_receives),
    .arrivals = EMPTY_LIST(matching.arrivals),
};

static size_t posted_counts[MATCH_PATTERNS];
static uint64_t filed_receives;

static struct queue_table unexpected_table;
static struct queue_table name_table; // Apart, since a name may equal some key.
static unsigned filed_patterns;       // One bit each; cleared when no message is left.

static unsigned pattern_of(struct match_key receive) {
    return (receive.source == MPI_ANY_SOURCE ? ANY_SOURCE_BIT : 0) |
           (receive.tag == MPI_ANY_TAG ? ANY_TAG_BIT : 0);
}

static struct match_key under_pattern(struct match_key message, unsigned pattern) {
    if (pattern & ANY_SOURCE_BIT)
        message.source = MPI_ANY_SOURCE;
    if (pattern & ANY_TAG_BIT)
        message.tag = MPI_ANY_TAG;
    return message;
}

void posted_remove(struct posted *receive) {
    if (receive->order == UNFILED) {
        list_remove(&receive->queued.same_key);
        return;
    }
    posted_counts[pattern_of(receive->queued.key)]--;
    queue_table_remove(&matching.posted_table, &receive->queued);
}

static void file_receive(struct posted *receive) {
    list_remove(&receive->queued.same_key);
    receive->order = ++filed_receives;
    posted_counts[pattern_of(receive->queued.key)]++;
    queue_table_append(&matching.posted_table, &receive->queued);
}

static struct posted *find_filed(struct match_key message) {
    struct posted *oldest = NULL;
    for (unsigned pattern = 0; pattern < MATCH_PATTERNS; pattern++) {
        if (posted_counts[pattern] == 0)
            continue;
        struct queued *first =
            queue_table_first(&matching.posted_table, under_pattern(message, pattern));
        struct posted *receive = first ? CONTAINER_OF(first, struct posted, queued) : NULL;
        if (receive && (!oldest || receive->order < oldest->order))
            oldest = receive;
    }
    return oldest;
}

// Files those that it passes over, so that no message has to pass them again.
static struct posted *find_unfiled(struct match_key message) {
    while (!list_is_empty(&matching.unfiled_receives)) {
        struct posted *oldest =
            CONTAINER_OF(matching.unfiled_receives.next, struct posted, queued.same_key);
        if (match_accepts(oldest->queued.key, message))
            return oldest;
        file_receive(oldest);
    }
    return NULL;
}

struct posted *posted_take(struct match_key message) {
    struct posted *receive = matching.posted_table.queue_count > 0 ? find_filed(message) : NULL;
    receive = receive ?: find_unfiled(message);
    if (receive)
        posted_remove(receive);
    return receive;
}

static struct queue_table *table_for(unsigned pattern) {
    return pattern == BY_NAME ? &name_table : &unexpected_table;
}

static void file_under(struct unexpected *message, unsigned pattern) {
    if (pattern != BY_NAME)
        message->by_pattern[pattern].key = under_pattern(message->key, pattern);
    queue_table_append(table_for(pattern), &message->by_pattern[pattern]);
}

void unexpected_add(struct unexpected *message) {
    list_insert_before(&matching.arrivals, &message->arrivals);
    for (unsigned left = filed_patterns; left; left &= left - 1)
        file_under(message, __builtin_ctz(left));
}

void unexpected_remove(struct unexpected *message) {
    list_remove(&message->arrivals);
    for (unsigned left = filed_patterns; left; left &= left - 1) {
        unsigned pattern = __builtin_ctz(left);
        queue_table_remove(table_for(pattern), &message->by_pattern[pattern]);
    }
    if (list_is_empty(&matching.arrivals))
        filed_patterns = 0;
}

// The message that arrived after `message`, or first if that is NULL; NULL after the last.
static struct unexpected *unexpected_next(const struct unexpected *message) {
    struct link *next = message ? message->arrivals.next : matching.arrivals.next;
    return next == &matching.arrivals ? NULL : CONTAINER_OF(next, struct unexpected, arrivals);
}

// There must be a message.
static struct unexpected *look_up(unsigned pattern, struct match_key key) {
    if (!(filed_patterns & 1U << pattern)) {
        filed_patterns |= 1U << pattern;
        for (struct unexpected *message = NULL; (message = unexpected_next(message));)
            file_under(message, pattern);
    }
    struct queued *first = queue_table_first(table_for(pattern), key);
    return first ? CONTAINER_OF(first - pattern, struct unexpected, by_pattern) : NULL;
}

struct unexpected *unexpected_search(struct match_key receive) {
    struct unexpected *oldest = unexpected_next(NULL);
    if (match_accepts(receive, oldest->key))
        return oldest;
    return look_up(pattern_of(receive), receive);
}

struct unexpected *unexpected_named(struct match_key name) {
    return list_is_empty(&matching.arrivals) ? NULL : look_up(BY_NAME, name);
}
