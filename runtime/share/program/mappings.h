// SPDX-License-Identifier: LGPL-3.0-or-later
// A merged page belongs to a private mapping of a file, where the program expects anonymous memory.
// The kernel treats the two alike but for madvise and mremap, whose results these put right. They
// also keep the regions true. Each takes the program's call, and returns -errno for a failure.
#pragma once

#include "runtime/share/program/marks.h"
#include "runtime/share/program/next.h"

long map_pages(struct call call);
long unmap_pages(struct call call);
long protect_pages(struct call call);
long advise_pages(struct call call);
long advise_process(struct call call);
long remap_pages(struct call call);

// Puts anonymous zeros in place of the merged pages among these.
bool zero_merged_pages(uintptr_t start, uintptr_t end);

// Gives these pages the protection and the key of a mark.
void protect_like(uintptr_t start, size_t size, mark model);
