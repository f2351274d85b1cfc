// SPDX-License-Identifier: LGPL-3.0-or-later
// The predefined objects of the C++ bindings, and the few plain members that Open MPI's headers
// do not define inline.
#include "mpi-shim/bindings/cxx/wrap.h"

namespace MPI {

const char ompi_libcxx_version_string[] = HLS_VERSION;
int mpi_errno = MPI_SUCCESS;

void *const BOTTOM = MPI_BOTTOM;
void *const IN_PLACE = MPI_IN_PLACE;
const char **ARGV_NULL = nullptr;
const char ***ARGVS_NULL = nullptr;

Intracomm COMM_WORLD(MPI_COMM_WORLD), COMM_SELF(MPI_COMM_SELF);
Comm_Null COMM_NULL;
Request REQUEST_NULL(MPI_REQUEST_NULL);
const Group GROUP_NULL(MPI_GROUP_NULL), GROUP_EMPTY(MPI_GROUP_EMPTY);
const Win WIN_NULL(MPI_WIN_NULL);
const Info INFO_NULL(MPI_INFO_NULL);
const File FILE_NULL(MPI_FILE_NULL);

const Errhandler ERRHANDLER_NULL(MPI_ERRHANDLER_NULL), ERRORS_ARE_FATAL(MPI_ERRORS_ARE_FATAL),
    ERRORS_RETURN(MPI_ERRORS_RETURN), ERRORS_THROW_EXCEPTIONS(THROWING_ERRHANDLER);

#define AS_IN_C(name) name(MPI_##name)

const Op AS_IN_C(OP_NULL), AS_IN_C(MAX), AS_IN_C(MIN), AS_IN_C(SUM), AS_IN_C(PROD), AS_IN_C(MAXLOC),
    AS_IN_C(MINLOC), AS_IN_C(BAND), AS_IN_C(BOR), AS_IN_C(BXOR), AS_IN_C(LAND), AS_IN_C(LOR),
    AS_IN_C(LXOR), AS_IN_C(REPLACE);

const Datatype AS_IN_C(DATATYPE_NULL), AS_IN_C(BYTE), AS_IN_C(PACKED), AS_IN_C(CHAR),
    AS_IN_C(WCHAR), AS_IN_C(SIGNED_CHAR), AS_IN_C(SHORT), AS_IN_C(INT), AS_IN_C(LONG),
    AS_IN_C(LONG_LONG), AS_IN_C(LONG_LONG_INT), AS_IN_C(UNSIGNED_CHAR), AS_IN_C(UNSIGNED_SHORT),
    AS_IN_C(UNSIGNED), AS_IN_C(UNSIGNED_LONG), AS_IN_C(UNSIGNED_LONG_LONG), AS_IN_C(FLOAT),
    AS_IN_C(DOUBLE), AS_IN_C(LONG_DOUBLE), AS_IN_C(SHORT_INT), AS_IN_C(LONG_INT),
    AS_IN_C(FLOAT_INT), AS_IN_C(DOUBLE_INT), AS_IN_C(LONG_DOUBLE_INT), TWOINT(MPI_2INT);

const Datatype BOOL(MPI_CXX_BOOL), COMPLEX(MPI_CXX_FLOAT_COMPLEX),
    DOUBLE_COMPLEX(MPI_CXX_DOUBLE_COMPLEX), LONG_DOUBLE_COMPLEX(MPI_CXX_LONG_DOUBLE_COMPLEX);

// Fortran's types. gfortran has no REAL*2.
const Datatype AS_IN_C(CHARACTER), AS_IN_C(LOGICAL), AS_IN_C(INTEGER), AS_IN_C(INTEGER1),
    AS_IN_C(INTEGER2), AS_IN_C(INTEGER4), AS_IN_C(REAL), REAL2(MPI_DATATYPE_NULL), AS_IN_C(REAL4),
    AS_IN_C(REAL8), AS_IN_C(DOUBLE_PRECISION), F_COMPLEX(MPI_COMPLEX),
    F_DOUBLE_COMPLEX(MPI_DOUBLE_COMPLEX), TWOINTEGER(MPI_2INTEGER), TWOREAL(MPI_2REAL),
    TWODOUBLE_PRECISION(MPI_2DOUBLE_PRECISION);

Comm::Comm() = default;

Comm::Comm(const Comm_Null &data) : Comm_Null(data) {
}

void Datatype::Free() {
    MPI_Type_free(&mpi_datatype);
}

void Win::Free() {
    MPI_Win_free(&mpi_win);
}

void File::Close() {
    MPI_File_close(&mpi_file);
}

} // namespace MPI
