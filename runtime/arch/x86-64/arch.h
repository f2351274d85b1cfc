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

#define HLS_PROCESSOR "x86-64"
#define HLS_ELF_MACHINE EM_X86_64
#define HLS_DYNAMIC_LINKER "ld-linux-x86-64"
// The symbol version of whatever glibc had when it was ported.
#define HLS_FIRST_GLIBC "GLIBC_2.2.5"

// For each turn of a loop that waits for another processor.
static inline void hls_relax_processor(void) {
    __builtin_ia32_pause();
}
