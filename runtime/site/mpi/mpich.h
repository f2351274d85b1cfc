// SPDX-License-Identifier: LGPL-3.0-or-later
// What the layer needs of the binary interface that MPICH has in common with its descendants, such
// as Cray's, Intel's and MVAPICH. So HLS builds without any of them. A test compares it with mpi.h.
#pragma once

typedef int MPI_Comm, MPI_Datatype, MPI_Group, MPI_Info, MPI_Message, MPI_Op, MPI_Request, MPI_Win;
typedef int MPI_Errhandler, MPI_Session;
typedef long MPI_Aint, MPI_Count, MPI_Offset;
typedef struct ADIOI_FileD *MPI_File;
typedef struct MPI_Status MPI_Status;

#define MPI_SUCCESS 0
#define MPI_PROC_NULL (-1)
#define MPI_ROOT (-3)
#define MPI_UNDEFINED (-32766)
#define MPI_THREAD_SERIALIZED 2
#define MPI_THREAD_MULTIPLE 3
#define MPI_GRAPH 1
#define MPI_CART 2
#define MPI_DIST_GRAPH 3
#define MPI_COMBINER_HVECTOR 6
#define MPI_COMBINER_HINDEXED 9
#define MPI_COMBINER_STRUCT 12
#define MPI_COMBINER_HINDEXED_BLOCK 19
#define MPI_BYTE 0x4c00010d
#define MPI_COMM_NULL 0x04000000
#define MPI_COMM_SELF 0x44000001
#define MPI_COMM_WORLD 0x44000000
#define MPI_DATATYPE_NULL 0x0c000000
#define MPI_ERRORS_RETURN 0x54000001
#define MPI_INFO_NULL 0x1c000000
#define MPI_REQUEST_NULL 0x2c000000
#define MPI_NO_OP 0x5800000e
#define MPI_IN_PLACE ((void *)-1)
#define MPI_STATUS_IGNORE ((MPI_Status *)1)

#pragma GCC visibility push(default)
int PMPI_Cart_shift(MPI_Comm comm, int direction, int distance, int *source, int *target);
int PMPI_Cartdim_get(MPI_Comm comm, int *count);
int PMPI_Comm_create_keyval(int (*copy)(MPI_Comm, int, void *, void *, void *, int *),
                            int (*destroy)(MPI_Comm, int, void *, void *), int *key, void *context);
int PMPI_Comm_free(MPI_Comm *comm);
int PMPI_Comm_get_attr(MPI_Comm comm, int key, void *value, int *is_set);
int PMPI_Comm_group(MPI_Comm comm, MPI_Group *group);
int PMPI_Comm_rank(MPI_Comm comm, int *rank);
int PMPI_Comm_remote_group(MPI_Comm comm, MPI_Group *group);
int PMPI_Comm_remote_size(MPI_Comm comm, int *size);
int PMPI_Comm_set_attr(MPI_Comm comm, int key, void *value);
int PMPI_Comm_size(MPI_Comm comm, int *size);
int PMPI_Comm_test_inter(MPI_Comm comm, int *is_inter);
int PMPI_Dist_graph_neighbors_count(MPI_Comm comm, int *sources, int *targets, int *has_weights);
int PMPI_Graph_neighbors_count(MPI_Comm comm, int rank, int *count);
int PMPI_Grequest_complete(MPI_Request request);
int PMPI_Grequest_start(int (*query)(void *, MPI_Status *), int (*destroy)(void *),
                        int (*cancel)(void *, int), void *context, MPI_Request *request);
int PMPI_Group_free(MPI_Group *group);
int PMPI_Group_rank(MPI_Group group, int *rank);
int PMPI_Group_size(MPI_Group group, int *size);
int PMPI_Group_translate_ranks(MPI_Group from, int count, const int *ranks, MPI_Group to,
                               int *results);
int PMPI_Is_thread_main(int *is_main);
int PMPI_Pack(const void *input, int count, MPI_Datatype type, void *output, int size,
              int *position, MPI_Comm comm);
int PMPI_Pack_size(int count, MPI_Datatype type, MPI_Comm comm, int *size);
int PMPI_Query_thread(int *level);
int PMPI_Status_set_cancelled(MPI_Status *status, int is_cancelled);
int PMPI_Status_set_elements(MPI_Status *status, MPI_Datatype type, int count);
int PMPI_Topo_test(MPI_Comm comm, int *topology);
int PMPI_Type_dup(MPI_Datatype type, MPI_Datatype *result);
int PMPI_Type_free(MPI_Datatype *type);
int PMPI_Type_get_contents(MPI_Datatype type, int integer_room, int address_room, int type_room,
                           int *integers, MPI_Aint *addresses, MPI_Datatype *types);
int PMPI_Type_get_envelope(MPI_Datatype type, int *integers, int *addresses, int *types,
                           int *combiner);
int PMPI_Type_get_extent_x(MPI_Datatype type, MPI_Count *lower_bound, MPI_Count *extent);
int PMPI_Type_get_true_extent_x(MPI_Datatype type, MPI_Count *lower_bound, MPI_Count *extent);
int PMPI_Type_size_x(MPI_Datatype type, MPI_Count *size);
int PMPI_Unpack(const void *input, int size, int *position, void *output, int count,
                MPI_Datatype type, MPI_Comm comm);
int PMPI_Wait(MPI_Request *request, MPI_Status *status);
int PMPI_Win_create_keyval(int (*copy)(MPI_Win, int, void *, void *, void *, int *),
                           int (*destroy)(MPI_Win, int, void *, void *), int *key, void *context);
int PMPI_Win_get_attr(MPI_Win window, int key, void *value, int *is_set);
int PMPI_Win_set_attr(MPI_Win window, int key, void *value);
#pragma GCC visibility pop
