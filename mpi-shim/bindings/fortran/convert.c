// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/bindings/fortran/convert.h"
#include "mpi-shim/bindings/allocate.h"

#include <string.h>

void indices_to_fortran(int *indices, const int *count, int error) {
    if (error != MPI_SUCCESS && error != MPI_ERR_IN_STATUS)
        return;
    for (int i = 0; i < *count; i++)
        indices[i]++;
}

char *string_from_fortran(const char *string, int length) {
    while (length > 0 && string[length - 1] == ' ')
        length--;
    for (; length > 0 && *string == ' '; length--)
        string++;
    char *result = allocate(length + 1L, 1);
    memcpy(result, string, length);
    result[length] = '\0';
    return result;
}

void string_to_fortran(const char *string, char *result, int length) {
    size_t used = strnlen(string, length);
    memset(mempcpy(result, string, used), ' ', length - used);
}

MPI_Aint *narrows_from_fortran(const int *addresses, int count) {
    MPI_Aint *result = allocate(count, sizeof *result);
    for (int i = 0; i < count; i++)
        result[i] = addresses[i];
    return result;
}

MPI_Datatype *types_from_fortran(const int *types, int count) {
    MPI_Datatype *result = allocate(count, sizeof(MPI_Datatype));
    for (int i = 0; i < count; i++)
        result[i] = PMPI_Type_f2c(types[i]);
    return result;
}

MPI_Request *requests_from_fortran(const int *requests, int count) {
    MPI_Request *result = allocate(count, sizeof(MPI_Request));
    for (int i = 0; i < count; i++)
        result[i] = PMPI_Request_f2c(requests[i]);
    return result;
}

// Completion changes a handle only by making it null.
void requests_to_fortran(const MPI_Request *requests, int *result, int count) {
    int null = PMPI_Request_c2f(MPI_REQUEST_NULL);
    for (int i = 0; i < count; i++)
        if (requests[i] == MPI_REQUEST_NULL)
            result[i] = null;
}
