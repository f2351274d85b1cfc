// SPDX-License-Identifier: LGPL-3.0-or-later
// hlsrun checks its options and the program, and then becomes the program, with the preload
// in it to run the ranks. Where they cannot be threads, it becomes the launcher of their MPI.
#pragma once

#include "runtime/job/starter.h"
#include "runtime/launcher/options.h"
#include "runtime/launcher/program.h"

#include <fnmatch.h>
#include <stdbool.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define SPARE_STATIC_TLS "glibc.rtld.optional_static_tls=16384"

enum {
    // Exit statuses, as shells have them.
    USAGE_STATUS = 2,
    CANNOT_RUN = 126,
    NOT_FOUND = 127,
};

struct host {
    char *name;
    char *user; // These two are for ssh, and may be NULL.
    char *port;
    int slots;
    bool is_counted; // A file that names a host once, with no count, gives it a slot per core.
    bool is_here;
    int ranks;
};

struct hosts {
    int count;
    struct host *list;
};

// The patterns are those of bash's extglob, in either case.
static inline bool matches_any(const char *text, const char *patterns) {
    return fnmatch(patterns, text, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

struct words {
    int count;
    char **list; // Ends with NULL.
};

void add_word(struct words *words, const char *word);
void add_words(struct words *words, char *const *more);
#define ADD_WORDS(words, ...) add_words(words, (char *[]){__VA_ARGS__, NULL})
void add_option(struct words *words, const char *name, const struct given_option *option);

// Has mpirun pass our settings, and what hlsprof asks of the job, on to the other hosts.
void add_exports_of_hls(struct words *words);

// Runs the command in place of hlsrun. `purpose` ends the sentence "cannot run COMMAND".
_Noreturn void become(const struct words *command, const char *purpose);

struct command {
    struct command_line line;
    struct hosts hosts;
    struct words for_mpirun; // Options for it, should it have to reach other nodes for threads.
};

void apply_option(const struct given_option *option, struct command *command);
void allow_root(void);

// These are for the process that the ranks will run in.
void inherit_timeout(void);
void enter_folder(const struct command_line *line);
void redirect_streams(const struct command_line *line);

// Like setenv, but stops if memory has run out.
void set_variable(const char *name, const char *value);
void prepend_to_variable(const char *list, const char *item);

// Takes a whole number from 1 to `largest`.
int parse_number(const char *text, const char *what, int largest);

// Domains are ignored.
bool is_same_host(const char *one, const char *other);
bool is_this_node(const char *host);
struct host *append_host(struct hosts *hosts, const char *name);
void add_listed_hosts(struct hosts *hosts, const char *list);
void add_hosts_in_file(struct hosts *hosts, const char *path);
bool are_all_counted(const struct hosts *hosts);

// mpirun refuses a byte order mark, CRLF and keys in capitals. For a file that has those, this
// returns a copy without them, which is in memory and goes with the process.
char *host_file_for_mpirun(const char *path);

// Likewise a file that gives each host one slot, or NULL if none has a user or a port.
char *host_file_with_logins(const struct hosts *hosts);

bool is_in_srun_without_pmi(void);

// In a shell or script that holds a Slurm allocation, makes its nodes the hosts, or those of them
// that were named.
void use_allocation(struct hosts *hosts);

// Sees to it that the srun of mpirun can start, and gets all allocated cores.
void prepare_for_srun(struct command *command);

// Sets HLS_SETTING_SHARES if there are hosts, and drops those that get no rank. Returns whether any
// other than this node is left.
bool share_out_ranks(struct hosts *hosts);

// The mpirun of the Open MPI that HLS was built with.
extern const char open_mpi_launcher[];

_Noreturn void run_on_hosts(struct command *command, const char *launcher, char **argv);

// Restores a command line that came through that, and leaves any other alone.
void unmark_words(char **argv);

// Returns why the ranks must be processes, as a clause, or NULL if they can be threads. Stops if
// they can be neither. `program` has no path if it is not one that is on this node.
char *why_processes(const struct command_line *line, const struct program *program);

_Noreturn void run_processes(struct command *command, const char *reason,
                             char **initial_environment);

// These add the options of the whole job, and of one part.
void prepare_for_hydra(struct words *words, const struct command *command);
void add_hydra_options(struct words *words, const struct command_line *line, int part);
