// SPDX-License-Identifier: LGPL-3.0-or-later
// The calls that read.
#include "mpi-shim/io/access.h"

int PMPI_File_read(MPI_File file, void *buffer, int count, MPI_Datatype type, MPI_Status *status) {
    ENTER_MPI();
    struct access access = {READ | AT_OWN_POINTER, file, buffer, count, type, 0};
    return access_now(access, status);
}

int PMPI_File_iread(MPI_File file, void *buffer, int count, MPI_Datatype type,
                    MPI_Request *request) {
    ENTER_MPI();
    struct access access = {READ | AT_OWN_POINTER, file, buffer, count, type, 0};
    return access_start(access, request);
}

int PMPI_File_read_all(MPI_File file, void *buffer, int count, MPI_Datatype type,
                       MPI_Status *status) {
    ENTER_MPI();
    struct access access = {READ | AT_OWN_POINTER | COLLECTIVE, file, buffer, count, type, 0};
    return access_now(access, status);
}

int PMPI_File_iread_all(MPI_File file, void *buffer, int count, MPI_Datatype type,
                        MPI_Request *request) {
    ENTER_MPI();
    struct access access = {READ | AT_OWN_POINTER | COLLECTIVE, file, buffer, count, type, 0};
    return access_start(access, request);
}

int PMPI_File_read_all_begin(MPI_File file, void *buffer, int count, MPI_Datatype type) {
    ENTER_MPI();
    struct access access = {READ | AT_OWN_POINTER | COLLECTIVE, file, buffer, count, type, 0};
    return access_begin(access);
}

int PMPI_File_read_all_end(MPI_File file, void *buffer, MPI_Status *status) {
    ENTER_MPI();
    (void)buffer;
    return access_end(READ | AT_OWN_POINTER | COLLECTIVE, file, status);
}

int PMPI_File_read_at(MPI_File file, MPI_Offset offset, void *buffer, int count, MPI_Datatype type,
                      MPI_Status *status) {
    ENTER_MPI();
    struct access access = {READ | AT_OFFSET, file, buffer, count, type, offset};
    return access_now(access, status);
}

int PMPI_File_iread_at(MPI_File file, MPI_Offset offset, void *buffer, int count, MPI_Datatype type,
                       MPI_Request *request) {
    ENTER_MPI();
    struct access access = {READ | AT_OFFSET, file, buffer, count, type, offset};
    return access_start(access, request);
}

int PMPI_File_read_at_all(MPI_File file, MPI_Offset offset, void *buffer, int count,
                          MPI_Datatype type, MPI_Status *status) {
    ENTER_MPI();
    struct access access = {READ | AT_OFFSET | COLLECTIVE, file, buffer, count, type, offset};
    return access_now(access, status);
}

int PMPI_File_iread_at_all(MPI_File file, MPI_Offset offset, void *buffer, int count,
                           MPI_Datatype type, MPI_Request *request) {
    ENTER_MPI();
    struct access access = {READ | AT_OFFSET | COLLECTIVE, file, buffer, count, type, offset};
    return access_start(access, request);
}

int PMPI_File_read_at_all_begin(MPI_File file, MPI_Offset offset, void *buffer, int count,
                                MPI_Datatype type) {
    ENTER_MPI();
    struct access access = {READ | AT_OFFSET | COLLECTIVE, file, buffer, count, type, offset};
    return access_begin(access);
}

int PMPI_File_read_at_all_end(MPI_File file, void *buffer, MPI_Status *status) {
    ENTER_MPI();
    (void)buffer;
    return access_end(READ | AT_OFFSET | COLLECTIVE, file, status);
}

int PMPI_File_read_shared(MPI_File file, void *buffer, int count, MPI_Datatype type,
                          MPI_Status *status) {
    ENTER_MPI();
    struct access access = {READ | AT_SHARED_POINTER, file, buffer, count, type, 0};
    return access_now(access, status);
}

int PMPI_File_iread_shared(MPI_File file, void *buffer, int count, MPI_Datatype type,
                           MPI_Request *request) {
    ENTER_MPI();
    struct access access = {READ | AT_SHARED_POINTER, file, buffer, count, type, 0};
    return access_start(access, request);
}

int PMPI_File_read_ordered(MPI_File file, void *buffer, int count, MPI_Datatype type,
                           MPI_Status *status) {
    ENTER_MPI();
    struct access access = {READ | AT_SHARED_POINTER | COLLECTIVE, file, buffer, count, type, 0};
    return access_now(access, status);
}

int PMPI_File_read_ordered_begin(MPI_File file, void *buffer, int count, MPI_Datatype type) {
    ENTER_MPI();
    struct access access = {READ | AT_SHARED_POINTER | COLLECTIVE, file, buffer, count, type, 0};
    return access_begin(access);
}

int PMPI_File_read_ordered_end(MPI_File file, void *buffer, MPI_Status *status) {
    ENTER_MPI();
    (void)buffer;
    return access_end(READ | AT_SHARED_POINTER | COLLECTIVE, file, status);
}
