// SPDX-License-Identifier: GPL-3.0-or-later
// The steps of `hlsprof record`: run the job, import the nodes' raw files into temporary tables,
// name what they mention, and let SQL derive the tables of the schema.
#pragma once

#include "runtime/stacks/inspect/debug-info.h"
#include "tools/collector/raw.h"
#include "tools/hlsprof/database.h"

// Lets the job's ranks be processes, of which only --share can be recorded.
void preload_process_collector(void);

// Returns the command's status as a shell would.
int run_job(char **command, const char *folder);

// After the first, which run_job calls too, a signal stops hlsprof only in the second, where it can
// remove its scratch folder.
void catch_interruptions(void);
void exit_if_interrupted(void);

// Fills the tables of raw.sql from the files in `folder`.
void import_nodes(sqlite3 *run, const char *folder);

// As in the table `samples`.
static inline const char *source_name(enum raw_source source) {
    return source == RAW_LOCAL ? "local" : source == RAW_REMOTE ? "remote" : "other";
}

// Fills an empty run from a file of `perf mem record`. `idle` holds the idle latencies of local and
// remote memory, or 0 for one that is to be estimated.
void import_perf(sqlite3 *run, const char *path, const double idle[2]);

// The name for people. The caller frees it.
char *demangle(const char *symbol);

// Fills `source_lines` and `declarations` for what `wanted_frames` and `wanted_globals` list.
void look_up_names(sqlite3 *run);

// Fills the table `sources`.
void import_sources(sqlite3 *run);

// Adds the variables that the module's debug information declares to `declarations`. `base` is the
// frame of its first byte.
void import_declarations(sqlite3 *run, Dwfl_Module *module, int64_t base);

bool is_fortran(Dwarf_Die *unit);

// The full path of a source file that `unit` names, or NULL for NULL. The caller frees it.
char *source_path(Dwarf_Die *unit, const char *file);

// Says on stderr what is going on, if nothing has been said for some seconds. Long steps call it
// often, so it is also where they are interrupted.
void show_progress(const char *step);
