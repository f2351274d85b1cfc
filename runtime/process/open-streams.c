// SPDX-License-Identifier: LGPL-3.0-or-later
// glibc has one list of streams. Whoever flushed it would write other ranks' buffers to descriptors
// of its own, so each rank's streams are listed here instead.
#include "runtime/process/process.h"

#include "runtime/glibc/glibc.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/registry/shared.h"

#include <pthread.h>
#include <stdio_ext.h>
#include <stdlib.h>

struct entry {
    FILE *stream;
    struct entry *next;
};

static struct list {
    pthread_mutex_t lock;
    struct entry *first;
} * lists;

_Atomic int hls_shared_stream_count;

static void unlock_all(void) {
    for (int index = 0; index < hls_job->node_size; index++)
        pthread_mutex_init(&lists[index].lock, NULL);
}

// A shared library has called exit.
static void flush_callers(void) {
    if (hls_current_index() != HLS_NO_INDEX)
        hls_flush_streams(hls_current_index());
}

static void create_lists(void) {
    lists = hls_allocate(hls_job->node_size, sizeof *lists);
    unlock_all();
    pthread_atfork(NULL, NULL, unlock_all);
    atexit(flush_callers);
}

static struct list *lock_list(int index) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_lists);
    pthread_mutex_lock(&lists[index].lock);
    return &lists[index];
}

void hls_stream_opened(int index, FILE *stream) {
    _IO_un_link(stream);
    struct entry *entry = hls_allocate(1, sizeof *entry);
    struct list *list = lock_list(index);
    *entry = (struct entry){stream, list->first};
    list->first = entry;
    hls_shared_stream_count += hls_is_shared(stream);
    pthread_mutex_unlock(&list->lock);
}

static bool forget(int index, FILE *stream) {
    struct list *list = lock_list(index);
    struct entry **link = &list->first;
    while (*link && (*link)->stream != stream)
        link = &(*link)->next;
    struct entry *entry = *link;
    bool found = entry;
    if (found) {
        *link = entry->next;
        hls_shared_stream_count -= hls_is_shared(stream);
    }
    pthread_mutex_unlock(&list->lock);
    free(entry);
    return found;
}

void hls_stream_closing(int index, FILE *stream) {
    if (forget(index, stream) || stream->_fileno < 0)
        return;
    for (int owner = 0; owner < hls_job->node_size; owner++)
        if (forget(owner, stream))
            hls_stop(EXIT_FAILURE,
                     "rank %d closed a stream that rank %d opened, but each rank has its own "
                     "descriptors; open, use and close a file on one rank",
                     hls_rank_of(index), hls_rank_of(owner));
}

void hls_visit_streams(int index, void (*visit)(const FILE *stream, void *context), void *context) {
    struct list *list = lock_list(index);
    for (const struct entry *entry = list->first; entry; entry = entry->next)
        visit(entry->stream, context);
    pthread_mutex_unlock(&list->lock);
}

void hls_streams_adopt(int index) {
    for (struct entry *entry = lists[index].first; entry; entry = entry->next) {
        if (ftrylockfile(entry->stream) == 0)
            funlockfile(entry->stream);
        else
            __fsetlocking(entry->stream, FSETLOCKING_BYCALLER);
    }
}

int hls_flush_streams(int index) {
    int result = 0;
    struct list *list = lock_list(index);
    for (struct entry *entry = list->first; entry; entry = entry->next)
        if (__fwriting(entry->stream) && fflush(entry->stream) != 0)
            result = EOF;
    pthread_mutex_unlock(&list->lock);
    return result;
}
