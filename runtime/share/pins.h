// SPDX-License-Identifier: LGPL-3.0-or-later
// A device keeps writing to the page that was pinned for it, whatever is mapped there later. The
// kernel tells nobody which pages those are, and VmPin misses some. But from Linux 5.9 on, fork
// copies them at once and shares all others. So while a child lives, the pinned pages alone are
// still exclusive in pagemap. So are those that the program keeps from its children.
#pragma once

#include <stdbool.h>

// Returns the ID of a child that does nothing, or -errno.
int start_pin_probe(void);
void end_pin_probe(int child);

// Tries that on a page that io_uring has pinned, and on one that it has not.
bool probe_finds_pins(void);
