// SPDX-License-Identifier: GPL-3.0-or-later
// The steps of `hlsprof record`: run the job, import the nodes' raw files into temporary tables,
// name what they mention, and let SQL derive the tables of the schema.
#pragma once

#include "tools/collector/raw.h"
#include "tools/hlsprof/database.h"

#include <elfutils/libdwfl.h>

// Returns the command's status as a shell would.
int run_job(char **command, const char *folder);

// Once the job has ended, a signal stops hlsprof only here, where it can remove its scratch folder.
void exit_if_interrupted(void);

// Fills the tables of raw.sql from the files in `folder`.
void import_nodes(sqlite3 *run, const char *folder);

// Fills `places` and `declarations` for what `wanted_frames` and `wanted_globals` list.
void look_up_names(sqlite3 *run);

// Adds the variables that the module's debug information declares to `declarations`. `base` is the
// frame of its first byte.
void import_declarations(sqlite3 *run, Dwfl_Module *module, int64_t base);

bool is_fortran(Dwarf_Die *unit);

// Whether the entry may hold functions and static variables.
bool is_scope(Dwarf_Die *entry);

// The full path of a source file that `unit` names, or NULL for NULL. The caller frees it.
char *source_path(Dwarf_Die *unit, const char *file);

// Says on stderr what is going on, if nothing has been said for some seconds. Long steps call it
// often, so it is also where they are interrupted.
void show_progress(const char *step);
