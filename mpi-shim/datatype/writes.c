// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/datatype/writes.h"

#include "mpi-shim/core/call.h"

static int announce_piece(void *index, char *start, size_t bytes) {
    return !hls_check_receive(start, bytes, *(int *)index, self.call ?: "MPI");
}

void announce_shared_write(const struct span *span, int index) {
    if (span->bytes > 0 && span_shared_identity(span))
        span_visit(span, 0, span->bytes, announce_piece, &index);
}
