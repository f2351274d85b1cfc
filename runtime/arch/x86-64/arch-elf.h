// SPDX-License-Identifier: LGPL-3.0-or-later
// What the loader and the launcher need from the processor's supplement to the ELF ABI.
#pragma once

#include <elf.h>
#include <stddef.h>

#define HLS_PROCESSOR "x86-64"
#define HLS_ELF_MACHINE EM_X86_64
#define HLS_DYNAMIC_LINKER "ld-linux-x86-64"
// The symbol version of whatever glibc had when it was ported.
#define HLS_FIRST_GLIBC "GLIBC_2.2.5"

enum {
    HLS_R_NONE = R_X86_64_NONE,
    HLS_R_RELATIVE = R_X86_64_RELATIVE,
    HLS_R_IRELATIVE = R_X86_64_IRELATIVE,
    HLS_R_ADDRESS = R_X86_64_64,
    HLS_R_GLOB_DAT = R_X86_64_GLOB_DAT,
    HLS_R_JUMP_SLOT = R_X86_64_JUMP_SLOT,
    HLS_R_COPY = R_X86_64_COPY,
    HLS_R_TLSDESC = R_X86_64_TLSDESC,
    HLS_R_DTPMOD = R_X86_64_DTPMOD64,
    HLS_R_DTPOFF = R_X86_64_DTPOFF64,
    HLS_R_TPOFF = R_X86_64_TPOFF64,
    HLS_R_SIZE = R_X86_64_SIZE64,
};

// The calling thread's storage for the module of this TLS ID.
static inline void *hls_thread_storage(size_t module) {
    extern void *__tls_get_addr(const size_t module_and_offset[2]);
    return __tls_get_addr((size_t[]){module, 0});
}

// For the auditor, which has no C library. An error is returned as its negative number.
static inline long hls_system_call(long number, size_t first, size_t second, size_t third) {
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third)
                     : "rcx", "r11", "memory");
    return number;
}

// In call.S.
void *hls_call_from(const void *first, const void *second, const void *third, void *function,
                    const char *code);
