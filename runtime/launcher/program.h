// SPDX-License-Identifier: LGPL-3.0-or-later
// What hlsrun learns about a program from its file and its libraries.
#pragma once

#include "runtime/job/mpi-family.h"

#include <gelf.h>
#include <stdbool.h>

// Why ranks should be processes.
struct obstacle {
    const char *reason; // Follows the program's name in a sentence. NULL if there is none.
    bool is_firm;       // Threads could not even start.
};

struct program {
    char *path;
    struct obstacle obstacle;
    bool names_open_mpi; // Among its own libraries, and not only theirs.
    bool starts_programs;
    bool is_python;
    bool has_cxx_bindings;
    bool has_thread_sanitizer;
    bool has_lost_plugin;
};

// Like mpirun, this tries the working directory after PATH. The file need not exist.
char *search_program(const char *name);

// Stops with the reason if the program cannot be run at all.
struct program find_program(const char *name);

bool has_interpreter(Elf *elf);
void find_obstacles(struct program *program, Elf *elf);

struct mpi {
    enum mpi_family family; // Ours counts as Open MPI, as does none in a program of HLS.
    char *library;          // Or NULL for those two.
    bool has_hls;
    char *namesakes; // NULL, or for LD_PRELOAD those of Open MPI that replace the ones of ours it
                     // loads.
};

// That which the dynamic linker would load for a program.
struct mpi mpi_of_program(const char *path);

// That of the first MPI program which these words name, even in a script or in `sh -c`.
struct mpi mpi_of_command(char *const *words);
