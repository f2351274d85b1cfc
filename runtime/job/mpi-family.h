// SPDX-License-Identifier: LGPL-3.0-or-later
// Tells MPIs apart by the names of their libraries.
#pragma once

#include <fnmatch.h>
#include <stddef.h>

// Those of one family have one binary interface.
enum mpi_family {
    NO_MPI,
    OPEN_MPI,
    MPICH,
    OTHER_MPI,
};

static inline enum mpi_family hls_mpi_family_of(const char *file_name) {
    static const struct {
        const char *pattern;
        enum mpi_family family;
    } names[] = {
        {"libmpi.so.40*", OPEN_MPI}, {"libmpich.so*", MPICH},       {"libmpi*.so.12*", MPICH},
        {"libmpi.so*", OTHER_MPI},   {"libmpi_abi.so*", OTHER_MPI},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (fnmatch(names[i].pattern, file_name, 0) == 0)
            return names[i].family;
    return NO_MPI;
}

// Our libraries have the names of Open MPI's, so a preloaded one of those takes their place.
static const struct hls_namesake {
    const char *ours;
    const char *theirs;
} hls_namesakes[] = {
    {"libmpi.so.40", "libmpi.so.40"},
    {"libmpi_cxx.so.40", "libmpi_cxx.so.40"},
    {"libmpi_mpifh.so.40", "libmpi_mpifh.so.40"},
    {"libmpi_mpifh.so.40", "libmpi_usempif08.so.40"},
    {"libmpi_usempi_ignore_tkr.so.40", "libmpi_usempi_ignore_tkr.so.40"},
    {NULL, NULL},
};
