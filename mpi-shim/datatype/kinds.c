// SPDX-License-Identifier: LGPL-3.0-or-later
// Types chosen by precision or by size, as gfortran would choose the kind.
#include "mpi-shim/core/entry.h"
#include "mpi-shim/datatype/derived.h"
#include "runtime/job/memory.h"

#include <float.h>

static MPI_Datatype *made;
static int made_count;

// Asking twice gives the same handle.
static int provide(int combiner, const int *arguments, int count, MPI_Datatype basic,
                   MPI_Datatype *type) {
    if (!basic)
        return mpi_error(MPI_ERR_ARG, "no Fortran kind has that precision and range");
    for (int i = 0; i < made_count; i++) {
        const struct recipe *recipe = &made[i]->derived->recipe;
        *type = made[i];
        if (recipe->combiner == combiner && recipe->integers[0] == arguments[0] &&
            recipe->integers[count - 1] == arguments[count - 1])
            return MPI_SUCCESS;
    }
    struct builder builder = {.type.committed = true, .derived.recipe.combiner = combiner};
    builder_add(&builder, 0, 1, 0, 1, basic);
    *type = builder_finish(&builder);
    recipe_add_integers(*type, arguments, count);
    made = hls_resize(made, made_count + 1, sizeof(MPI_Datatype));
    made[made_count++] = *type;
    return MPI_SUCCESS;
}

static MPI_Datatype choose_real(int precision, int range, const MPI_Datatype candidates[4]) {
    static const int limits[][2] = {{FLT_DIG, -FLT_MIN_10_EXP},
                                    {DBL_DIG, -DBL_MIN_10_EXP},
                                    {LDBL_DIG, -LDBL_MIN_10_EXP},
                                    {33, -LDBL_MIN_10_EXP}};
    for (int i = 0; i < 4 && (precision != MPI_UNDEFINED || range != MPI_UNDEFINED); i++)
        if (precision <= limits[i][0] && range <= limits[i][1])
            return candidates[i];
    return NULL;
}

DEFINE_CALL(Type_create_f90_real, precision, range, type) {
    MPI_Datatype candidates[] = {MPI_REAL4, MPI_REAL8, MPI_LONG_DOUBLE, MPI_REAL16};
    return provide(MPI_COMBINER_F90_REAL, (int[]){precision, range}, 2,
                   choose_real(precision, range, candidates), type);
}

DEFINE_CALL(Type_create_f90_complex, precision, range, type) {
    MPI_Datatype candidates[] = {MPI_COMPLEX8, MPI_COMPLEX16, MPI_C_LONG_DOUBLE_COMPLEX,
                                 MPI_COMPLEX32};
    return provide(MPI_COMBINER_F90_COMPLEX, (int[]){precision, range}, 2,
                   choose_real(precision, range, candidates), type);
}

DEFINE_CALL(Type_create_f90_integer, range, type) {
    MPI_Datatype basic = range <= 2    ? MPI_INTEGER1
                         : range <= 4  ? MPI_INTEGER2
                         : range <= 9  ? MPI_INTEGER4
                         : range <= 18 ? MPI_INTEGER8
                                       : NULL;
    return provide(MPI_COMBINER_F90_INTEGER, &range, 1, basic, type);
}

DEFINE_CALL(Type_match_size, class, size, type) {
    MPI_Datatype candidates[][5] = {
        [MPI_TYPECLASS_INTEGER] = {MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8},
        [MPI_TYPECLASS_REAL] = {MPI_REAL4, MPI_REAL8, MPI_REAL16},
        [MPI_TYPECLASS_COMPLEX] = {MPI_COMPLEX8, MPI_COMPLEX16, MPI_COMPLEX32},
    };
    bool is_class = (size_t) class < sizeof candidates / sizeof *candidates;
    for (int i = 0; is_class && candidates[class][i]; i++) {
        *type = candidates[class][i];
        if ((*type)->size == (size_t)size)
            return MPI_SUCCESS;
    }
    return mpi_error(MPI_ERR_ARG, "class %d has no type of %d bytes", class, size);
}

bool type_is_permanent(MPI_Datatype type) {
    if (!type->derived)
        return true;
    int combiner = type->derived->recipe.combiner;
    return combiner == MPI_COMBINER_F90_REAL || combiner == MPI_COMBINER_F90_COMPLEX ||
           combiner == MPI_COMBINER_F90_INTEGER;
}
