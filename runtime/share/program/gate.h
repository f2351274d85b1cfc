// SPDX-License-Identifier: LGPL-3.0-or-later
// MPI libraries write into other ranks with process_vm_writev, which stopping the target does not
// stop. So each process has a gate that writers pass through, and that its helper closes to merge.
// Reads need none: they find the same bytes in the old page as in the new.
#pragma once

#include "runtime/share/program/next.h"

long write_through_gate(struct call call);

// The helper's side. A gate stays closed only while its owner lives.
void own_gate(void);
bool close_gate(void); // Fails, and leaves it open, if a writer is slow to leave.
void open_gate(void);
