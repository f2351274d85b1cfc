// SPDX-License-Identifier: GPL-3.0-or-later
// Random nested datatypes have the bounds, contents and counts of their typemaps, and move the
// bytes that those name: through MPI_Pack, external32, and messages between different layouts.
// ranks: 1 2
// hosts: 1+1
#include "tests/mpi/datatypes/model.h"
#include "tests/mpi/p2p/world.h"

// Memory for some items of a type, and the offset in it of each byte of their stream.
struct data {
    unsigned char *memory, *base;
    long *offsets;
    int bytes, room;
    bool overlaps;
};

static struct data lay_out(const struct model *model, int count, unsigned pattern) {
    struct data data = {.offsets = calloc(count * model->size + 1, sizeof(long))};
    long low = 0, high = 1;
    for (int i = 0; i < count * model->count; i++) {
        struct element element = model->elements[i % model->count];
        long at = i / model->count * extent_of(model) + element.offset;
        low = MIN(low, at);
        high = MAX(high, at + element.size);
        for (int byte = 0; byte < element.size; byte++)
            data.offsets[data.bytes++] = at + byte;
    }
    data.room = (int)(high - low);
    data.memory = calloc(data.room, 1);
    data.base = data.memory - low;
    for (int i = 0; i < data.bytes; i++) {
        data.overlaps |= data.base[data.offsets[i]] != 0;
        data.base[data.offsets[i]] = pattern_byte(i, pattern) | 1;
    }
    return data;
}

static void release(struct data *data) {
    free(data->memory);
    free(data->offsets);
}

static void check_description(const struct model *model) {
    MPI_Aint low, extent;
    int bytes;
    MPI_Type_size(model->type, &bytes);
    CHECK_EQUAL(model->size, bytes);
    MPI_Type_get_extent(model->type, &low, &extent);
    CHECK_EQUAL(model->low, low);
    CHECK_EQUAL(extent_of(model), extent);
    long first = LONG_MAX, last = LONG_MIN;
    for (int i = 0; i < model->count; i++) {
        first = MIN(first, model->elements[i].offset);
        last = MAX(last, model->elements[i].offset + model->elements[i].size);
    }
    MPI_Type_get_true_extent(model->type, &low, &extent);
    CHECK_EQUAL(bytes ? first : 0, low);
    CHECK_EQUAL(bytes ? last - first : 0, extent);

    struct model told = {0};
    MPI_Datatype types[3];
    MPI_Type_get_envelope(model->type, &told.integer_count, &told.address_count, &told.type_count,
                          &told.combiner);
    CHECK_EQUAL(model->combiner, told.combiner);
    CHECK_EQUAL(model->integer_count, told.integer_count);
    CHECK_EQUAL(model->address_count, told.address_count);
    CHECK_EQUAL(model->type_count, told.type_count);
    MPI_Type_get_contents(model->type, told.integer_count, told.address_count, told.type_count,
                          told.integers, told.addresses, types);
    CHECK(memcmp(model->integers, told.integers, sizeof told.integers) == 0);
    CHECK(memcmp(model->addresses, told.addresses, sizeof told.addresses) == 0);
    for (int i = 0; i < model->type_count; i++) {
        MPI_Type_get_envelope(types[i], &bytes, &bytes, &bytes, &told.combiner);
        if (told.combiner != MPI_COMBINER_NAMED)
            MPI_Type_free(&types[i]);
    }
}

static void check_packing(const struct model *model, int count, bool external) {
    struct data data = lay_out(model, count, 1);
    unsigned char *packed = malloc(data.bytes + 1), *copy = calloc(data.room, 1);
    unsigned char *base = copy + (data.base - data.memory);
    MPI_Aint wide = 1;
    int position = 1;
    if (external)
        MPI_Pack_external("external32", data.base, count, model->type, packed, data.bytes + 1,
                          &wide);
    else
        MPI_Pack(data.base, count, model->type, packed, data.bytes + 1, &position, MPI_COMM_SELF);
    CHECK_EQUAL(data.bytes + 1, external ? wide : position);
    for (int i = 0, at = 0; i < count * model->count; i++) {
        int bytes = model->elements[i % model->count].size;
        for (int byte = 0; byte < bytes; byte++)
            CHECK_EQUAL(data.base[data.offsets[at + (external ? bytes - 1 - byte : byte)]],
                        packed[1 + at + byte]);
        at += bytes;
    }
    wide = position = 1;
    if (external)
        MPI_Unpack_external("external32", packed, data.bytes + 1, &wide, base, count, model->type);
    else
        MPI_Unpack(packed, data.bytes + 1, &position, base, count, model->type, MPI_COMM_SELF);
    CHECK(memcmp(copy, data.memory, data.room) == 0);
    free(copy);
    free(packed);
    release(&data);
}

static void check_counts(const struct model *model, const MPI_Status *status, int bytes) {
    CHECK_EQUAL(bytes % model->size ? MPI_UNDEFINED : bytes / model->size,
                count_of(status, model->type));
    int expected = 0, elements;
    while (bytes > 0)
        bytes -= model->elements[expected++ % model->count].size;
    MPI_Get_elements(status, model->type, &elements);
    CHECK_EQUAL(bytes < 0 ? MPI_UNDEFINED : expected, elements);
}

// On one kind of machine a message is a stream of bytes, so the signatures need not match.
static void check_message(const struct model *from, int count, const struct model *to) {
    int room = howmany(count * from->size, to->size) + 1;
    struct data sent = lay_out(from, count, 2), received = lay_out(to, room, 3);
    struct data expected = lay_out(to, room, 3);
    for (int i = 0; i < sent.bytes; i++)
        expected.base[expected.offsets[i]] = sent.base[sent.offsets[i]];
    MPI_Status status;
    if (!received.overlaps) {
        MPI_Sendrecv(sent.base, count, from->type, right, 0, received.base, room, to->type, left, 0,
                     MPI_COMM_WORLD, &status);
        CHECK(memcmp(expected.memory, received.memory, expected.room) == 0);
        check_counts(to, &status, sent.bytes);
    }
    release(&sent);
    release(&received);
    release(&expected);
}

int main(void) {
    start_world(MPI_THREAD_SINGLE);
    seed = size;
    for (int step = 0; step < 2000; step++) {
        struct model one = random_model(between(1, 3)), other = random_model(between(1, 3));
        MPI_Type_commit(&one.type);
        MPI_Type_commit(&other.type);
        check_description(&one);
        check_packing(&one, between(0, 4), step % 2);
        int count =
            step % 50 ? between(0, 5) : 70000 / (1 + one.size + abs((int)extent_of(&one)) / 8);
        if (other.size > 0 && labs(extent_of(&other)) * count * one.size / other.size < 1 << 22)
            check_message(&one, count, &other);
        discard(&one);
        discard(&other);
    }
    return MPI_Finalize();
}
