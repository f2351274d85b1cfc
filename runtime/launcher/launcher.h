// SPDX-License-Identifier: LGPL-3.0-or-later
// hlsrun checks its options and the program, and then becomes the program, with the preload
// in it to run the ranks.
#pragma once

#include "runtime/job/starter.h"

#include <stdbool.h>

enum {
    // Exit statuses, as shells have them.
    USAGE_STATUS = 2,
    CANNOT_RUN = 126,
    NOT_FOUND = 127,
};

struct host {
    char *name;
    int slots;
    bool is_counted; // A file that names a host once, with no count, gives it a slot per core.
    bool is_here;
    int ranks;
};

struct hosts {
    int count;
    struct host *list;
};

struct command {
    char **program; // With its arguments.
    bool under_gdb;
    bool needs_mpirun;
    struct hosts hosts;
    char **exports;
    int export_count;
};

// Leaves the settings for the preload in the environment.
struct command parse_options(int argc, char **argv);

// Like setenv, but stops if memory has run out.
void set_variable(const char *name, const char *value);

// Takes a whole number from 1 to `largest`.
int parse_number(const char *text, const char *what, int largest);

// Domains are ignored.
bool is_same_host(const char *one, const char *other);
bool is_this_node(const char *host);
struct host *append_host(struct hosts *hosts, const char *name);
void add_listed_hosts(struct hosts *hosts, const char *list);
void add_hosts_in_file(struct hosts *hosts, const char *path);

bool is_in_srun_without_pmi(void);

// In a shell or script that holds a Slurm allocation, makes its nodes the hosts, or those of them
// that were named.
void use_allocation(struct hosts *hosts);

// Sees to it that the srun of mpirun can start, and gets all allocated cores.
void prepare_for_srun(struct command *command);

// Sets HLS_SETTING_SHARES if there are hosts, and drops those that get no rank. Returns whether any
// other than this node is left.
bool share_out_ranks(struct hosts *hosts);

// Has mpirun pass a variable of the environment, or NAME=VALUE, on to the other hosts.
void add_export(struct command *command, char *name);

_Noreturn void run_mpirun(struct command *command, const char *launcher, int argc, char **argv);

struct program {
    char *path;
    bool has_thread_sanitizer;
};

// Stops with the reason if the program cannot be run.
struct program find_program(const char *name);
