// SPDX-License-Identifier: LGPL-3.0-or-later
// The calls that write.
#include "mpi-shim/io/access.h"

int PMPI_File_write(MPI_File file, const void *buffer, int count, MPI_Datatype type,
                    MPI_Status *status) {
    ENTER_MPI();
    struct access access = {WRITE | AT_OWN_POINTER, file, buffer, count, type, 0};
    return access_now(access, status);
}

int PMPI_File_iwrite(MPI_File file, const void *buffer, int count, MPI_Datatype type,
                     MPI_Request *request) {
    ENTER_MPI();
    struct access access = {WRITE | AT_OWN_POINTER, file, buffer, count, type, 0};
    return access_start(access, request);
}

int PMPI_File_write_all(MPI_File file, const void *buffer, int count, MPI_Datatype type,
                        MPI_Status *status) {
    ENTER_MPI();
    struct access access = {WRITE | AT_OWN_POINTER | COLLECTIVE, file, buffer, count, type, 0};
    return access_now(access, status);
}

int PMPI_File_iwrite_all(MPI_File file, const void *buffer, int count, MPI_Datatype type,
                         MPI_Request *request) {
    ENTER_MPI();
    struct access access = {WRITE | AT_OWN_POINTER | COLLECTIVE, file, buffer, count, type, 0};
    return access_start(access, request);
}

int PMPI_File_write_all_begin(MPI_File file, const void *buffer, int count, MPI_Datatype type) {
    ENTER_MPI();
    struct access access = {WRITE | AT_OWN_POINTER | COLLECTIVE, file, buffer, count, type, 0};
    return access_begin(access);
}

int PMPI_File_write_all_end(MPI_File file, const void *buffer, MPI_Status *status) {
    ENTER_MPI();
    (void)buffer;
    return access_end(WRITE | AT_OWN_POINTER | COLLECTIVE, file, status);
}

int PMPI_File_write_at(MPI_File file, MPI_Offset offset, const void *buffer, int count,
                       MPI_Datatype type, MPI_Status *status) {
    ENTER_MPI();
    struct access access = {WRITE | AT_OFFSET, file, buffer, count, type, offset};
    return access_now(access, status);
}

int PMPI_File_iwrite_at(MPI_File file, MPI_Offset offset, const void *buffer, int count,
                        MPI_Datatype type, MPI_Request *request) {
    ENTER_MPI();
    struct access access = {WRITE | AT_OFFSET, file, buffer, count, type, offset};
    return access_start(access, request);
}

int PMPI_File_write_at_all(MPI_File file, MPI_Offset offset, const void *buffer, int count,
                           MPI_Datatype type, MPI_Status *status) {
    ENTER_MPI();
    struct access access = {WRITE | AT_OFFSET | COLLECTIVE, file, buffer, count, type, offset};
    return access_now(access, status);
}

int PMPI_File_iwrite_at_all(MPI_File file, MPI_Offset offset, const void *buffer, int count,
                            MPI_Datatype type, MPI_Request *request) {
    ENTER_MPI();
    struct access access = {WRITE | AT_OFFSET | COLLECTIVE, file, buffer, count, type, offset};
    return access_start(access, request);
}

int PMPI_File_write_at_all_begin(MPI_File file, MPI_Offset offset, const void *buffer, int count,
                                 MPI_Datatype type) {
    ENTER_MPI();
    struct access access = {WRITE | AT_OFFSET | COLLECTIVE, file, buffer, count, type, offset};
    return access_begin(access);
}

int PMPI_File_write_at_all_end(MPI_File file, const void *buffer, MPI_Status *status) {
    ENTER_MPI();
    (void)buffer;
    return access_end(WRITE | AT_OFFSET | COLLECTIVE, file, status);
}

int PMPI_File_write_shared(MPI_File file, const void *buffer, int count, MPI_Datatype type,
                           MPI_Status *status) {
    ENTER_MPI();
    struct access access = {WRITE | AT_SHARED_POINTER, file, buffer, count, type, 0};
    return access_now(access, status);
}

int PMPI_File_iwrite_shared(MPI_File file, const void *buffer, int count, MPI_Datatype type,
                            MPI_Request *request) {
    ENTER_MPI();
    struct access access = {WRITE | AT_SHARED_POINTER, file, buffer, count, type, 0};
    return access_start(access, request);
}

int PMPI_File_write_ordered(MPI_File file, const void *buffer, int count, MPI_Datatype type,
                            MPI_Status *status) {
    ENTER_MPI();
    struct access access = {WRITE | AT_SHARED_POINTER | COLLECTIVE, file, buffer, count, type, 0};
    return access_now(access, status);
}

int PMPI_File_write_ordered_begin(MPI_File file, const void *buffer, int count, MPI_Datatype type) {
    ENTER_MPI();
    struct access access = {WRITE | AT_SHARED_POINTER | COLLECTIVE, file, buffer, count, type, 0};
    return access_begin(access);
}

int PMPI_File_write_ordered_end(MPI_File file, const void *buffer, MPI_Status *status) {
    ENTER_MPI();
    (void)buffer;
    return access_end(WRITE | AT_SHARED_POINTER | COLLECTIVE, file, status);
}
