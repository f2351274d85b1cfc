// SPDX-License-Identifier: LGPL-3.0-or-later
// Packed data is just the stream of bytes. In external32 each element is big-endian besides, and
// some have another size.
#include "arch-numbers.h"
#include "mpi-shim/core/entry.h"
#include "mpi-shim/datatype/basic.h"
#include "mpi-shim/datatype/derived.h"
#include "mpi-shim/datatype/span.h"
#include "mpi-shim/datatype/writes.h"

#include <limits.h>

enum direction {
    PACK,
    UNPACK
};

static int check_packed(const void *packed, MPI_Aint size, MPI_Aint position, size_t bytes) {
    if (size < 0 || position < 0 || (!packed && bytes > 0))
        return mpi_error(MPI_ERR_ARG,
                         "the packed buffer is NULL, or its size or position negative");
    if (bytes > 0 && position + bytes > (size_t)size)
        return mpi_error(MPI_ERR_TRUNCATE, "%zu bytes at position %td do not fit in %td", bytes,
                         position, size);
    return MPI_SUCCESS;
}

static int move(enum direction direction, const void *buffer, int count, MPI_Datatype type,
                const void *packed, int size, int *position) {
    int error = check_buffer(buffer, count, type)
                    ?: check_packed(packed, size, *position, count * type->size);
    if (error)
        return error;
    struct span data = span_of(buffer, count, type);
    struct span stream = span_of_bytes((const char *)packed + *position, data.bytes);
    ANNOUNCE_WRITE(direction == PACK ? &stream : &data, self.index);
    span_copy(direction == PACK ? &stream : &data, 0, direction == PACK ? &data : &stream, 0,
              data.bytes);
    *position += (int)data.bytes;
    return MPI_SUCCESS;
}

DEFINE_CALL(Pack, buffer, count, type, packed, size, position, comm) {
    return move(PACK, buffer, count, type, packed, size, position);
}

DEFINE_CALL(Unpack, packed, size, position, buffer, count, type, comm) {
    return move(UNPACK, buffer, count, type, packed, size, position);
}

DEFINE_CALL(Pack_size, count, type, comm, size) {
    size_t bytes = count * type->size;
    return check_count(count) ?: give(size, bytes <= INT_MAX ? (int)bytes : MPI_UNDEFINED);
}

struct conversion {
    enum direction direction;
    struct span data;
    size_t offset;
    unsigned char *external;
};

// One real or integer, with its lowest byte first.
union value {
    unsigned char bytes[16];
    long double extended;
    hls_quad quad;
};

static void convert_value(struct conversion *conversion, enum number number, size_t size,
                          size_t external_size) {
    bool is_extended = number == NUMBER_LONG_DOUBLE || number == NUMBER_LONG_DOUBLE_COMPLEX;
    union value value = {0};
    struct span native = span_of_bytes(&value, size);
    if (conversion->direction == PACK) {
        span_copy(&native, 0, &conversion->data, conversion->offset, size);
        if (is_extended)
            value.quad = value.extended;
        for (size_t i = 0; i < external_size; i++)
            conversion->external[i] = value.bytes[external_size - 1 - i];
    } else {
        if (number == NUMBER_INT64 && conversion->external[0] > SCHAR_MAX)
            memset(&value, UCHAR_MAX, size);
        for (size_t i = 0; i < external_size; i++)
            value.bytes[external_size - 1 - i] = conversion->external[i];
        if (is_extended)
            value.extended = (long double)value.quad;
        span_copy(&conversion->data, conversion->offset, &native, 0, size);
    }
    conversion->offset += size;
    conversion->external += external_size;
}

static bool convert(void *context, MPI_Datatype basic, size_t count) {
    const struct basic *facts = basic_facts(basic->basic);
    size_t parts = facts->family == FAMILY_COMPLEX ? 2 : 1;
    for (size_t i = 0; i < count * parts; i++)
        convert_value(context, facts->number, basic->size / parts, facts->external_size / parts);
    return false;
}

static bool add_external_size(void *total, MPI_Datatype basic, size_t count) {
    *(size_t *)total += count * basic_facts(basic->basic)->external_size;
    return false;
}

static size_t external_size(int count, MPI_Datatype type) {
    size_t size = 0;
    visit_signature(type, 1, add_external_size, &size);
    return count * size;
}

static int check_representation(const char *name) {
    if (name && strcmp(name, "external32") == 0)
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_ARG, "the data representation is not \"external32\"");
}

static int move_external(enum direction direction, const void *buffer, int count, MPI_Datatype type,
                         const void *packed, MPI_Aint size, MPI_Aint *position) {
    int error = check_buffer(buffer, count, type)
                    ?: check_packed(packed, size, *position, external_size(count, type));
    if (error)
        return error;
    struct span data = span_of(buffer, count, type);
    struct span stream = span_of_bytes((char *)packed + *position, external_size(count, type));
    ANNOUNCE_WRITE(direction == PACK ? &stream : &data, self.index);
    struct conversion conversion = {direction, data, 0, (unsigned char *)packed + *position};
    visit_signature(type, count, convert, &conversion);
    *position = conversion.external - (const unsigned char *)packed;
    return MPI_SUCCESS;
}

DEFINE_CALL(Pack_external, representation, buffer, count, type, packed, size, position) {
    return check_representation(representation)
               ?: move_external(PACK, buffer, count, type, packed, size, position);
}

DEFINE_CALL(Unpack_external, representation, packed, size, position, buffer, count, type) {
    return check_representation(representation)
               ?: move_external(UNPACK, buffer, count, type, packed, size, position);
}

DEFINE_CALL(Pack_external_size, representation, count, type, size) {
    int error = check_representation(representation) ?: check_count(count);
    return error ?: give(size, (MPI_Aint)external_size(count, type));
}
