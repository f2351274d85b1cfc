// SPDX-License-Identifier: GPL-3.0-or-later
// Random filetypes, with runs and gaps on both sides of the limits of one read, against a list of
// their addresses. Reads run into the end of the file, and every other one scatters its data.
// ranks: 1
#include "tests/mpi/io/scratch.h"

enum {
    FILE_BYTES = 3 << 20,
    BLOCKS = 5,
    ROUNDS = 60,
    UNTOUCHED = 0xee
};

static unsigned long long seed = 1;
static unsigned char model[FILE_BYTES], memory[2 * FILE_BYTES + 2];
static int addresses[FILE_BYTES];

// Lists the addresses that the view has inside the file, and returns their number.
static int set_random_view(MPI_File file) {
    static const unsigned scales[] = {3, 200, 9000, 400000};
    unsigned longest = scales[random_below(&seed, 4)], widest = scales[random_below(&seed, 3)];
    int lengths[BLOCKS], starts[BLOCKS], extent = 0;
    for (int i = 0; i < BLOCKS; i++) {
        starts[i] = extent + (int)random_below(&seed, widest);
        lengths[i] = (i == 0) + (int)random_below(&seed, longest);
        extent = starts[i] + lengths[i];
    }
    extent += (int)random_below(&seed, widest);
    int displacement = (int)random_below(&seed, 100), count = 0;
    for (int tile = displacement; tile < FILE_BYTES; tile += extent)
        for (int i = 0; i < BLOCKS; i++)
            for (int at = tile + starts[i]; at < tile + starts[i] + lengths[i]; at++)
                if (at < FILE_BYTES)
                    addresses[count++] = at;
    MPI_Datatype blocks;
    MPI_Type_indexed(BLOCKS, lengths, starts, MPI_BYTE, &blocks);
    set_view(file, displacement, MPI_BYTE, spaced(blocks, extent), "native");
    MPI_Type_free(&blocks);
    return count;
}

static void read_to_the_end(MPI_File file, int from, int count, MPI_Datatype type, int step) {
    MPI_Status status;
    memset(memory, UNTOUCHED, sizeof memory);
    MPI_File_read_at(file, from, memory, count - from + 1, type, &status);
    CHECK_EQUAL(count - from, count_of(&status, type));
    for (int i = from; i < count; i++)
        CHECK_EQUAL(model[addresses[i]], memory[(i - from) * step]);
    CHECK_EQUAL(UNTOUCHED, memory[(count - from) * step]);
    CHECK(step == 1 || memory[1] == UNTOUCHED);
}

static void write_some(MPI_File file, int from, int count, MPI_Datatype type, int step) {
    int length = (count - from) / (count < FILE_BYTES * 0.9 ? 50 : 1);
    fill_pattern(memory, length * step, from);
    MPI_File_write_at(file, from, memory, length, type, MPI_STATUS_IGNORE);
    for (int i = 0; i < length; i++)
        model[addresses[from + i]] = memory[i * step];
    CHECK_EQUAL(FILE_BYTES, read_directly(memory, sizeof memory));
    CHECK(memcmp(model, memory, FILE_BYTES) == 0);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    MPI_File file = open_scratch();
    fill_pattern(model, FILE_BYTES, 0);
    MPI_File_write(file, model, FILE_BYTES, MPI_BYTE, MPI_STATUS_IGNORE);
    for (int round = 0; round < ROUNDS; round++) {
        int count = set_random_view(file), step = 1 + round % 2;
        int from = (int)random_below(&seed, count / 2);
        MPI_Datatype type = spaced(MPI_BYTE, step);
        read_to_the_end(file, from, count, type, step);
        write_some(file, from, count, type, step);
        MPI_Type_free(&type);
        MPI_Offset address;
        MPI_File_get_byte_offset(file, from, &address);
        CHECK_EQUAL(addresses[from], address);
        MPI_File_seek(file, -1, MPI_SEEK_END);
        CHECK_EQUAL(count - 1, query(MPI_File_get_position, file));
    }
    MPI_File_close(&file);
    MPI_Finalize();
}
