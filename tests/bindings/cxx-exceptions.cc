// SPDX-License-Identifier: GPL-3.0-or-later
// Debian's Open MPI is built not to throw, so this fails with PEER=1.
// ranks: 2
#include "tests/check.h"

#include <mpi.h>
#include <thread>

template <typename Call> static int class_thrown(Call call) {
    try {
        call();
    } catch (const MPI::Exception &exception) {
        return exception.Get_error_class();
    }
    return MPI::SUCCESS;
}

int main() {
    int cell;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &cell);
    MPI::COMM_WORLD.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
    CHECK_EQUAL(MPI::ERR_RANK,
                class_thrown([&] { MPI::COMM_WORLD.Send(&cell, 1, MPI::INT, 2, 0); }));

    MPI::Win window = MPI::Win::Create(&cell, sizeof cell, 1, MPI::INFO_NULL, MPI::COMM_WORLD);
    window.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
    CHECK_EQUAL(MPI_ERR_RMA_SYNC, class_thrown([&] { window.Unlock(0); }));
    window.Free();

    MPI::File(MPI::FILE_NULL).Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
    CHECK_EQUAL(MPI_ERR_NO_SUCH_FILE,
                class_thrown([] { MPI::File::Delete("absent", MPI::INFO_NULL); }));

    // This would hang if an exception had left the rank locked.
    std::thread([] { MPI::COMM_WORLD.Barrier(); }).join();
    MPI::Finalize();
}
