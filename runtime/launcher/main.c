// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/settings.h"
#include "runtime/launcher/launcher.h"
#include "runtime/share/command/join.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Threads have a collector of their own.
static void drop_process_collector(void) {
    char *list = strdupa(getenv("LD_PRELOAD") ?: "");
    char *start = strstr(list, "/" HLS_PROCESS_COLLECTOR);
    if (!start)
        return;
    char *rest = strchrnul(start, ':');
    while (start > list && *start != ':' && *start != ' ')
        start--;
    rest += start == list && *rest;
    memmove(start, rest, strlen(rest) + 1);
    set_variable("LD_PRELOAD", list);
}

// The auditor finds our MPI without help, and the carrier would take it for Open MPI.
static void drop_own_library_folders(void) {
    char *list = strdupa(getenv("LD_LIBRARY_PATH") ?: ""), *kept = NULL;
    bool has_dropped = false;
    for (const char *folder; (folder = strsep(&list, ":"));) {
        char *auditor = hls_format("%s/" HLS_AUDIT_LIBRARY, folder);
        if (access(auditor, F_OK) == 0)
            has_dropped = true;
        else
            kept = kept ? hls_format("%s:%s", kept, folder) : hls_format("%s", folder);
        free(auditor);
    }
    if (has_dropped)
        set_variable("LD_LIBRARY_PATH", kept ?: "");
    free(kept);
}

static void arrange_for_preload(const char *launcher, const struct program *program) {
    char *auditor =
        hls_format("%s/lib/hls/" HLS_AUDIT_LIBRARY, dirname(dirname(strdupa(launcher))));
    if (access(auditor, R_OK) != 0)
        hls_stop(EXIT_FAILURE, "cannot read %s: %s; reinstall HLS", auditor, strerror(errno));
    if (strchr(auditor, ':'))
        hls_stop(EXIT_FAILURE, "%s has a colon in its path; install HLS elsewhere", auditor);
    if (hls_records_processes())
        drop_process_collector();
    drop_own_library_folders();
    prepend_to_variable("LD_AUDIT", auditor);
    prepend_to_variable("LD_PRELOAD", HLS_PRELOAD);
    // Clones take their bindings from the originals, so those must be complete.
    prepend_to_variable("LD_BIND_NOW", "1");
    // With an auditor, glibc sizes static thread-local storage before it has seen the libraries.
    // Each thread's stack pays for the spare room, so only ThreadSanitizer gets much.
    prepend_to_variable("GLIBC_TUNABLES", program->has_thread_sanitizer
                                              ? "glibc.rtld.optional_static_tls=2097152"
                                              : SPARE_STATIC_TLS);
    // The checks allocate in their handler of SIGSEGV, where that is safe.
    if (program->has_thread_sanitizer)
        prepend_to_variable("TSAN_OPTIONS", "report_signal_unsafe=0");
    free(auditor);
}

// gdb starts the program through hlsrun again, which finds its settings in the environment. It
// takes a rank's clone of the program for a library, and would look for its globals in the original
// if it had the symbols of that.
static _Noreturn void run_gdb(const char *launcher, char *path, char **program) {
    set_variable(HLS_SETTING_GDB, launcher);
    struct words words = {0};
    ADD_WORDS(&words, "gdb", "--quiet",
              hls_format("--eval-command=set exec-wrapper \"$%s\"", HLS_SETTING_GDB),
              "--eval-command=set breakpoint pending on",
              "--eval-command=with confirm off -- symbol-file");
    // Writes to guarded HLS data fault with SEGV_ACCERR or SEGV_PKUERR. A crash is raised anew.
    ADD_WORDS(&words, "--eval-command=catch signal SIGSEGV",
              "--eval-command=condition $bpnum $_siginfo.si_code != 2 && $_siginfo.si_code != 4",
              "--args", path);
    add_words(&words, program + 1);
    become(&words, "for --gdb");
}

// Links stay, since a program may ask by which name it was called.
static char *from_root(const char *path) {
    char *here = *path == '/' ? NULL : realpath(".", NULL);
    char *whole = hls_format("%s%s%s", here ?: "", here ? "/" : "", path);
    free(here);
    return whole;
}

// Paths are looked for in the folder of --wdir, but may have been typed for this one.
static void locate_programs(struct command_line *line) {
    FOR_EACH_OPTION (option, line) {
        if (option->rule->action != FOLDER)
            continue;
        char **name = &line->parts[option->part][0];
        char *path = strchr(*name, '/') ? hls_format("%s", *name) : search_program(*name);
        char *there = hls_format("%s/%s", option->values[0], path);
        const char *found = access(there, F_OK) == 0 ? there : path;
        if (*path != '/' && access(found, F_OK) == 0)
            *name = from_root(found);
        free(there);
        free(path);
    }
}

// It may be only on other nodes.
static struct program find_program_if_here(const struct command_line *line) {
    char *path = line->part_count == 1 ? search_program(line->parts[0][0]) : NULL;
    bool is_here = path && access(path, X_OK) == 0;
    free(path);
    return is_here ? find_program(line->parts[0][0]) : (struct program){0};
}

static _Noreturn void run_threads(const struct command_line *line, const char *launcher,
                                  struct program program) {
    char **words = line->parts[0];
    inherit_timeout();
    enter_folder(line);
    if (!program.path)
        program = find_program(words[0]);
    if (find_given(line, GDB))
        run_gdb(launcher, program.path, words);
    if (program.has_lost_plugin && hls_number_in(HLS_STARTER_MARK) == 0)
        fprintf(stderr,
                "hlsrun: %s was linked with HLS but compiled without its plugin, so any HLS "
                "pragmas in it share nothing; compile with hlscc, hlscxx and hlsfort, or in CMake "
                "name all three as MPI_<LANG>_COMPILER and link to MPI::MPI_<LANG>\n",
                words[0]);
    redirect_streams(line);
    if (find_given(line, AUTO_SHARE))
        hls_join_sharing(launcher, share_scope(find_given(line, AUTO_SHARE)),
                         getenv(HLS_SETTING_REPORT), hls_started_processes() <= 1);
    arrange_for_preload(launcher, &program);
    words[0] = getenv(HLS_SETTING_STARTED_AS) ?: words[0];
    execv(program.path, words);
    hls_stop(CANNOT_RUN, "cannot run %s: %s", program.path, strerror(errno));
}

int main(int argc, char **argv) {
    (void)argc;
    char *launcher = realpath("/proc/self/exe", NULL);
    if (!launcher)
        hls_stop(EXIT_FAILURE, "cannot find its own file in /proc: %s", strerror(errno));
    unmark_words(argv);
    struct command command = {.line = read_command_line(argv)};
    if (hls_is_under_valgrind())
        hls_stop(USAGE_STATUS, "valgrind would check hlsrun and not the ranks; put it directly "
                               "before the program, as in 'hlsrun -n 2 valgrind ./app'");
    struct words initial_environment = {.list = hls_allocate(1, sizeof(char *))};
    add_words(&initial_environment, environ);
    FOR_EACH_OPTION (option, &command.line)
        apply_option(option, &command);
    locate_programs(&command.line);

    struct program program = find_program_if_here(&command.line);
    char *reason = why_processes(&command.line, &program);
    if (reason)
        run_processes(&command, reason, initial_environment.list);

    use_allocation(&command.hosts);
    bool has_other_hosts = share_out_ranks(&command.hosts);
    if (find_given(&command.line, GDB) && (has_other_hosts || hls_started_processes() > 1))
        hls_stop(USAGE_STATUS, "--gdb needs a job that runs on this node alone");
    if (has_other_hosts)
        run_on_hosts(&command, launcher, argv);
    run_threads(&command.line, launcher, program);
}
