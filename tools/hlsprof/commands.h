// SPDX-License-Identifier: GPL-3.0-or-later
// The commands of hlsprof. Each is called like `main`, with its own name as argv[0].
#pragma once

enum {
    USAGE_STATUS = 2
};

int advise_command(int argc, char **argv);
int counters_command(int argc, char **argv);
int patch_command(int argc, char **argv);
int record_command(int argc, char **argv);
int report_command(int argc, char **argv);
int validate_command(int argc, char **argv);

// Starts PAPI in this process, to try events.
const struct events *start_events(void);

// Prints the help of all commands, and exits.
_Noreturn void show_help(void);

// For getopt_long's result '?' or ':', with `opterr` 0 and an option string that has a leading ':'.
_Noreturn void refuse_option(int result, char **argv);
