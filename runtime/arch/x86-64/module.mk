# SPDX-License-Identifier: GPL-3.0-or-later

DYNAMIC_LINKER := /lib64/ld-linux-x86-64.so.2

# For the paths of short messages. A vector load of fields that were just stored waits until all
# earlier stores have their cache lines, and `rep stos` takes as long as the rest of a barrier.
LATENCY_FLAGS := -fno-tree-slp-vectorize -mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign
