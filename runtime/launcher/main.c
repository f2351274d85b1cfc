// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/settings.h"
#include "runtime/launcher/launcher.h"
#include "runtime/network/relay.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// From 2.39 on, glibc ignores all of GLIBC_TUNABLES if it ends in a colon.
static void prepend(const char *list, const char *item) {
    const char *rest = getenv(list) ?: "";
    char *value = hls_format("%s%s%s", item, *rest ? ":" : "", rest);
    set_variable(list, value);
    free(value);
}

static void arrange_for_preload(const char *launcher, const struct program *program) {
    char *auditor =
        hls_format("%s/lib/hls/" HLS_AUDIT_LIBRARY, dirname(dirname(strdupa(launcher))));
    if (access(auditor, R_OK) != 0)
        hls_stop(EXIT_FAILURE, "cannot read %s: %s; reinstall HLS", auditor, strerror(errno));
    if (strchr(auditor, ':'))
        hls_stop(EXIT_FAILURE, "%s has a colon in its path; install HLS elsewhere", auditor);
    prepend("LD_AUDIT", auditor);
    prepend("LD_PRELOAD", HLS_PRELOAD);
    // Clones take their bindings from the originals, so those must be complete.
    prepend("LD_BIND_NOW", "1");
    // With an auditor, glibc sizes static thread-local storage before it has seen the libraries.
    // Each thread's stack pays for the spare room, so only ThreadSanitizer gets much.
    prepend("GLIBC_TUNABLES", program->has_thread_sanitizer
                                  ? "glibc.rtld.optional_static_tls=2097152"
                                  : "glibc.rtld.optional_static_tls=16384");
    free(auditor);
}

// gdb starts the program through hlsrun again, which finds its settings in the environment. It
// takes a rank's clone of the program for a library, and would look for its globals in the original
// if it had the symbols of that.
static _Noreturn void run_gdb(const char *launcher, char *path, char **program) {
    int count = 0;
    while (program[count])
        count++;
    set_variable(HLS_SETTING_GDB, launcher);
    char *start[] = {"gdb",
                     "--quiet",
                     hls_format("--eval-command=set exec-wrapper \"$%s\"", HLS_SETTING_GDB),
                     "--eval-command=set breakpoint pending on",
                     "--eval-command=with confirm off -- symbol-file",
                     "--args",
                     path};
    char **arguments = hls_allocate(1, sizeof start + count * sizeof *program);
    memcpy(mempcpy(arguments, start, sizeof start), program + 1, count * sizeof *program);
    execvp(arguments[0], arguments);
    hls_stop(EXIT_FAILURE, "cannot run gdb: %s", strerror(errno));
}

// As under mpirun, the environment gives the default of --timeout, and 0 means none.
static void inherit_timeout(void) {
    const char *seconds = getenv("MPIEXEC_TIMEOUT");
    if (getenv(HLS_SETTING_TIMEOUT) || !seconds || !*seconds || strcmp(seconds, "0") == 0)
        return;
    parse_number(seconds, "MPIEXEC_TIMEOUT", INT_MAX);
    set_variable(HLS_SETTING_TIMEOUT, seconds);
}

int main(int argc, char **argv) {
    char *launcher = realpath("/proc/self/exe", NULL);
    if (!launcher)
        hls_stop(EXIT_FAILURE, "cannot find its own file in /proc: %s", strerror(errno));
    hls_unmark_words(argv);
    struct command command = parse_options(argc, argv);
    if (command.needs_mpirun)
        run_mpirun(&command, launcher, argc, argv);
    inherit_timeout();
    struct program program = find_program(command.program[0]);
    if (command.under_gdb)
        run_gdb(launcher, program.path, command.program);
    arrange_for_preload(launcher, &program);
    command.program[0] = getenv(HLS_SETTING_STARTED_AS) ?: command.program[0];
    execv(program.path, command.program);
    hls_stop(CANNOT_RUN, "cannot run %s: %s", program.path, strerror(errno));
}
