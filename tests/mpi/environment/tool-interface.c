// SPDX-License-Identifier: GPL-3.0-or-later
// MPI_T counts its initialisations, apart from MPI's, and refuses what does not exist.
// ranks: 1
#include "tests/check.h"

#include <mpi.h>

int main(void) {
    int provided, count;
    MPI_T_pvar_session session;
    MPI_T_cvar_handle handle;
    CHECK_EQUAL(MPI_T_ERR_NOT_INITIALIZED, MPI_T_cvar_get_num(&count));
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    CHECK_EQUAL(MPI_SUCCESS, MPI_T_finalize());
    CHECK_EQUAL(MPI_SUCCESS, MPI_T_cvar_get_num(&count));
    CHECK(MPI_T_cvar_handle_alloc(count, NULL, &handle, &count) != MPI_SUCCESS);
    CHECK_EQUAL(MPI_T_ERR_INVALID_NAME, MPI_T_cvar_get_index("absent", &count));
    MPI_T_pvar_session_create(&session);
    CHECK_EQUAL(MPI_SUCCESS, MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES));
    MPI_T_pvar_session_free(&session);
    CHECK(session == MPI_T_PVAR_SESSION_NULL);
    MPI_Init(NULL, NULL);
    CHECK_EQUAL(MPI_SUCCESS, MPI_T_finalize());
    CHECK_EQUAL(MPI_T_ERR_NOT_INITIALIZED, MPI_T_finalize());
    return MPI_Finalize();
}
