# SPDX-License-Identifier: LGPL-3.0-or-later
# Writes docs/mpi-functions.md from functions.txt.

BEGIN {
    print "# MPI functions\n"
    print "Every function of Open MPI 4 and 5, each also under its profiling name: all of MPI 3.1,"
    print "and MPI 4.0 but for its large counts and tool events. `make mpi-functions` writes"
    print "this page from `mpi-shim/bindings/functions.txt`, as the build does the entry" \
          " points.\n"
    print "| Interface | Library in `lib/hls/` | Notes |\n|---|---|---|"
    print "| C | `libmpi.so.40` | Only the `mpi.h` of Open MPI 5 declares those of MPI 4.0. |"
    print "| `mpif.h` | `libmpi_mpifh.so.40` | Calls the `PMPI_` functions of C, as in Open MPI. |"
    print "| `use mpi` | `libmpi_usempi_ignore_tkr.so.40` | Takes Open MPI's own `mpi.mod`. |"
    print "| `use mpi_f08` | `libmpi_mpifh.so.40` | Takes Open MPI's own `mpi_f08.mod`. |"
    print "| C++ | `libmpi_cxx.so.40` | Built [if Open MPI has it](mpi.md#which-open-mpi)." \
          " `MPI::ERRORS_THROW_EXCEPTIONS` throws, whereas Debian's" \
          " build only sets `MPI::mpi_errno`. |"
}

/^== / {
    print "\n## " substr($0, 4) "\n\n| Function | Languages | Status |\n|---|---|---|"
}

/^[A-Z]/ {
    languages = "C, Fortran"
    if (/!c-only/)
        languages = "C"
    if (/!fortran-only/)
        languages = "Fortran"
    if (/!c-macro/)
        languages = "C (a macro), Fortran"
    status = "Supported"
    if (/!no-variables/)
        status = "Supported; there are no variables"
    if (/!also-mpix/)
        status = "Supported, also as `MPIX_`"
    if (/!says-no/)
        status = "Returns 0"
    if (/!unsupported/)
        status = "Returns `MPI_ERR_UNSUPPORTED_OPERATION`"
    print "| `" (/!mpix/ ? "MPIX_" : "MPI_") $1 "` | " languages " | " status " |"
}
