# SPDX-License-Identifier: LGPL-3.0-or-later
# The sources define only the profiling name of each C function in functions.txt. This writes a
# linker script that gives it the others.

/^[A-Z]/ && !/!fortran-only|!c-macro/ {
    name = (/!mpix/ ? "MPIX_" : "MPI_") $1
    print name " = P" name ";"
    if (/!also-mpix/)
        print "MPIX_" $1 " = P" name ";\nPMPIX_" $1 " = P" name ";"
}
