// SPDX-License-Identifier: LGPL-3.0-or-later
// Chunks are shared if their pages are in the same instance of the scope. Going by where pages are,
// and not by where ranks are bound, also keeps what is on HBM apart from what is not.
#pragma once

// `memory` is a NUMA node.
int instance_of(int memory);

// Pages that the keeper makes from now on go there if there is room.
void prefer_memory(int memory);
