/* SPDX-License-Identifier: 0BSD
 * Hierarchical Local Storage: what a program can call besides the pragmas. */
#ifndef HLS_H
#define HLS_H

#include <stddef.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/* A kind of memory, to which `|` may add one policy. */
typedef unsigned hls_kind_t;

enum hls_kind {
    HLS_KIND_DEFAULT,  /* The nearest DRAM. */
    HLS_KIND_HIGH_BW,  /* The local memory with the highest bandwidth, if that is not DRAM. */
    HLS_KIND_LOW_LAT,  /* The local memory with the lowest latency. */
    HLS_KIND_LARGE_CAP /* The local memory with the largest capacity, if that is not DRAM. */
};

#define HLS_POLICY_PREFERRED 0x000u  /* Use DRAM when the kind is missing or full. */
#define HLS_POLICY_BIND 0x100u       /* Fail instead. The call itself takes the pages. */
#define HLS_POLICY_INTERLEAVE 0x200u /* Spread the pages over the kind and DRAM. */

/* These are like their namesakes in the C library, and any thread may call them. A block is the
 * calling rank's, or inside `single` the instance's, and lies in the memory nearest to that. A size
 * of 0 gives a block too. They return NULL and set errno to
 *   ENOMEM  if there is no memory, or under HLS_POLICY_BIND too little or none of the kind;
 *   EINVAL  if `kind` is none of the above, or `alignment` is not a power of two. */
void *hls_malloc(hls_kind_t kind, size_t size) __attribute__((__malloc__, __alloc_size__(2)));
void *hls_calloc(hls_kind_t kind, size_t count, size_t size)
    __attribute__((__malloc__, __alloc_size__(2, 3)));
void *hls_aligned_alloc(hls_kind_t kind, size_t alignment, size_t size)
    __attribute__((__malloc__, __alloc_size__(3)));

/* Returns 0, or the error instead of setting errno. `alignment` is at least sizeof(void *). */
int hls_posix_memalign(hls_kind_t kind, void **block, size_t alignment, size_t size);

/* Resizes a block of any of these functions or of malloc, and moves it to `kind` if it is of
 * another; plain realloc keeps the kind. A failure leaves the block as it was. With a NULL `block`
 * it is hls_malloc, and otherwise a size of 0 frees the block and returns NULL. */
void *hls_realloc(hls_kind_t kind, void *block, size_t size) __attribute__((__alloc_size__(3)));

/* The same as free. */
void hls_free(void *block);

/* Returns 1 if there is memory of this kind near the cores that a new block would be for, and
 * else 0. */
int hls_kind_available(hls_kind_t kind);

/* If a program calls these, `hlsprof record --cache` counts only the misses that a rank and its
 * threads have between them. They may nest and repeat. In any other run they do nothing. */
void hls_profile_start(void);
void hls_profile_stop(void);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#endif
