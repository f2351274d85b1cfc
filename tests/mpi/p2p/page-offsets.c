// SPDX-License-Identifier: GPL-3.0-or-later
// Messages arrive whole wherever in a page their buffers start, which chooses the way to copy.
// ranks: 2
#include "tests/check.h"

#include <mpi.h>
#include <string.h>

static _Alignas(4096) unsigned char sent[1 << 17], received[1 << 17];

int main(void) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (size_t i = 0; i < sizeof sent; i++)
        sent[i] = 1 + i % 251;
    for (int offset = 0; offset <= 40; offset++) {
        for (int bytes = 2049; bytes < 100000; bytes *= 3) {
            memset(received, 0, sizeof received);
            MPI_Sendrecv(sent, bytes, MPI_BYTE, !rank, 0, received + offset, bytes, MPI_BYTE, !rank,
                         0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            CHECK(memcmp(received + offset, sent, bytes) == 0 && received[offset + bytes] == 0);
        }
    }
    return MPI_Finalize();
}
