// SPDX-License-Identifier: LGPL-3.0-or-later
// What hlsshare and hlsrun --auto-share do before they become the program.
#pragma once

#include <stdbool.h>

// Stops with a usage error, which names `option`, unless it is node, socket or numa.
void hls_check_share_scope(const char *scope, const char *option);

// Joins this process to its job's keeper, and sets the environment so that the programs which it
// executes share memory. If they cannot, it says why and changes nothing. `command` is the real
// path of one in the installation's bin/. `is_whole_node` says that this process has all its ranks.
void hls_join_sharing(const char *command, const char *scope, bool has_report, bool is_whole_node);
