// SPDX-License-Identifier: LGPL-3.0-or-later
// The NUMA domains of the real machine, whatever `hlsrun --topology` describes. A domain goes by
// the number of its first memory, and all of its memories are local to its processors.
#pragma once

#include <hwloc.h>
#include <stdbool.h>

extern hwloc_topology_t real_machine;

void find_domains(void);
int domain_of(unsigned processor);

// Asks the kernel. Returns false too if it will not say.
bool is_remote(const void *address, unsigned processor);
