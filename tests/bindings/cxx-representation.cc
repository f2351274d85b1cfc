// SPDX-License-Identifier: GPL-3.0-or-later
// A data representation that negates on writing alone. Open MPI has none, so PEER=1 fails.
// ranks: 1
#include "tests/check.h"

#include <mpi.h>

static void negate(void *numbers, MPI::Datatype &type, int count, void *stored,
                   MPI::Offset position, void *) {
    CHECK(type == MPI::INT);
    for (int i = 0; i < count; i++)
        static_cast<int *>(stored)[i] = -static_cast<int *>(numbers)[position + i];
}

static void extent_in_file(const MPI::Datatype &, MPI::Aint &extent, void *state) {
    extent = *static_cast<int *>(state);
}

int main() {
    MPI::Init();
    int bytes = sizeof(int), number = 3;
    MPI::Register_datarep("negated", MPI_CONVERSION_FN_NULL, negate, extent_in_file, &bytes);
    MPI::File file =
        MPI::File::Open(MPI::COMM_SELF, "data", MPI::MODE_CREATE | MPI::MODE_RDWR, MPI::INFO_NULL);
    file.Set_view(0, MPI::INT, MPI::INT, "negated", MPI::INFO_NULL);
    file.Write(&number, 1, MPI::INT);
    file.Read_at(0, &number, 1, MPI::INT);
    CHECK_EQUAL(-3, number);
    file.Close();
    CHECK(static_cast<MPI_File>(file) == MPI_FILE_NULL);
    MPI::Finalize();
}
