// SPDX-License-Identifier: GPL-3.0-or-later
// Sizes, views, hints and handles read back as they were set, and the access modes take effect.
// ranks: 1 3
// hosts: 1+1+1
#include "tests/mpi/io/scratch.h"

#include <sys/stat.h>

static void sizes(MPI_File file) {
    MPI_File_preallocate(file, 100);
    MPI_File_preallocate(file, 10);
    CHECK_EQUAL(100, query(MPI_File_get_size, file));
    MPI_Offset far = (MPI_Offset)5 << 30;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_write_at_all(file, far + rank, "x", 1, MPI_CHAR, MPI_STATUS_IGNORE);
    CHECK_EQUAL(far + size, query(MPI_File_get_size, file));
    MPI_File_set_size(file, 40);
    CHECK_EQUAL(40, query(MPI_File_get_size, file));
}

static void appending(void) {
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, SCRATCH, MPI_MODE_WRONLY | MPI_MODE_APPEND, MPI_INFO_NULL, &file);
    CHECK_EQUAL(40, query(MPI_File_get_position, file));
    CHECK_EQUAL(40, query(MPI_File_get_position_shared, file));
    MPI_File_write_at_all(file, rank, "x", 1, MPI_CHAR, MPI_STATUS_IGNORE);
    CHECK_EQUAL(40, query(MPI_File_get_size, file));
    MPI_File_close(&file);
}

static void view(MPI_File file) {
    set_view(file, 8, MPI_INT, spaced(MPI_INT, 12), "internal");
    MPI_Offset displacement;
    MPI_Datatype etype, filetype;
    MPI_Aint bound, extent;
    char name[MPI_MAX_DATAREP_STRING];
    MPI_File_get_view(file, &displacement, &etype, &filetype, name);
    MPI_Type_get_extent(filetype, &bound, &extent);
    CHECK(displacement == 8 && etype == MPI_INT && extent == 12 && strcmp(name, "internal") == 0);
    MPI_Type_free(&filetype);
    MPI_File_seek(file, 0, MPI_SEEK_END);
    CHECK_EQUAL(3, query(MPI_File_get_position, file));

    // HDF5 gives an empty view to the ranks that have nothing to do.
    MPI_Status status;
    MPI_Type_contiguous(0, MPI_INT, &filetype);
    set_view(file, 0, MPI_INT, filetype, "native");
    MPI_File_write_all(file, NULL, 0, MPI_INT, &status);
    CHECK_EQUAL(0, count_of(&status, MPI_INT));
}

static void handles(MPI_File file) {
    MPI_Group group;
    int mode, members;
    MPI_File_get_group(file, &group);
    MPI_Group_size(group, &members);
    CHECK_EQUAL(size, members);
    MPI_Group_free(&group);
    MPI_File_get_amode(file, &mode);
    CHECK_EQUAL(MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_DELETE_ON_CLOSE, mode);
    CHECK(MPI_File_f2c(MPI_File_c2f(file)) == file);
    CHECK(MPI_File_f2c(0) == MPI_FILE_NULL);
}

static void hints(void) {
    MPI_File file;
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "file_perm", "0600");
    int mode = MPI_MODE_WRONLY | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_UNIQUE_OPEN;
    CHECK_EQUAL(MPI_SUCCESS, MPI_File_open(MPI_COMM_WORLD, "ufs:private", mode, info, &file));
    MPI_Info_set(info, "access_style", "write_once");
    MPI_File_set_info(file, info);
    MPI_Info_free(&info);
    MPI_File_get_info(file, &info);
    char value[32] = "";
    int found;
    MPI_Info_get(info, "access_style", sizeof value - 1, value, &found);
    CHECK(strcmp(value, "write_once") == 0);
    MPI_Info_free(&info);
    struct stat status;
    CHECK(stat("private", &status) == 0 && (status.st_mode & ACCESSPERMS) == 0600);
    MPI_File_close(&file);
    if (rank == 0)
        CHECK_EQUAL(MPI_SUCCESS, MPI_File_delete("private", MPI_INFO_NULL));
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_File file = open_scratch();
    sizes(file);
    appending();
    view(file);
    handles(file);
    MPI_File_close(&file);
    CHECK(file == MPI_FILE_NULL && access(SCRATCH, F_OK) != 0);
    hints();
    MPI_Finalize();
}
