// SPDX-License-Identifier: LGPL-3.0-or-later
// How a type was made: for the user who asks, and for walking its basic elements.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/datatype/basic.h"
#include "mpi-shim/datatype/derived.h"
#include "runtime/job/memory.h"

#include <string.h>

static void *extend(void *list, int *length, const void *items, int count, size_t size) {
    list = hls_resize(list, *length + count, size);
    if (count > 0)
        memcpy((char *)list + *length * size, items, count * size);
    *length += count;
    return list;
}

void recipe_add_integers(MPI_Datatype type, const int *integers, int count) {
    struct recipe *recipe = &type->derived->recipe;
    recipe->integers =
        extend(recipe->integers, &recipe->integer_count, integers, count, sizeof *integers);
}

void recipe_add_addresses(MPI_Datatype type, const MPI_Aint *addresses, int count) {
    struct recipe *recipe = &type->derived->recipe;
    recipe->addresses =
        extend(recipe->addresses, &recipe->address_count, addresses, count, sizeof *addresses);
}

void recipe_add_types(MPI_Datatype type, const MPI_Datatype *types, int count) {
    struct recipe *recipe = &type->derived->recipe;
    recipe->types = extend(recipe->types, &recipe->type_count, types, count, sizeof(MPI_Datatype));
    for (int i = 0; i < count; i++)
        object_retain(&types[i]->object);
}

bool visit_signature(MPI_Datatype type, size_t count, signature_visitor *visit, void *context) {
    if (type->size == 0 || count == 0)
        return false;
    if (type->basic) {
        count *= type->size / basic_type(type->basic)->size;
        const struct basic *facts = basic_facts(type->basic);
        if (facts->family != FAMILY_PAIR)
            return visit(context, basic_type(type->basic), count);
        for (size_t i = 0; i < 2 * count; i++)
            if (visit(context, basic_type(facts->members[i % 2]), 1))
                return true;
        return false;
    }
    const struct recipe *recipe = &type->derived->recipe;
    if (recipe->combiner != MPI_COMBINER_STRUCT)
        return visit_signature(recipe->types[0], count * (type->size / recipe->types[0]->size),
                               visit, context);
    for (; count > 0; count--)
        for (int i = 0; i < recipe->type_count; i++)
            if (visit_signature(recipe->types[i], recipe->integers[i + 1], visit, context))
                return true;
    return false;
}

DEFINE_CALL(Type_get_envelope, type, integer_count, address_count, type_count, combiner) {
    struct recipe recipe =
        type->derived ? type->derived->recipe : (struct recipe){.combiner = MPI_COMBINER_NAMED};
    *integer_count = recipe.integer_count;
    *address_count = recipe.address_count;
    *type_count = recipe.type_count;
    *combiner = recipe.combiner;
    return MPI_SUCCESS;
}

static int check_room(const void *array, int room, int needed) {
    if (needed == 0 || (array && room >= needed))
        return MPI_SUCCESS;
    return mpi_error(MPI_ERR_ARG, "an array has no room for its %d items", needed);
}

DEFINE_CALL(Type_get_contents, type, integer_room, address_room, type_room, integers, addresses,
            types) {
    if (!type->derived)
        return mpi_error(MPI_ERR_TYPE, "a predefined type has no contents");
    const struct recipe *recipe = &type->derived->recipe;
    int error = check_room(integers, integer_room, recipe->integer_count)
                ?: check_room(addresses, address_room, recipe->address_count)
                ?: check_room(types, type_room, recipe->type_count);
    if (error)
        return error;
    for (int i = 0; i < recipe->integer_count; i++)
        integers[i] = recipe->integers[i];
    for (int i = 0; i < recipe->address_count; i++)
        addresses[i] = recipe->addresses[i];
    for (int i = 0; i < recipe->type_count; i++) {
        types[i] = recipe->types[i];
        if (!type_is_permanent(types[i])) {
            object_retain(&types[i]->object);
            types[i]->derived->handles++;
        }
    }
    return MPI_SUCCESS;
}
