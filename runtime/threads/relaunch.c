// SPDX-License-Identifier: LGPL-3.0-or-later
// A program that is linked with libhls and started directly becomes a job of one rank. Under
// mpirun, each process becomes a node with one rank.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/settings.h"
#include "runtime/job/starter.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const bool hls_is_preloaded __attribute__((weak, visibility("default")));

__attribute__((constructor)) static void relaunch(int argc, char **argv) {
    // While dlopen loads libhls, the program has been running and must not start again.
    if (&hls_is_preloaded || !dlsym(dlopen(NULL, RTLD_LAZY), "hls_attach"))
        return;
    if (hls_is_under_valgrind())
        hls_stop(EXIT_FAILURE,
                 "valgrind cannot follow %s, which is linked with HLS; build it with Open MPI's "
                 "own wrapper, or use -fsanitize=address",
                 argv[0]);
    Dl_info library;
    dladdr(relaunch, &library);
    char *launcher = hls_format("%s/../bin/hlsrun", dirname(strdupa(library.dli_fname)));
    char *program = realpath("/proc/self/exe", NULL);
    char *start[] = {launcher, "-N", "1", "--bind-to", "none", program};
    char **arguments = hls_allocate(1, sizeof start + argc * sizeof *argv);
    memcpy(mempcpy(arguments, start, sizeof start), argv + 1, argc * sizeof *argv);
    if (program && setenv(HLS_SETTING_STARTED_AS, argv[0], true) == 0)
        execv(launcher, arguments);
    hls_stop(EXIT_FAILURE, "cannot run %s: %s", launcher, strerror(errno));
}
