// SPDX-License-Identifier: GPL-3.0-or-later
// The promises of <hls.h>.
// ranks: 1 3
// hlsrun: --check
#include "include/hls.h"
#include "tests/check.h"

#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <string.h>

#define CHECK_FAILS(error, call) (errno = 0, CHECK(!(call)), CHECK_EQUAL(error, errno))

static char *shared;
#pragma hls node(shared)

static volatile size_t huge = SIZE_MAX / 2;

static void check_blocks(hls_kind_t kind) {
    void *empty = hls_malloc(kind, 0), *other = hls_calloc(kind, 0, 1);
    CHECK(empty && other && empty != other);
    hls_free(empty);
    free(other);
    for (size_t size = 1; size < 5000000; size *= 9) {
        char *block = hls_calloc(kind, size, 1);
        CHECK((uintptr_t)block % _Alignof(max_align_t) == 0 && malloc_usable_size(block) >= size);
        CHECK(block[0] == 0 && block[size - 1] == 0);
        memset(block, 7, size);
        block = realloc(block, 3 * size);
        CHECK_FAILS(ENOMEM, hls_realloc(HLS_KIND_LOW_LAT, block, huge));
        block = hls_realloc(HLS_KIND_LARGE_CAP, block, size);
        CHECK(block[0] == 7 && block[size - 1] == 7);
        CHECK(!hls_realloc(kind, block, 0));
    }
    void *block = hls_aligned_alloc(kind, 1 << 22, 1);
    CHECK(block && (uintptr_t)block % (1 << 22) == 0);
    CHECK_EQUAL(EINVAL, hls_posix_memalign(kind, &block, 4, 1));
    CHECK_EQUAL(ENOMEM, hls_posix_memalign(kind, &block, 64, huge));
    hls_free(block);
    CHECK_FAILS(EINVAL, hls_aligned_alloc(kind, 24, 1));
    CHECK_FAILS(ENOMEM, hls_calloc(kind, huge, 4));
}

int main(void) {
    check_blocks(HLS_KIND_HIGH_BW);
    check_blocks(HLS_KIND_DEFAULT | HLS_POLICY_BIND);
    check_blocks(HLS_KIND_LARGE_CAP | HLS_POLICY_INTERLEAVE);
    CHECK_FAILS(EINVAL, hls_malloc(9, 1));
    CHECK_FAILS(EINVAL, hls_malloc(HLS_POLICY_BIND | HLS_POLICY_INTERLEAVE, 1));
    CHECK(hls_kind_available(HLS_KIND_DEFAULT) && !hls_kind_available(9));
#pragma hls single(shared)
    shared = hls_realloc(HLS_KIND_HIGH_BW, strdup("text"), 1000);
    CHECK(strcmp(shared, "text") == 0);
    return 0;
}
