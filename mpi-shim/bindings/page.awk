# SPDX-License-Identifier: LGPL-3.0-or-later
# Writes docs/mpi-functions.md from functions.txt.

BEGIN {
    print "# MPI functions\n"
    print "Every function of MPI 3.1, each also under its `PMPI_` name. `make mpi-functions` writes"
    print "this page from `mpi-shim/bindings/functions.txt`, as the build does the Fortran bindings.\n"
    print "| Interface | Library in `lib/hls/` | Notes |\n|---|---|---|"
    print "| C | `libmpi.so.40` | Open MPI's `MPIX_` calls, and those of MPI 4.0, are absent. |"
    print "| `mpif.h` | `libmpi_mpifh.so.40` | Calls the `PMPI_` functions of C, as in Open MPI. |"
    print "| `use mpi` | `libmpi_usempi_ignore_tkr.so.40` | Takes Open MPI's own `mpi.mod`. |"
    print "| `use mpi_f08` | None | `hlsrun` refuses such a program at its start. |"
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
    if (/!unsupported/)
        status = "Returns `MPI_ERR_UNSUPPORTED_OPERATION`"
    print "| `MPI_" $1 "` | " languages " | " status " |"
}
