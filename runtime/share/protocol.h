// SPDX-License-Identifier: LGPL-3.0-or-later
// Automatic sharing keeps pages that are equal between ranks once. It has four parts:
//
//   command/  finds the job's keeper or starts it, and runs the program with a preloaded library.
//   program/  is the side of that library which the program calls. It lists the *regions* that may
//             be shared, and keeps shared pages behaving as private ones. It also keeps the program
//             from getting far ahead of the helper.
//   helper/   is a process in the program's address space. It offers the fingerprints of *chunks*
//             to the keeper, and *merges* those that the pool has: it stops the program, compares
//             the bytes, and maps the pool's pages in their place, copy-on-write.
//   keeper/   is one process per job and node. It alone can write to the pool.
//
// The pool is a set of anonymous files, the *extents*. A byte of one is written once, before anyone
// hears of it, and the kernel frees an extent when its last mapping goes. So nothing that the
// keeper or a helper gets wrong about counts, and no death of theirs, can change a program's bytes.
//
// This file has what they say to each other, in packets on a Unix socket.
#pragma once

#include "runtime/job/control-group.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// Has the name of the keeper's socket and then its password, of WORD_LENGTH letters each.
#define JOB_VARIABLE "HLSSHARE_JOB"

enum {
    WORD_LENGTH = 16,
    CHUNK_SIZE = 64 << 10,
    MOST_ITEMS = 256, // In one packet.
    MOST_PROCESS_IDS = 1 << 22,
    NO_EXTENT = 0,
};

enum request {
    // The first packet is one of these, with a struct hello.
    JOIN_AS_RANK,    // Brings a pidfd and stderr.
    JOIN_AS_PROGRAM, // Gets the gates, and a bool: whether ranks have long been missing.
    JOIN_AS_HELPER,  // Gets a struct welcome and an eventfd for news, once all have joined.
    END_PROGRAM,     // Is answered after the report, if that is due.

    OFFER,       // struct offer[], answered with struct verdict[].
    PUBLISH,     // A struct offer and its bytes.
    OPEN_EXTENT, // Its number, answered with the same and a read-only descriptor, if it exists.
    COUNT_USES,  // struct use[].
    WITHDRAW,    // Fingerprints that were offered and are gone.
    ASK_NEWS,    // Answered with a struct place[] of offered chunks that the pool now has.
    CATCH_UP,    // It has done what it can about all the news that it has fetched.
    ASK_LAG,     // Answered with a bool: whether another helper has yet to say that.
    COMPLAIN,    // A struct complaint.
};

struct hello {
    char password[WORD_LENGTH];
    int32_t sender;  // As it knows itself.
    int32_t program; // The process that a helper serves.
};

struct welcome {
    bool finds_pins; // Whether the kernel has passed the test in pins.c.
    int ranks, processors;
    struct hls_control_group group;
};

enum region_kind {
    HEAP_BLOCK,
    ROWS,
    MAPPING,
    STATIC_DATA,
};

struct place {
    uint64_t region; // No two regions of a process have the same number.
    uintptr_t address;
};

struct offer {
    struct place place;
    uint64_t fingerprint;
    uint64_t position; // In its region.
    uint64_t region_size;
    uint32_t size;
    int16_t memory; // The NUMA node that has it now.
    uint8_t kind;
    bool wants_huge_pages;
    bool is_urged; // A neighbour was equal elsewhere, so this need not wait to be seen twice.
};

struct verdict {
    enum {
        UNIQUE,
        WANTED,
        POOLED
    } answer;
    uint32_t extent;
    uint32_t offset;
};

struct use {
    uint32_t extent;
    int32_t bytes; // Negative if they are no longer shared.
};

enum reason {
    NO_REASON,
    CANNOT_START,
    CANNOT_TRACE,
    CANNOT_FORK,
    IS_DEBUGGED,
    HAS_SANITIZER,
    IS_BYPASSED,
    HAS_DEVICE,
    HAS_DIRECT_IO,
    HAS_KERNEL_WORKERS,
    CANNOT_FIND_PINS,
    PAGES_ON_DEMAND,
    IS_PINNED,
    IS_BOUND,
    IS_REWRITTEN,
    IS_BUSY,
    TOO_MANY_MAPPINGS,
    TOO_MANY_REGIONS,
    POOL_IS_FULL,
    RANKS_ARE_MISSING,
    NOT_PRELOADED,
    REASONS
};

struct complaint {
    enum reason reason;
    char detail[120];
};

// Every process of the job maps an array of these, indexed by process ID. See program/gate.h.
struct gate {
    _Atomic uint32_t helper; // Its ID, as a robust futex: the kernel clears it when it dies.
    _Atomic uint32_t is_closed;
    _Atomic uint32_t writers;
};
