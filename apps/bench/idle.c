// SPDX-License-Identifier: GPL-3.0-or-later
// The smallest MPI program, for timing a job from start to exit.
#include <mpi.h>
#include <stddef.h>

int main(void) {
    MPI_Init(NULL, NULL);
    return MPI_Finalize();
}
