// SPDX-License-Identifier: LGPL-3.0-or-later
// What Open MPI 5 has of MPI 4.0, for a build with the header of 4, and the extensions of both.
// Programs compiled with either version run under either build.
#pragma once

#include "mpi-shim/core/mpi.h"

#pragma GCC visibility push(default)
#define DECLARE(name, ...) int MPI##name(__VA_ARGS__), PMPI##name(__VA_ARGS__)

#if OMPI_MAJOR_VERSION < 5
typedef struct ompi_instance_t *MPI_Session;
typedef void MPI_Session_errhandler_function(MPI_Session *, int *, ...);
typedef struct {
    MPI_Fint MPI_SOURCE, MPI_TAG, MPI_ERROR, internal[3];
} MPI_F08_status;

extern struct ompi_predefined_instance_t ompi_mpi_instance_null;
extern MPI_Fint *MPI_F08_STATUS_IGNORE, *MPI_F08_STATUSES_IGNORE;
#define MPI_SESSION_NULL OMPI_PREDEFINED_GLOBAL(MPI_Session, ompi_mpi_instance_null)

enum {
    MPI_FT = 12,
    MPI_COMM_TYPE_HW_UNGUIDED = 12,
    MPI_COMM_TYPE_HW_GUIDED = 13,
    MPI_ERR_PROC_ABORTED = 74,
    MPI_ERR_PROC_FAILED = 75,
    MPI_ERR_PROC_FAILED_PENDING = 76,
    MPI_ERR_REVOKED = 77,
    MPI_ERR_SESSION = 78,
    MPI_ERR_VALUE_TOO_LARGE = 79,
};

MPI_Session MPI_Session_f2c(MPI_Fint), PMPI_Session_f2c(MPI_Fint);
DECLARE(_Session_c2f, MPI_Session);
DECLARE(_Session_init, MPI_Info, MPI_Errhandler, MPI_Session *);
DECLARE(_Session_finalize, MPI_Session *);
DECLARE(_Session_get_info, MPI_Session, MPI_Info *);
DECLARE(_Session_set_info, MPI_Session, MPI_Info);
DECLARE(_Session_get_num_psets, MPI_Session, MPI_Info, int *);
DECLARE(_Session_get_nth_pset, MPI_Session, MPI_Info, int, int *, char *);
DECLARE(_Session_get_pset_info, MPI_Session, const char *, MPI_Info *);
DECLARE(_Session_create_errhandler, MPI_Session_errhandler_function *, MPI_Errhandler *);
DECLARE(_Session_set_errhandler, MPI_Session, MPI_Errhandler);
DECLARE(_Session_get_errhandler, MPI_Session, MPI_Errhandler *);
DECLARE(_Session_call_errhandler, MPI_Session, int);
DECLARE(_Group_from_session_pset, MPI_Session, const char *, MPI_Group *);
DECLARE(_Comm_create_from_group, MPI_Group, const char *, MPI_Info, MPI_Errhandler, MPI_Comm *);
DECLARE(_Intercomm_create_from_groups, MPI_Group, int, MPI_Group, int, const char *, MPI_Info,
        MPI_Errhandler, MPI_Comm *);
DECLARE(_Comm_idup_with_info, MPI_Comm, MPI_Info, MPI_Comm *, MPI_Request *);

DECLARE(_Info_create_env, int, char *[], MPI_Info *);
DECLARE(_Info_get_string, MPI_Info, const char *, int *, char *, int *);
DECLARE(_Status_c2f08, const MPI_Status *, MPI_F08_status *);
DECLARE(_Status_f082c, const MPI_F08_status *, MPI_Status *);
DECLARE(_Status_f082f, const MPI_F08_status *, MPI_Fint *);
DECLARE(_Status_f2f08, const MPI_Fint *, MPI_F08_status *);

DECLARE(_Isendrecv, const void *, int, MPI_Datatype, int, int, void *, int, MPI_Datatype, int, int,
        MPI_Comm, MPI_Request *);
DECLARE(_Isendrecv_replace, void *, int, MPI_Datatype, int, int, int, int, MPI_Comm, MPI_Request *);
DECLARE(_Pready, int, MPI_Request);
DECLARE(_Pready_range, int, int, MPI_Request);
DECLARE(_Pready_list, int, int[], MPI_Request);
DECLARE(_Parrived, MPI_Request, int, int *);

// clang-format off
#define PERSISTENT(Name, ...) \
    DECLARE(_##Name##_init, __VA_ARGS__, MPI_Comm, MPI_Info, MPI_Request *)
#define ALIKE void *, int, MPI_Datatype
#define VARYING void *, const int[], const int[], MPI_Datatype
#define MIXED(Start) void *, const int[], const Start[], const MPI_Datatype[]
DECLARE(_Barrier_init, MPI_Comm, MPI_Info, MPI_Request *);
PERSISTENT(Psend, const void *, int, MPI_Count, MPI_Datatype, int, int);
PERSISTENT(Precv, void *, int, MPI_Count, MPI_Datatype, int, int);
PERSISTENT(Bcast, ALIKE, int);
PERSISTENT(Gather, const ALIKE, ALIKE, int);
PERSISTENT(Gatherv, const ALIKE, VARYING, int);
PERSISTENT(Scatter, const ALIKE, ALIKE, int);
PERSISTENT(Scatterv, const VARYING, ALIKE, int);
PERSISTENT(Allgather, const ALIKE, ALIKE);
PERSISTENT(Allgatherv, const ALIKE, VARYING);
PERSISTENT(Alltoall, const ALIKE, ALIKE);
PERSISTENT(Alltoallv, const VARYING, VARYING);
PERSISTENT(Alltoallw, const MIXED(int), MIXED(int));
PERSISTENT(Neighbor_allgather, const ALIKE, ALIKE);
PERSISTENT(Neighbor_allgatherv, const ALIKE, VARYING);
PERSISTENT(Neighbor_alltoall, const ALIKE, ALIKE);
PERSISTENT(Neighbor_alltoallv, const VARYING, VARYING);
PERSISTENT(Neighbor_alltoallw, const MIXED(MPI_Aint), MIXED(MPI_Aint));
PERSISTENT(Reduce, const void *, ALIKE, MPI_Op, int);
PERSISTENT(Allreduce, const void *, ALIKE, MPI_Op);
PERSISTENT(Scan, const void *, ALIKE, MPI_Op);
PERSISTENT(Exscan, const void *, ALIKE, MPI_Op);
PERSISTENT(Reduce_scatter_block, const void *, ALIKE, MPI_Op);
PERSISTENT(Reduce_scatter, const void *, void *, const int[], MPI_Datatype, MPI_Op);
// clang-format on
#undef PERSISTENT
#undef ALIKE
#undef VARYING
#undef MIXED
#endif

DECLARE(X_Query_cuda_support, void);
DECLARE(X_Query_rocm_support, void);
DECLARE(X_Comm_ack_failed, MPI_Comm, int, int *);
DECLARE(X_Comm_agree, MPI_Comm, int *);
DECLARE(X_Comm_failure_ack, MPI_Comm);
DECLARE(X_Comm_failure_get_acked, MPI_Comm, MPI_Group *);
DECLARE(X_Comm_get_failed, MPI_Comm, MPI_Group *);
DECLARE(X_Comm_iagree, MPI_Comm, int *, MPI_Request *);
DECLARE(X_Comm_is_revoked, MPI_Comm, int *);
DECLARE(X_Comm_revoke, MPI_Comm);
DECLARE(X_Comm_shrink, MPI_Comm, MPI_Comm *);

#undef DECLARE
#pragma GCC visibility pop
