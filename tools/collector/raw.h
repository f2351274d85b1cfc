// SPDX-License-Identifier: LGPL-3.0-or-later
// What passes between hlsprof and the collector, in a folder that lasts for one run.
//
// hlsprof writes a request. Each node then maps a file of its own, appends entries, and updates
// some of them in place, so the file is current whenever and however the job ends. Nothing here is
// a name or a line: addresses are kept as module and offset, for hlsprof to look up.
//
// A new measurement adds a field to the request and types of entry.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define RAW_REQUEST_FILE "request"
#define RAW_NODE_FILE "node-"   // And the node's first rank.
#define RAW_EARLY_FILE "early-" // Of a process that does not know its rank yet.

enum {
    RAW_VERSION = 5,
    RAW_FRAMES = 12,
    RAW_SLICES = 64,
    RAW_UNIT = 4096, // Slices are multiples of it, and smaller objects are kept only for a reason.
    RAW_HOLDERS = 8,
    RAW_MOST_STACKS = 20000, // Of a rank. Further small blocks go by their innermost call alone.
    RAW_OFFSET_BITS = 48,
    RAW_SEGMENT = 1 << 18, // The file grows by this much. No entry crosses into the next segment.
    RAW_SHARED_RANK = -1,  // Stands for the node, as the owner of HLS data.
    RAW_LAST_PHASE = INT32_MAX,
};

struct raw_request {
    uint32_t version;
    bool share;
    bool writes;
    bool cache;
    bool all_sets;
    bool latency;
    uint64_t cache_size;    // Or 0 for the machine's.
    uint64_t sample_period; // Or 0 for the usual one.
    char sample_event[256]; // Or "" for the processor's own.
    char counters[8192];    // With commas between.
};

enum raw_type {
    RAW_NOTHING, // The rest of the segment is empty.
    RAW_NODE,    // The first entry.
    RAW_MODULE,
    RAW_OBJECT,
    RAW_PHASE,
    RAW_DIGEST,
    RAW_PARTS,
    RAW_CACHE,
    RAW_SLICE_MISSES,
    RAW_NOTE,
    RAW_SEAT,
    RAW_MEMORY,
    RAW_RESIDENCE,
    RAW_COUNTER,
    RAW_READING,
    RAW_SAMPLES,
    RAW_PROBE,
    RAW_WRITE,
    RAW_BLOCK,
    RAW_CHUNK,
    RAW_MOMENT,
    RAW_GROWTH,
};

struct raw_header {
    _Atomic uint32_t type;
    uint32_t size; // Of what follows, a multiple of 8.
};

struct raw_node {
    uint32_t version;
    int32_t first_rank;
    int32_t ranks;
    int32_t job_ranks;
    uint32_t sets_per_sample; // Of the simulated caches.
    bool has_begun;           // All that was asked for is being measured.
    bool is_complete;
    bool is_instrumented; // Code from `hlscc --profile` has run.
    bool has_region;      // A rank has called hls_profile_start.
    bool has_cut_stacks;  // A rank has come to RAW_MOST_STACKS.
    bool is_probed;       // Latency was asked for, and loads cannot be sampled.
    bool is_process;      // It is one rank, which the other entries call 0.
    char host[65];
};

// Modules are numbered in the order of these entries, from 0.
struct raw_module {
    uint64_t identity; // The same on all nodes.
    bool is_program;
    bool is_users; // It is the program, or a library that did not come with the system.
    char path[];
};

// Each frame is a module's number above an offset in it. The innermost is first, and 0 ends them.
struct raw_stack {
    uint64_t frames[RAW_FRAMES];
};

enum raw_kind {
    RAW_GLOBAL, // Its one frame is its own address, or for an HLS variable its descriptor's.
    RAW_HEAP,
    RAW_STACK, // Its one frame is the start of the function.
    RAW_OTHER,
};

struct raw_misses {
    uint64_t loads;
    uint64_t stores;
};

// An object as one rank has it. This and the entries below name the object by a key that is the
// same on all ranks of the job.
struct raw_object {
    uint64_t key;
    int32_t rank;
    uint8_t kind;
    bool is_shared;
    bool is_temporary; // It is allocated and freed over and over.
    bool is_holder;
    bool has_writes;
    bool is_constant;
    bool is_mapping;
    bool has_unlisted_blocks; // With data, and no raw_block.
    uint32_t copies;          // That `size` and `blocks` cover; more than 1 only for HLS data.
    uint64_t size;
    uint64_t blocks;
    double born, died;             // Seconds since the node began. `died` is 0 while it has blocks.
    uint64_t holders[RAW_HOLDERS]; // Objects that point to it, up to the first 0.
    struct raw_misses misses;
    uint64_t streamed_misses;
    struct raw_stack stack;
    char symbol[];
};

// Follows the digests that the rank took on entering its `number`th collective of all ranks.
struct raw_phase {
    int32_t rank;
    int32_t number;
    struct raw_stack stack;
    char call[32];
};

// Zeros hash to 0. Ranks agree if either sum does: a pointer differs as it is, and a number that
// happens to look like a pointer differs once it is translated.
struct raw_hash {
    uint64_t plain;
    uint64_t translated; // With each pointer replaced by its object and offset.
    uint64_t masked;     // With all pointers to the heap alike.
};

struct raw_contents {
    struct raw_hash sample;
    struct raw_hash whole;
    uint64_t bytes; // That take memory of the rank's own. Estimated, if only the sample was read.
};

// A block that has been freed counts with its last contents.
struct raw_digest {
    uint64_t key;
    int32_t rank;
    int32_t phase;
    bool has_whole;
    struct raw_contents contents;
};

// The last contents of a large object of one block, in slices of 1 << `shift` bytes.
struct raw_parts {
    uint64_t key;
    int32_t rank;
    uint32_t shift;
    struct raw_contents slices[RAW_SLICES];
};

// The last contents of a block, whichever of its object's it is.
struct raw_block {
    uint64_t key;
    int32_t rank;
    struct raw_hash hash;
};

// The last contents of a part of a block, in the unit that hlsshare merges.
struct raw_chunk {
    uint64_t key;
    uint64_t fingerprint; // 0 for zeros, and if hlsshare could not merge it.
    uint64_t bytes;       // In memory, of all chunks that it stands for.
    uint64_t epoch;       // A rank's chunks of one epoch were there together.
    int32_t rank;
};

// A point at which a rank has measured its objects.
struct raw_moment {
    int32_t rank;
    int32_t number;
    int64_t collective; // It came before that one, counted as in raw_phase.
};

// By how much an object's part of the memory had changed at a moment.
struct raw_growth {
    uint64_t key;
    int64_t bytes;
    int32_t rank;
    int32_t moment;
};

enum raw_action {
    RAW_ALLOCATE,
    RAW_MAP,
    RAW_STORE,
    RAW_RECEIVE,
    RAW_FREE,
    RAW_ACTIONS
};

// What one call stack of one rank did to an object.
struct raw_write {
    uint64_t key;
    uint64_t site;  // The same for the same stack on all ranks.
    uint64_t start; // Of its first store, in the block.
    uint64_t past;  // A hash of what the block held then, or 0.
    uint64_t rounds;
    int32_t rank;
    uint8_t action;
    struct raw_stack stack;
};

struct raw_cache {
    uint64_t size;
    int32_t level;
    int32_t ways;
    int32_t ranks;
};

struct raw_slice_misses {
    uint64_t key;
    uint32_t shift;
    uint64_t largest_block;
    struct raw_misses slices[RAW_SLICES];
};

// A RAW_NOTE is only its text.

// The numbers of the instances that a rank belongs to.
struct raw_seat {
    int32_t rank;
    int32_t numa;
    int32_t cache;
    int32_t core;
};

struct raw_memory {
    uint64_t size;
    int32_t number;
    int32_t numa; // The instance to which it is local, or -1.
    char kind[];
};

// About so many bytes of a block were on that memory.
struct raw_residence {
    uint64_t key;
    uint64_t bytes;
    int32_t memory;
    int32_t first_rank; // Of those that have the block.
    char scope[];       // Empty for private data.
};

struct raw_counter {
    int32_t number;
    bool is_level;
    char component[32];
    char unit[32];
    char name[];
};

struct raw_reading {
    double seconds; // Since 1970, so that the nodes have one axis.
    double value;
    int64_t number;
};

enum raw_source {
    RAW_LOCAL, // Memory, like the next.
    RAW_REMOTE,
    RAW_ELSEWHERE,
    RAW_SOURCES
};

// The samples that one instruction took from one object, in one NUMA domain, and alike otherwise.
struct raw_samples {
    struct raw_sample_class {
        uint64_t key;
        uint64_t frame;
        int32_t domain;
        uint8_t source;
        bool is_plain; // It hit the TLB, and was not locked.
        bool is_timed;
        bool is_idle; // Of the collector's own loads before the job. It has no key.
    } class;
    uint64_t count;
    uint64_t latency; // Their sum.
    uint64_t loads;   // That they stand for.
};

struct raw_probe {
    double seconds; // As in raw_reading, or 0 before the job.
    double nanoseconds;
};
