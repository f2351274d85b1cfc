// SPDX-License-Identifier: LGPL-3.0-or-later
// hls_malloc and its companions.
#include "include/hls.h"
#include "runtime/job/job.h"
#include "runtime/placement/blocks.h"
#include "runtime/storage/destination.h"
#include "runtime/storage/heap.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define PREFERENCE(code) \
    { .name = "hls_malloc", .kind = (code), .may_fail = true }
#define POLICIES(kind)                                                \
    [kind] = {PREFERENCE(kind), PREFERENCE((kind) | HLS_POLICY_BIND), \
              PREFERENCE((kind) | HLS_POLICY_INTERLEAVE)}

static struct hls_preference preferences[][3] = {
    POLICIES(HLS_KIND_DEFAULT),
    POLICIES(HLS_KIND_HIGH_BW),
    POLICIES(HLS_KIND_LOW_LAT),
    POLICIES(HLS_KIND_LARGE_CAP),
};

// Returns NULL for a bad kind.
static struct hls_preference *preference_for(hls_kind_t kind) {
    if (hls_whole_range.size == 0)
        hls_stop(EXIT_FAILURE,
                 "hls_malloc was called outside a job; start the program with hlsrun");
    if ((kind & HLS_KIND_MASK) > HLS_KIND_LARGE_CAP ||
        (kind & ~HLS_KIND_MASK) > HLS_POLICY_INTERLEAVE)
        return NULL;
    return &preferences[kind & HLS_KIND_MASK][kind >> HLS_POLICY_SHIFT];
}

static struct hls_heap *current_base(void) {
    return hls_current_heap ?: hls_private_heap();
}

static void *fail_with(int error) {
    errno = error;
    return NULL;
}

static void *allocate_anywhere(struct hls_request request) {
    void *block;
    int error = posix_memalign(&block, MAX(request.alignment, _Alignof(max_align_t)), request.size);
    return error ? fail_with(error) : request.zero ? memset(block, 0, request.size) : block;
}

static void *allocate(hls_kind_t kind, struct hls_request request) {
    struct hls_preference *preference = preference_for(kind);
    if (!preference || request.alignment == 0 || !powerof2(request.alignment))
        return fail_with(EINVAL);
    if (!hls_serves_malloc())
        return allocate_anywhere(request);
    return hls_heap_allocate(current_base(), preference, request);
}

void *hls_malloc(hls_kind_t kind, size_t size) {
    return allocate(kind, (struct hls_request){size, 1, false});
}

void *hls_calloc(hls_kind_t kind, size_t count, size_t size) {
    if (__builtin_mul_overflow(count, size, &size))
        return fail_with(ENOMEM);
    return allocate(kind, (struct hls_request){size, 1, true});
}

void *hls_aligned_alloc(hls_kind_t kind, size_t alignment, size_t size) {
    return allocate(kind, (struct hls_request){size, alignment, false});
}

int hls_posix_memalign(hls_kind_t kind, void **block, size_t alignment, size_t size) {
    if (alignment < sizeof(void *))
        return EINVAL;
    int saved_errno = errno;
    void *result = allocate(kind, (struct hls_request){size, alignment, false});
    int error = result ? 0 : errno;
    *block = result ?: *block;
    errno = saved_errno;
    return error;
}

void *hls_realloc(hls_kind_t kind, void *block, size_t size) {
    struct hls_preference *preference = preference_for(kind);
    if (!block || !preference)
        return allocate(kind, (struct hls_request){size, 1, false});
    if (size == 0) {
        free(block);
        return NULL;
    }
    return hls_serves_malloc() ? hls_heap_move(block, preference, size) : realloc(block, size);
}

void hls_free(void *block) {
    free(block);
}

int hls_kind_available(hls_kind_t kind) {
    return preference_for(kind) && !hls_destination_for(current_base()->instance, kind)->is_missing;
}
