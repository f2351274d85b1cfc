// SPDX-License-Identifier: LGPL-3.0-or-later
// hlsshare becomes the program, so input, output, signals and the exit status are the program's.
#include "runtime/job/job.h"
#include "runtime/share/command/join.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    // As shells have them.
    USAGE_STATUS = 2,
    CANNOT_RUN = 126,
    NOT_FOUND = 127,
};

static const char help[] =
    "Usage: mpirun ... hlsshare [OPTION...] PROGRAM [ARGUMENT...]\n"
    "Runs any MPI program so that pages which are equal between its ranks are kept once.\n"
    "\n"
    "  --scope node|socket|numa  keep one copy in each of these (default: numa)\n"
    "  --report                  at exit, say for each node what was saved and what was not\n"
    "  --help, --version\n";

static const struct option options[] = {
    {"scope", required_argument, NULL, 's'},
    {"report", no_argument, NULL, 'r'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

int main(int argc, char **argv) {
    hls_speaker = "hlsshare";
    const char *scope = "numa";
    bool has_report = false;
    for (;;) {
        const char *word = argv[optind];
        int action = getopt_long(argc, argv, "+:hV", options, NULL);
        if (action == -1)
            break;
        if (action == '?')
            hls_stop(USAGE_STATUS, "unknown option '%s'; see hlsshare --help", word);
        if (action == ':')
            hls_stop(USAGE_STATUS, "option '%s' needs a value; see hlsshare --help", word);
        if (action == 'h' || action == 'V')
            return fputs(action == 'h' ? help : "hlsshare (HLS) " HLS_VERSION "\n", stdout) == EOF;
        scope = action == 's' ? optarg : scope;
        has_report |= action == 'r';
    }
    hls_check_share_scope(scope, "--scope");
    if (optind >= argc)
        hls_stop(USAGE_STATUS, "no program was given; see hlsshare --help");
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        hls_stop(EXIT_FAILURE, "cannot find its own file in /proc: %s", strerror(errno));
    hls_join_sharing(self, scope, has_report, false);
    execvp(argv[optind], argv + optind);
    // As mpirun does.
    if (errno == ENOENT && !strchr(argv[optind], '/'))
        execv(argv[optind], argv + optind);
    hls_stop(errno == ENOENT ? NOT_FOUND : CANNOT_RUN, "cannot run %s: %s", argv[optind],
             strerror(errno));
}
