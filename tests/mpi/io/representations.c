// SPDX-License-Identifier: GPL-3.0-or-later
// external32 and registered representations convert values and scale the view to their sizes.
// ranks: 1
#include "tests/mpi/io/scratch.h"

static MPI_Aint extent_in(MPI_File file, MPI_Datatype type) {
    MPI_Aint extent;
    MPI_File_get_type_extent(file, type, &extent);
    MPI_Type_free(&type);
    return extent;
}

// A long takes 4 bytes. Displacements in elements follow suit, and those in bytes do not.
static void external_extents(MPI_File file) {
    MPI_Datatype type, members[] = {MPI_LONG, MPI_CHAR};
    int ones[] = {1, 1}, places[] = {0, 5}, sizes[] = {4, 6};
    int spreads[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC}, blocks[] = {4, 2};
    MPI_Aint bytes[] = {0, 16};
    MPI_Type_dup(MPI_LONG, &type);
    CHECK_EQUAL(4, extent_in(file, type));
    MPI_Type_indexed(2, ones, places, MPI_LONG, &type);
    CHECK_EQUAL(24, extent_in(file, type));
    MPI_Type_create_indexed_block(2, 2, places, MPI_LONG, &type);
    CHECK_EQUAL(28, extent_in(file, type));
    MPI_Type_create_hvector(2, 3, 40, MPI_LONG, &type);
    CHECK_EQUAL(52, extent_in(file, type));
    MPI_Type_create_hindexed(2, ones, bytes, MPI_LONG, &type);
    CHECK_EQUAL(20, extent_in(file, type));
    MPI_Type_create_hindexed_block(2, 2, bytes, MPI_LONG, &type);
    CHECK_EQUAL(24, extent_in(file, type));
    MPI_Type_create_struct(2, ones, bytes, members, &type);
    CHECK_EQUAL(17, extent_in(file, type));
    MPI_Type_create_subarray(2, sizes, ones, places, MPI_ORDER_C, MPI_LONG, &type);
    CHECK_EQUAL(96, extent_in(file, type));
    MPI_Type_create_darray(1, 0, 2, sizes, spreads, blocks, ones, MPI_ORDER_C, MPI_LONG, &type);
    CHECK_EQUAL(96, extent_in(file, type));
    CHECK_EQUAL(10, extent_in(file, spaced(MPI_LONG, 10)));
}

static void external(MPI_File file) {
    MPI_Datatype ends, pair;
    MPI_Type_vector(2, 1, 2, MPI_LONG, &ends);
    set_view(file, 1, MPI_LONG, ends, "external32");
    long values[] = {0x01020304, -2, 7}, back[] = {0, 0, 0, 1L << 40};
    MPI_Status status;
    MPI_File_write(file, values, 3, MPI_LONG, &status);
    CHECK_EQUAL(3, count_of(&status, MPI_LONG));
    CHECK_EQUAL(3, query(MPI_File_get_position, file));
    char bytes[32];
    CHECK_EQUAL(17, read_directly(bytes, sizeof bytes));
    CHECK(memcmp(bytes, "\0\1\2\3\4\0\0\0\0\xff\xff\xff\xfe\0\0\0\7", 17) == 0);

    // The file ends inside the second pair.
    MPI_Type_contiguous(2, MPI_LONG, &pair);
    MPI_Type_commit(&pair);
    MPI_File_read_at(file, 0, back, 2, pair, &status);
    CHECK_EQUAL(3, count_of(&status, MPI_LONG));
    CHECK(memcmp(values, back, sizeof values) == 0);
    CHECK_EQUAL(1L << 40, back[3]);
    MPI_Type_free(&pair);
}

// Stores an integer as one character, counted from the one in `zero`.
static int digit_extent(MPI_Datatype type, MPI_Aint *extent, void *zero) {
    (void)zero;
    *extent = 1;
    return type == MPI_INT ? MPI_SUCCESS : MPI_ERR_TYPE;
}

static int read_digits(void *data, MPI_Datatype type, int count, void *stored, MPI_Offset first,
                       void *zero) {
    (void)type;
    for (int i = 0; i < count; i++)
        ((int *)data)[first + i] = ((char *)stored)[i] - *(char *)zero;
    return MPI_SUCCESS;
}

static int write_digits(void *data, MPI_Datatype type, int count, void *stored, MPI_Offset first,
                        void *zero) {
    (void)type;
    for (int i = 0; i < count; i++) {
        int value = ((int *)data)[first + i];
        if (value > 9)
            return MPI_ERR_ARG;
        ((char *)stored)[i] = (char)(*(char *)zero + value);
    }
    return MPI_SUCCESS;
}

static void registered(MPI_File file) {
    CHECK_EQUAL(MPI_SUCCESS,
                MPI_Register_datarep("digits", read_digits, write_digits, digit_extent, "0"));
    CHECK_EQUAL(MPI_ERR_DUP_DATAREP, MPI_Register_datarep("digits", NULL, NULL, digit_extent, ""));
    MPI_Datatype pair;
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_File_set_size(file, 0);
    MPI_File_set_view(file, 0, MPI_INT, pair, "digits", MPI_INFO_NULL);
    int values[] = {2, 7, 1, 8, 28}, back[3];
    char text[8] = "";
    MPI_File_write(file, values, 2, pair, MPI_STATUS_IGNORE);
    read_directly(text, sizeof text - 1);
    CHECK(strcmp(text, "2718") == 0);
    MPI_File_read_at(file, 1, back, 3, MPI_INT, MPI_STATUS_IGNORE);
    CHECK(memcmp(back, &values[1], sizeof back) == 0);

    MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
    CHECK_EQUAL(MPI_ERR_CONVERSION, MPI_File_write(file, values, 5, MPI_INT, MPI_STATUS_IGNORE));
    CHECK_EQUAL(MPI_ERR_CONVERSION, MPI_File_write(file, text, 1, MPI_CHAR, MPI_STATUS_IGNORE));
    MPI_Type_free(&pair);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_File file = open_scratch();
    external(file);
    external_extents(file);
    registered(file);
    MPI_File_close(&file);
    MPI_Finalize();
}
