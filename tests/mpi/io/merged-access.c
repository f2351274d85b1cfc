// SPDX-License-Identifier: GPL-3.0-or-later
// Collective accesses that interleave the ranks' data take few system calls, and match a model
// whatever their gaps, wherever the file ends, and if a rank has nothing or fails.
// ranks: 2 9
// hosts: 2+1
#include "tests/mpi/io/scratch.h"

enum {
    FILE_BYTES = 4 << 20, // More than one round of windows.
    TILE = 50021,
    COLUMN = 100000,
    UNTOUCHED = 0xee,
};

static unsigned long long seed = 1;
static unsigned char *memory, *contents;
static signed char owners[TILE]; // Of each byte of a tile, or -1 in a gap.

static void columns(const char *representation) {
    MPI_File file = open_scratch();
    int *values = (int *)memory;
    set_view(file, rank * (MPI_Offset)sizeof(int), MPI_INT, spaced(MPI_INT, size * sizeof(int)),
             representation);
    for (int i = 0; i < COLUMN; i++)
        values[i] = i * size + rank;
    long before = system_calls("syscw:");
    MPI_File_write_all(file, values, COLUMN, MPI_INT, MPI_STATUS_IGNORE);
    CHECK(system_calls("syscw:") - before < COLUMN / 1000);
    CHECK_EQUAL(COLUMN * size * sizeof(int), read_directly(contents, FILE_BYTES));
    for (int i = 0; i < COLUMN * size; i++)
        CHECK_EQUAL(*representation == 'n' ? (unsigned)i : __builtin_bswap32(i),
                    ((unsigned *)contents)[i]);

    MPI_Status status;
    memset(values, 0, COLUMN * sizeof(int));
    MPI_File_read_at_all_begin(file, 0, values, COLUMN + 5, MPI_INT);
    MPI_File_read_at_all_end(file, values, &status);
    CHECK_EQUAL(COLUMN, count_of(&status, MPI_INT));
    for (int i = 0; i < COLUMN; i++)
        CHECK_EQUAL(i * size + rank, values[i]);

    MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
    int error = MPI_File_write_at_all(file, 0, values, rank ? COLUMN : -1, MPI_INT, &status);
    CHECK_EQUAL(rank ? MPI_SUCCESS : MPI_ERR_COUNT, error);
    MPI_File_close(&file);
}

// Runs of seven bytes, some of which a window's end cuts. Both collectives agree with plain calls.
static void odd_runs(void) {
    MPI_File file = open_scratch();
    MPI_Datatype run;
    int count = (3 << 20) / size / 7 * 7;
    MPI_Type_contiguous(7, MPI_BYTE, &run);
    set_view(file, 7L * rank, MPI_BYTE, spaced(run, 7L * size), "native");
    fill_pattern(memory, count, rank);
    MPI_File_write_at_all(file, 3, memory, count, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 3, contents, count, MPI_BYTE, MPI_STATUS_IGNORE);
    check_pattern(contents, count, rank);
    memset(contents, 0, count);
    MPI_File_read_at_all(file, 3, contents, count, MPI_BYTE, MPI_STATUS_IGNORE);
    check_pattern(contents, count, rank);
    MPI_Type_free(&run);
    MPI_File_close(&file);
}

static void write_column(MPI_File file, int count, int first_value) {
    int *values = (int *)memory;
    for (int i = 0; i < count; i++)
        values[i] = first_value + i * size + rank;
    MPI_Request request;
    MPI_File_iwrite_at_all(file, 0, values, count, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void check_columns(int count, int first_value) {
    MPI_Barrier(MPI_COMM_WORLD);
    read_directly(contents, FILE_BYTES);
    for (int i = 0; i < count * size; i++)
        CHECK_EQUAL(first_value + i, ((int *)contents)[i]);
    MPI_Barrier(MPI_COMM_WORLD);
}

// They do not wait for a rank that comes only afterwards. The last may merge, if all are quick.
static void non_blocking(void) {
    const int count = COLUMN / size;
    MPI_File file = open_scratch();
    set_view(file, rank * (MPI_Offset)sizeof(int), MPI_INT, spaced(MPI_INT, size * sizeof(int)),
             "native");
    if (rank > 0)
        MPI_Barrier(MPI_COMM_WORLD);
    write_column(file, 100, 1);
    write_column(file, 100, 2);
    if (rank == 0)
        MPI_Barrier(MPI_COMM_WORLD);
    check_columns(100, 2);
    write_column(file, count, 3);
    check_columns(count, 3);
    MPI_File_close(&file);
}

// An aggregator's trouble with the disk is everyone's.
static void full_disk(void) {
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "/dev/full", MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    set_view(file, rank, MPI_BYTE, spaced(MPI_BYTE, size), "native");
    CHECK_EQUAL(MPI_ERR_NO_SPACE,
                MPI_File_write_all(file, memory, 100, MPI_BYTE, MPI_STATUS_IGNORE));
    MPI_File_close(&file);
}

static void set_random_view(MPI_File file, int longest, int has_gaps) {
    static int lengths[TILE], starts[TILE];
    int count = 0;
    for (int start = 0, length; start < TILE; start += length) {
        length = 1 + (int)random_below(&seed, longest);
        length = length < TILE - start ? length : TILE - start;
        int owner = (int)random_below(&seed, size + has_gaps) - has_gaps;
        memset(owners + start, owner, length);
        lengths[count] = length;
        starts[count] = start;
        count += owner == rank;
    }
    MPI_Datatype runs;
    MPI_Type_indexed(count, lengths, starts, MPI_BYTE, &runs);
    set_view(file, 0, MPI_BYTE, spaced(runs, TILE), "native");
    MPI_Type_free(&runs);
}

// Returns how many of the rank's bytes lie before `end`, and writes or checks them in its memory.
static int visit_own(int end, int stride, int checks) {
    int count = 0;
    for (int address = 0; address < end; address++) {
        if (owners[address % TILE] != rank)
            continue;
        if (checks)
            CHECK_EQUAL(pattern_byte(address, 1), memory[count * stride]);
        else
            memory[count * stride] = pattern_byte(address, 1);
        count++;
    }
    return count;
}

static void random_runs(int end, int longest, int has_gaps, int stride) {
    MPI_File file = open_scratch();
    MPI_Datatype item = spaced(MPI_BYTE, stride);
    MPI_Status status;
    memset(contents, UNTOUCHED, end);
    MPI_File_write_all(file, contents, rank == 0 ? end : 0, MPI_BYTE, &status);
    set_random_view(file, longest, has_gaps);
    int count = visit_own(end, stride, 0);
    MPI_File_write_all(file, memory, count, item, &status);
    CHECK_EQUAL(count, count_of(&status, MPI_BYTE));
    CHECK_EQUAL(end, read_directly(contents, FILE_BYTES));
    for (int address = 0; rank == 0 && address < end; address++)
        CHECK_EQUAL(owners[address % TILE] < 0 ? UNTOUCHED : pattern_byte(address, 1),
                    contents[address]);

    int cut = end / 2 + (int)random_below(&seed, end / 2);
    MPI_File_set_size(file, cut);
    memset(memory, UNTOUCHED, (size_t)(count + 1) * stride);
    MPI_File_read_at_all(file, 0, memory, count, item, &status);
    int present = visit_own(cut, stride, 1);
    CHECK_EQUAL(present, count_of(&status, MPI_BYTE));
    CHECK_EQUAL(UNTOUCHED, memory[present * stride]);
    MPI_Type_free(&item);
    MPI_File_close(&file);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    memory = malloc(2 * FILE_BYTES);
    contents = malloc(FILE_BYTES);
    columns("native");
    columns("external32");
    odd_runs();
    non_blocking();
    full_disk();
    random_runs(FILE_BYTES, 300, 0, 2);
    for (int round = 0; round < 6; round++)
        random_runs(1000 << 2 * round, round % 3 ? 2 : 6000, round < 4, 1 + round % 2);
    return MPI_Finalize();
}
