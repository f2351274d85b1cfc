// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/object/error_code.h"

#include "mpi-shim/core/entry.h"
#include "mpi-shim/object/comm.h"
#include "runtime/job/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLASS(name, meaning) [name] = #name ": " meaning

// Arrays and not pointers, which every rank would relocate into a private page.
static const char predefined[][72] = {
    CLASS(MPI_SUCCESS, "no error"),
    CLASS(MPI_ERR_BUFFER, "invalid buffer"),
    CLASS(MPI_ERR_COUNT, "invalid count"),
    CLASS(MPI_ERR_TYPE, "invalid datatype"),
    CLASS(MPI_ERR_TAG, "invalid tag"),
    CLASS(MPI_ERR_COMM, "invalid communicator"),
    CLASS(MPI_ERR_RANK, "invalid rank"),
    CLASS(MPI_ERR_REQUEST, "invalid request"),
    CLASS(MPI_ERR_ROOT, "invalid root"),
    CLASS(MPI_ERR_GROUP, "invalid group"),
    CLASS(MPI_ERR_OP, "invalid operation"),
    CLASS(MPI_ERR_TOPOLOGY, "invalid topology"),
    CLASS(MPI_ERR_DIMS, "invalid dimensions"),
    CLASS(MPI_ERR_ARG, "invalid argument"),
    CLASS(MPI_ERR_UNKNOWN, "unknown error"),
    CLASS(MPI_ERR_TRUNCATE, "message truncated"),
    CLASS(MPI_ERR_OTHER, "error of no other class"),
    CLASS(MPI_ERR_INTERN, "internal error"),
    CLASS(MPI_ERR_IN_STATUS, "the statuses hold the errors"),
    CLASS(MPI_ERR_PENDING, "request still pending"),
    CLASS(MPI_ERR_ACCESS, "permission denied"),
    CLASS(MPI_ERR_AMODE, "invalid access mode"),
    CLASS(MPI_ERR_ASSERT, "invalid assertion"),
    CLASS(MPI_ERR_BAD_FILE, "invalid file name"),
    CLASS(MPI_ERR_BASE, "invalid base address"),
    CLASS(MPI_ERR_CONVERSION, "data conversion failed"),
    CLASS(MPI_ERR_DISP, "invalid displacement"),
    CLASS(MPI_ERR_DUP_DATAREP, "data representation already defined"),
    CLASS(MPI_ERR_FILE_EXISTS, "file exists"),
    CLASS(MPI_ERR_FILE_IN_USE, "file in use"),
    CLASS(MPI_ERR_FILE, "invalid file handle"),
    CLASS(MPI_ERR_INFO_KEY, "invalid info key"),
    CLASS(MPI_ERR_INFO_NOKEY, "no such info key"),
    CLASS(MPI_ERR_INFO_VALUE, "invalid info value"),
    CLASS(MPI_ERR_INFO, "invalid info object"),
    CLASS(MPI_ERR_IO, "input or output failed"),
    CLASS(MPI_ERR_KEYVAL, "invalid attribute key"),
    CLASS(MPI_ERR_LOCKTYPE, "invalid lock type"),
    CLASS(MPI_ERR_NAME, "no such service name"),
    CLASS(MPI_ERR_NO_MEM, "out of memory"),
    CLASS(MPI_ERR_NOT_SAME, "the ranks' arguments differ"),
    CLASS(MPI_ERR_NO_SPACE, "no space left"),
    CLASS(MPI_ERR_NO_SUCH_FILE, "no such file"),
    CLASS(MPI_ERR_PORT, "invalid port name"),
    CLASS(MPI_ERR_QUOTA, "quota exceeded"),
    CLASS(MPI_ERR_READ_ONLY, "read-only file"),
    CLASS(MPI_ERR_RMA_CONFLICT, "conflicting accesses to a window"),
    CLASS(MPI_ERR_RMA_SYNC, "wrong synchronisation of a window"),
    CLASS(MPI_ERR_SERVICE, "service name not published"),
    CLASS(MPI_ERR_SIZE, "invalid size"),
    CLASS(MPI_ERR_SPAWN, "processes could not be started"),
    CLASS(MPI_ERR_UNSUPPORTED_DATAREP, "unsupported data representation"),
    CLASS(MPI_ERR_UNSUPPORTED_OPERATION, "unsupported operation"),
    CLASS(MPI_ERR_WIN, "invalid window"),
    CLASS(MPI_T_ERR_MEMORY, "out of memory"),
    CLASS(MPI_T_ERR_NOT_INITIALIZED, "tool interface not initialised"),
    CLASS(MPI_T_ERR_CANNOT_INIT, "tool interface cannot be initialised"),
    CLASS(MPI_T_ERR_INVALID_INDEX, "invalid index"),
    CLASS(MPI_T_ERR_INVALID_ITEM, "invalid item"),
    CLASS(MPI_T_ERR_INVALID_HANDLE, "invalid handle"),
    CLASS(MPI_T_ERR_OUT_OF_HANDLES, "no handles left"),
    CLASS(MPI_T_ERR_OUT_OF_SESSIONS, "no sessions left"),
    CLASS(MPI_T_ERR_INVALID_SESSION, "invalid session"),
    CLASS(MPI_T_ERR_CVAR_SET_NOT_NOW, "variable cannot be set now"),
    CLASS(MPI_T_ERR_CVAR_SET_NEVER, "variable can never be set"),
    CLASS(MPI_T_ERR_PVAR_NO_STARTSTOP, "variable cannot be started or stopped"),
    CLASS(MPI_T_ERR_PVAR_NO_WRITE, "variable cannot be written or reset"),
    CLASS(MPI_T_ERR_PVAR_NO_ATOMIC, "variable cannot be read and reset at once"),
    CLASS(MPI_ERR_RMA_RANGE, "target memory outside the window"),
    CLASS(MPI_ERR_RMA_ATTACH, "memory cannot be attached"),
    CLASS(MPI_ERR_RMA_FLAVOR, "wrong flavour of window"),
    CLASS(MPI_ERR_RMA_SHARED, "memory cannot be shared"),
    CLASS(MPI_T_ERR_INVALID, "invalid use of the tool interface"),
    CLASS(MPI_T_ERR_INVALID_NAME, "invalid name"),
    CLASS(MPI_ERR_PROC_ABORTED, "a process has aborted"),
    CLASS(MPI_ERR_PROC_FAILED, "a process has failed"),
    CLASS(MPI_ERR_PROC_FAILED_PENDING, "a possible sender has failed"),
    CLASS(MPI_ERR_REVOKED, "revoked communicator"),
    CLASS(MPI_ERR_SESSION, "invalid session"),
    CLASS(MPI_ERR_VALUE_TOO_LARGE, "value too large to store"),
};

struct added_code {
    int class;
    char *text;
};

// The user's classes and codes share the numbers above MPI_ERR_LASTCODE.
static struct added_code *added_codes;
int last_used_code = MPI_ERR_LASTCODE;

static struct added_code *find_added(int code) {
    bool added = code > MPI_ERR_LASTCODE && code <= last_used_code;
    return added ? &added_codes[code - MPI_ERR_LASTCODE - 1] : NULL;
}

const char *error_text(int code) {
    if (code < 0 || code > last_used_code)
        return NULL;
    if (code > MPI_ERR_LASTCODE)
        return find_added(code)->text ?: "";
    return (size_t)code < sizeof predefined / sizeof *predefined ? predefined[code]
                                                                 : "reserved error class";
}

static int class_of(int code) {
    const struct added_code *added = find_added(code);
    return added ? added->class : code;
}

static int check_code(int code) {
    return error_text(code) ? MPI_SUCCESS : mpi_error(MPI_ERR_ARG, "%d is no error code", code);
}

static int add_code(int class) {
    int count = ++last_used_code - MPI_ERR_LASTCODE;
    added_codes = hls_resize(added_codes, count, sizeof *added_codes);
    added_codes[count - 1] = (struct added_code){.class = class};
    return last_used_code;
}

DEFINE_CALL(Error_class, code, class) {
    return check_code(code) ?: give(class, class_of(code));
}

DEFINE_CALL(Error_string, code, text, length) {
    return check_code(code) ?: give(length, sprintf(text, "%s", error_text(code)));
}

DEFINE_CALL(Add_error_class, class) {
    return give(class, add_code(last_used_code + 1));
}

DEFINE_CALL(Add_error_code, class, code) {
    if (class == MPI_SUCCESS || !error_text(class) || class_of(class) != class)
        return mpi_error(MPI_ERR_ARG, "%d is no error class", class);
    return give(code, add_code(class));
}

DEFINE_CALL(Add_error_string, code, text) {
    struct added_code *added = find_added(code);
    if (!added)
        return mpi_error(MPI_ERR_ARG, "%d is no error code that the program added", code);
    if (strlen(text) >= MPI_MAX_ERROR_STRING)
        return mpi_error(MPI_ERR_ARG, "the text is longer than %d characters",
                         MPI_MAX_ERROR_STRING - 1);
    free(added->text);
    added->text = hls_format("%s", text);
    return MPI_SUCCESS;
}
