// SPDX-License-Identifier: LGPL-3.0-or-later
// Starts the core in a process that is one rank.
#pragma once

// `obstacle` is NULL, or why the process cannot share. Even then it meets the node's others, so
// that they need not wait for it.
void start_process_rank(char **argv, const char *obstacle);

// For a process that cannot be executed again. The others may load libhls much later, or never.
void start_late_rank(const char *obstacle);
