// SPDX-License-Identifier: LGPL-3.0-or-later
// Protection keys. A page bears a key, and each thread has a register of *rights*, which says
// without a system call what it may do with the pages of each key. Sets of keys are masks here.
#pragma once

#include <cpuid.h>
#include <stdint.h>
#include <ucontext.h>

enum {
    KEY_COUNT = 16,
    RIGHTS_COMPONENT = 9,    // Of the state that XSAVE stores.
    SAVED_COMPONENTS = 512,  // Where it notes which are not in their initial state.
    STATE_LAYOUT_LEAF = 0xd, // Of CPUID.
};

// A key has two bits of the register: the lower forbids all access, and the higher writing.
static inline uint32_t key_mask(int key) {
    return 2u << 2 * key;
}

// Makes the keys `readable` so, and of those the keys `writable` too.
static inline uint32_t amend_rights(uint32_t rights, uint32_t readable, uint32_t writable) {
    return (rights & ~(readable | readable >> 1)) | (readable & ~writable);
}

static inline uint32_t read_rights(void) {
    uint32_t rights;
    __asm__ volatile("rdpkru" : "=a"(rights) : "c"(0) : "rdx");
    return rights;
}

static inline void write_rights(uint32_t rights) {
    __asm__ volatile("wrpkru" : : "a"(rights), "c"(0), "d"(0) : "memory");
}

// Slow in a virtual machine.
static inline unsigned find_offset_of_rights(void) {
    unsigned size, offset, unused[2];
    __cpuid_count(STATE_LAYOUT_LEAF, RIGHTS_COMPONENT, size, offset, unused[0], unused[1]);
    return offset;
}

// The rights that an interrupted thread goes on with. Its handler starts with none.
static inline uint32_t *saved_rights(ucontext_t *context, unsigned offset) {
    char *state = (char *)context->uc_mcontext.fpregs;
    uint64_t *saved = (uint64_t *)(state + SAVED_COMPONENTS);
    uint32_t *rights = (uint32_t *)(state + offset);
    if (!(*saved & 1 << RIGHTS_COMPONENT))
        *rights = 0;
    *saved |= 1 << RIGHTS_COMPONENT;
    return rights;
}
