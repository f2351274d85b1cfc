// SPDX-License-Identifier: LGPL-3.0-or-later
// Reads a sample's PERF_SAMPLE_DATA_SRC. Linux has an old and a new field for the level, and a
// processor's driver may fill either or both.
#pragma once

#include "tools/collector/raw.h"

#include <linux/perf_event.h>

enum {
    LEVEL_CXL = 0x09 // PERF_MEM_LVLNUM_CXL, which older headers lack.
};

static inline bool is_slow_memory(union perf_mem_data_src bits) {
    return bits.mem_lvl_num == PERF_MEM_LVLNUM_PMEM || bits.mem_lvl_num == LEVEL_CXL;
}

static inline enum raw_source source_of(uint64_t data_source) {
    union perf_mem_data_src bits = {data_source};
    if (!(bits.mem_op & PERF_MEM_OP_LOAD))
        return RAW_ELSEWHERE;
    if (bits.mem_lvl_num == PERF_MEM_LVLNUM_RAM || is_slow_memory(bits))
        return bits.mem_remote ? RAW_REMOTE : RAW_LOCAL;
    if (bits.mem_lvl & (PERF_MEM_LVL_REM_RAM1 | PERF_MEM_LVL_REM_RAM2))
        return RAW_REMOTE;
    return bits.mem_lvl & PERF_MEM_LVL_LOC_RAM ? RAW_LOCAL : RAW_ELSEWHERE;
}

// Whether its latency can be set beside that of idle DRAM. A walk of the page table, a lock or a
// slower kind of memory would pass for contention.
static inline bool is_plain(uint64_t data_source) {
    union perf_mem_data_src bits = {data_source};
    return (bits.mem_dtlb & PERF_MEM_TLB_HIT) && !(bits.mem_lock & PERF_MEM_LOCK_LOCKED) &&
           !is_slow_memory(bits);
}
