// SPDX-License-Identifier: GPL-3.0-or-later
// Errors have the standard's classes, reach the right handler, and strand no rank in a collective.
// ranks: 2
// hosts: 1+1
#include "tests/mpi/io/scratch.h"

#include <limits.h>

#define REFUSED(class, call) CHECK_EQUAL(MPI_ERR_##class, class_of(call))

static MPI_File file, handled_file;
static int value, handled_class;

static int try_open(const char *name, int mode) {
    return MPI_File_open(MPI_COMM_WORLD, name, mode, MPI_INFO_NULL, &file);
}

static int try_view(MPI_Offset displacement, MPI_Datatype filetype, const char *representation) {
    return MPI_File_set_view(file, displacement, MPI_INT, filetype, representation, MPI_INFO_NULL);
}

static int try_two_integers(MPI_Aint first, MPI_Aint second) {
    MPI_Datatype type;
    MPI_Type_create_hindexed_block(2, 1, (MPI_Aint[]){first, second}, MPI_INT, &type);
    MPI_Type_commit(&type);
    int error = try_view(0, type, "native");
    MPI_Type_free(&type);
    return error;
}

static void opening(void) {
    REFUSED(NO_SUCH_FILE, try_open("absent", MPI_MODE_RDONLY));
    CHECK(file == MPI_FILE_NULL);
    REFUSED(NO_SUCH_FILE, try_open(rank ? SCRATCH : "absent", MPI_MODE_RDONLY));
    REFUSED(NO_SUCH_FILE, MPI_File_delete("absent", MPI_INFO_NULL));
    REFUSED(FILE_EXISTS, try_open(SCRATCH, MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL));
    REFUSED(BAD_FILE, try_open(".", MPI_MODE_RDONLY));
    REFUSED(AMODE, try_open(SCRATCH, MPI_MODE_CREATE));
    REFUSED(AMODE, try_open(SCRATCH, MPI_MODE_RDONLY | MPI_MODE_CREATE));
    REFUSED(AMODE, try_open(SCRATCH, MPI_MODE_RDWR | MPI_MODE_SEQUENTIAL));
    REFUSED(NOT_SAME, try_open(SCRATCH, rank ? MPI_MODE_RDWR : MPI_MODE_RDONLY));
    REFUSED(FILE, MPI_File_sync(MPI_FILE_NULL));
}

static void directions(void) {
    try_open(SCRATCH, MPI_MODE_RDONLY);
    REFUSED(READ_ONLY, MPI_File_write(file, &value, 1, MPI_INT, MPI_STATUS_IGNORE));
    REFUSED(READ_ONLY, MPI_File_set_size(file, 0));
    REFUSED(TYPE, try_two_integers(8, 0));
    CHECK_EQUAL(MPI_SUCCESS, try_two_integers(8, 8));
    MPI_File_close(&file);
    try_open("/dev/full", MPI_MODE_WRONLY);
    REFUSED(ACCESS, MPI_File_read(file, &value, 1, MPI_INT, MPI_STATUS_IGNORE));
    REFUSED(NO_SPACE, MPI_File_write(file, &value, 1, MPI_INT, MPI_STATUS_IGNORE));
    MPI_File_close(&file);
}

static void arguments(void) {
    MPI_Status status;
    try_open(SCRATCH, MPI_MODE_RDWR);
    REFUSED(COUNT, MPI_File_read(file, &value, -1, MPI_INT, &status));
    REFUSED(TYPE, MPI_File_read(file, &value, 1, MPI_DATATYPE_NULL, &status));
    REFUSED(ARG, MPI_File_read_at(file, -1, &value, 1, MPI_INT, &status));
    REFUSED(ARG, MPI_File_write_at(file, LLONG_MAX, &value, 1, MPI_INT, &status));
    REFUSED(ARG, MPI_File_seek(file, -1, MPI_SEEK_CUR));
    REFUSED(ARG, MPI_File_seek_shared(file, 0, SEEK_SET));
    REFUSED(ARG, MPI_File_set_size(file, -1));
    REFUSED(NOT_SAME, MPI_File_set_size(file, rank));
    REFUSED(NOT_SAME, MPI_File_set_atomicity(file, rank));
    REFUSED(ARG, try_view(-rank, MPI_INT, "native"));
    REFUSED(ARG, try_view(MPI_DISPLACEMENT_CURRENT, MPI_INT, "native"));
    REFUSED(TYPE, try_view(0, MPI_SHORT, "native"));
    REFUSED(TYPE, try_two_integers(-4, 8));
    REFUSED(TYPE, try_two_integers(8, 8));
    REFUSED(UNSUPPORTED_DATAREP, try_view(0, MPI_INT, "roman"));
    CHECK_EQUAL(rank ? MPI_ERR_COUNT : MPI_SUCCESS,
                class_of(MPI_File_write_ordered(file, &value, -rank, MPI_INT, &status)));

    REFUSED(IO, MPI_File_read_all_end(file, &value, &status));
    MPI_File_read_all_begin(file, &value, 1, MPI_INT);
    REFUSED(IO, MPI_File_read_all_begin(file, &value, 1, MPI_INT));
    REFUSED(IO, MPI_File_write_all_end(file, &value, &status));
    CHECK_EQUAL(MPI_SUCCESS, MPI_File_read_all_end(file, &value, &status));
    MPI_File_close(&file);
}

static void note_error(MPI_File *handle, int *code, ...) {
    handled_file = *handle;
    handled_class = class_of(*code);
}

static void handlers(void) {
    MPI_Errhandler handler;
    MPI_File_get_errhandler(MPI_FILE_NULL, &handler);
    CHECK(handler == MPI_ERRORS_RETURN);
    MPI_File_create_errhandler(note_error, &handler);
    MPI_File_set_errhandler(MPI_FILE_NULL, handler);
    MPI_Errhandler_free(&handler);
    try_open("absent", MPI_MODE_RDONLY);
    CHECK(handled_file == MPI_FILE_NULL && handled_class == MPI_ERR_NO_SUCH_FILE);

    try_open(SCRATCH, MPI_MODE_RDONLY);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
    MPI_File_seek(file, -1, MPI_SEEK_SET);
    CHECK(handled_file == file && handled_class == MPI_ERR_ARG);
    CHECK_EQUAL(MPI_SUCCESS, MPI_File_call_errhandler(file, MPI_ERR_QUOTA));
    CHECK_EQUAL(MPI_ERR_QUOTA, handled_class);
    MPI_File_close(&file);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_File scratch = open_scratch();
    opening();
    directions();
    arguments();
    handlers();
    MPI_File_close(&scratch);
    MPI_Finalize();
}
