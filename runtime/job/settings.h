// SPDX-License-Identifier: LGPL-3.0-or-later
// hlsrun executes the program with the preload, and tells that its options in these
// environment variables. The ranks do not see them.
#pragma once

#define HLS_SETTING_PREFIX "HLSRUN_"
#define HLS_SETTING_RANKS HLS_SETTING_PREFIX "RANKS"
#define HLS_SETTING_RANKS_PER_NODE HLS_SETTING_PREFIX "RANKS_PER_NODE"
#define HLS_SETTING_SHARES \
    HLS_SETTING_PREFIX "SHARES" // "3,2": each node's ranks; 0 is one per core.
#define HLS_SETTING_TOPOLOGY HLS_SETTING_PREFIX "TOPOLOGY"
#define HLS_SETTING_BIND_TO HLS_SETTING_PREFIX "BIND_TO"
#define HLS_SETTING_MAP_BY HLS_SETTING_PREFIX "MAP_BY"
#define HLS_SETTING_SHARED_LIBRARIES HLS_SETTING_PREFIX "SHARED_LIBRARIES"
#define HLS_SETTING_TIMEOUT HLS_SETTING_PREFIX "TIMEOUT"
#define HLS_SETTING_REPORT HLS_SETTING_PREFIX "REPORT"
#define HLS_SETTING_CHECK HLS_SETTING_PREFIX "CHECK" // An enum hls_checks.
#define HLS_SETTING_PLACEMENT HLS_SETTING_PREFIX "PLACEMENT"
#define HLS_SETTING_AUTO_PLACE HLS_SETTING_PREFIX "AUTO_PLACE"
#define HLS_SETTING_REPORT_BINDINGS HLS_SETTING_PREFIX "REPORT_BINDINGS"
#define HLS_SETTING_TAG_OUTPUT HLS_SETTING_PREFIX "TAG_OUTPUT"
#define HLS_SETTING_RECORD HLS_SETTING_PREFIX "RECORD" // A folder, set by hlsprof.
#define HLS_SETTING_GDB HLS_SETTING_PREFIX "GDB"       // The path of hlsrun.

// Set where srun has started several tasks, but each runs a job of its own.
#define HLS_SETTING_ALONE HLS_SETTING_PREFIX "ALONE"

// Set where hlsrun has had the ranks started as processes, which then speak in its name.
#define HLS_SETTING_PROCESSES HLS_SETTING_PREFIX "PROCESSES"

// Set for hlsrun by a program that was started without it, to its argv[0].
#define HLS_SETTING_STARTED_AS HLS_SETTING_PREFIX "STARTED_AS"

// In lib/hls/. Each comes first in its list, LD_PRELOAD or LD_AUDIT.
#define HLS_PRELOAD "libhls-preload.so"
#define HLS_AUDIT_LIBRARY "libhls-audit.so"

// In lib/hls/ too. hlsprof adds it to LD_PRELOAD if what it records allows ranks that are
// processes.
#define HLS_PROCESS_COLLECTOR "libhls-process-collector.so"
