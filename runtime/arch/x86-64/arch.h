// SPDX-License-Identifier: LGPL-3.0-or-later
// What the rest of the source may know of x86-64. The Makefile puts the folder of the compiler's
// target on the include path, so a port is a new folder with the same headers.
#pragma once

#define HLS_CACHE_LINE 64

// For code that cannot ask the kernel, or needs a constant.
#define HLS_PAGE_SIZE 4096
#define HLS_HUGE_PAGE_SIZE (2 << 20)

// Linux leaves the bits above these clear unless it is asked for such an address.
#define HLS_ADDRESS_BITS 48

// A program can access no address from here on, and the fault tells which it tried.
#define HLS_KERNEL_ADDRESSES 0xffff800000000000ul

// Compiles a function for wide vectors too, and lets the dynamic linker choose.
#define HLS_WITH_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
// Where xxHash was built with it, this header does the same for its functions.
#define HLS_XXHASH_DISPATCH <xxh_x86dispatch.h>

#define HLS_FAR_JUMP_BYTES 18

// Replaces the start of a function: endbr64, and jmp *0(%rip) with the target behind it.
static inline void hls_write_far_jump(char *code, void *target) {
    static const unsigned char jump[] = {0xf3, 0x0f, 0x1e, 0xfa, 0xff, 0x25, 0, 0, 0, 0};
    __builtin_memcpy(code, jump, sizeof jump);
    __builtin_memcpy(code + sizeof jump, &target, sizeof target);
}

// For each turn of a loop that waits for another processor.
static inline void hls_relax_processor(void) {
    __builtin_ia32_pause();
}

// Keeps later loads back for a few nanoseconds, where the above can take fifty.
static inline void hls_stall_processor(void) {
    __asm__ volatile("lfence" : : : "memory");
}
