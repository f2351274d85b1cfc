// SPDX-License-Identifier: LGPL-3.0-or-later
// Long copies by the kernel. Those from files take the C library's names.
#pragma once

#include "runtime/share/program/next.h"

// process_vm_readv and process_vm_writev. Returns -errno for a failure.
long copy_with_peer(struct call call);
