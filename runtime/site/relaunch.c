// SPDX-License-Identifier: LGPL-3.0-or-later
// Gives a program that is linked with libhls, and was not started by hlsrun, its kind of rank.
//
// Started directly, it becomes a job of hlsrun's with one rank. Started by a launcher, or linked
// with the site's MPI or -no-pie, it is executed once more: without random addresses, so that
// shared data can point to code and constants, and with the libraries that must come first in every
// lookup.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/loader/dynamic.h"
#include "runtime/site/launch.h"
#include "runtime/site/life.h"
#include "runtime/site/modules.h"
#include "runtime/site/site.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <libgen.h>
#include <sys/auxv.h>
#include <sys/personality.h>
#include <sys/random.h>

// Set for the second execution, to what the first had: "PERSONALITY:LD_PRELOAD".
#define BEFORE_RELAUNCH HLS_SETTING_PREFIX "BEFORE_RELAUNCH"
#define STACK_PADDING HLS_SETTING_PREFIX "STACK_PADDING"
#define CURRENT_PERSONALITY 0xffffffff

enum {
    MOST_PADDING = 8192 // As far as the kernel moves a stack within its pages.
};

extern const bool hls_is_preloaded __attribute__((weak, visibility("default")));

static char *own_folder(void) {
    Dl_info library;
    dladdr(own_folder, &library);
    return dirname(hls_format("%s", library.dli_fname));
}

static void set_variable(const char *name, const char *value) {
    if (setenv(name, value, true) != 0)
        hls_stop(EXIT_FAILURE, "cannot set %s: %s", name, strerror(errno));
}

static _Noreturn void become_hlsrun(int argc, char **argv) {
    char *launcher = hls_format("%s/../bin/hlsrun", own_folder());
    char *program = realpath("/proc/self/exe", NULL);
    char *start[] = {launcher, "-N", "1", "--bind-to", "none", program};
    char **arguments = hls_allocate(1, sizeof start + argc * sizeof *argv);
    memcpy(mempcpy(arguments, start, sizeof start), argv + 1, argc * sizeof *argv);
    set_variable(HLS_SETTING_STARTED_AS, argv[0]);
    if (is_child_of_rank())
        set_variable(HLS_SETTING_ALONE, "yes");
    if (program)
        execv(launcher, arguments);
    hls_stop(EXIT_FAILURE, "cannot run %s: %s", launcher, strerror(errno));
}

static void append(char **list, const char *folder, const char *name) {
    char *longer = hls_format("%s%s%s/%s", *list ?: "", *list ? ":" : "", folder, name);
    free(*list);
    *list = longer;
}

static void add_open_mpi(char **list) {
    for (const struct hls_namesake *each = hls_namesakes; each->ours; each++) {
        if (!has_library_of_hls(each->ours))
            continue;
        append(list, HLS_OPEN_MPI_FOLDER, each->theirs);
        if (access(strrchr(*list, ':') + 1, R_OK) != 0)
            hls_stop(EXIT_FAILURE,
                     "cannot read %s, of the Open MPI that HLS was built with: %s; start the "
                     "program with hlsrun, or rebuild it with --mpi=",
                     strrchr(*list, ':') + 1, strerror(errno));
    }
}

// Without random addresses the environment alone would place the stack, and at an unlucky place
// each run of that job would take a tenth longer for a short message.
static void shift_stack(void) {
    uint16_t random = 0;
    (void)!getrandom(&random, sizeof random, GRND_NONBLOCK);
    set_variable(STACK_PADDING, hls_format("%*s", random % MOST_PADDING, ""));
}

// Returns only with the reason why it cannot.
static const char *execute_again(char **argv) {
    if (hls_is_under_valgrind())
        return "valgrind runs the program";
    if (getauxval(AT_SECURE) || !getauxval(AT_BASE))
        return "the program is privileged, or was started through ld.so";
    char *folder = own_folder(), *program = realpath("/proc/self/exe", NULL), *list = NULL;
    if (strpbrk(folder, ": "))
        return "HLS has a colon or a space in its path";
    enum mpi_family family = loaded_mpi();
    append(&list, folder, "hls/libhls-site.so");
    if (family == OPEN_MPI || family == MPICH)
        append(&list, folder,
               family == MPICH ? "hls/libhls-mpi-mpich.so" : "hls/libhls-mpi-open-mpi.so");
    const char *others = getenv("LD_PRELOAD") ?: "";
    list = hls_format("%s%s%s", list, *others ? ":" : "", others);
    add_open_mpi(&list);
    int persona = personality(CURRENT_PERSONALITY);
    set_variable(BEFORE_RELAUNCH, hls_format("%d:%s", persona, others));
    set_variable("LD_PRELOAD", list);
    shift_stack();
    if (is_launched()) // Where it is forbidden, the meeting finds that the addresses differ.
        personality(persona | ADDR_NO_RANDOMIZE);
    if (program)
        execv(program, argv);
    hls_stop(EXIT_FAILURE, "cannot execute itself again through /proc/self/exe: %s",
             strerror(errno));
}

// Programs that the rank starts get neither.
static void restore_surroundings(const char *before) {
    char *rest;
    personality(strtol(before, &rest, 10));
    if (*rest && rest[1])
        set_variable("LD_PRELOAD", rest + 1);
    else
        unsetenv("LD_PRELOAD");
    unsetenv(BEFORE_RELAUNCH);
    unsetenv(STACK_PADDING);
}

// A program that is not position-independent has an address of its own for a function that it only
// imports.
static bool has_own_malloc(void) {
    Dl_info allocator, preload;
    const Elf64_Sym *symbol = NULL;
    dladdr1(dlsym(RTLD_DEFAULT, "malloc"), &allocator, (void **)&symbol, RTLD_DL_SYMENT);
    dladdr(hls_site_preload.take_faults, &preload);
    return allocator.dli_fbase != preload.dli_fbase && !(symbol && symbol->st_shndx == SHN_UNDEF);
}

static bool is_only_preloaded(void) {
    return getenv("LD_PRELOAD") && !hls_needs(hls_program_object(), "libhls.so");
}

static const char *find_obstacle(void) {
    if (!&hls_site_preload)
        return "libhls-site.so could not be preloaded";
    if (has_own_malloc())
        return "the program has its own malloc; link the allocator as a shared library";
    if (loaded_mpi() == NO_MPI && is_only_preloaded())
        return "the preloaded library is not linked with the MPI that is yet to come; link it with "
               "hlscc";
    return loaded_mpi() == OTHER_MPI ? "the MPI has neither Open MPI's interface nor MPICH's"
                                     : NULL;
}

// hlsrun cannot load a program that is not position-independent. And a preloaded library with
// pragmas brings libhls into all programs, of which hlsrun is one, and would execute itself again.
static bool can_be_thread(void) {
    return hls_program_object()->l_addr != 0 && !is_only_preloaded();
}

// That of bash leaves `environ` alone, so each execution would take itself for the first.
static bool has_own_setenv(void) {
    return dlsym(RTLD_DEFAULT, "setenv") != dlsym(dlopen(LIBC_SO, RTLD_LAZY), "setenv");
}

__attribute__((constructor)) static void relaunch(int argc, char **argv) {
    if (&hls_is_preloaded)
        return;
    // While dlopen loads libhls, the program has been running and must not start again.
    if (!dlsym(dlopen(NULL, RTLD_LAZY), "hls_attach")) {
        if (!has_library_of_hls("libmpi.so.40"))
            start_late_rank("dlopen has loaded HLS after the start; name the library that has the "
                            "pragmas in LD_PRELOAD");
        return;
    }
    if (is_only_preloaded() && has_own_setenv()) {
        start_late_rank("the program has its own setenv; preload the library only into the rank");
        return;
    }
    const char *before = getenv(BEFORE_RELAUNCH);
    if (before) {
        restore_surroundings(before);
        start_process_rank(argv, find_obstacle());
        return;
    }
    bool has_own_mpi = has_library_of_hls("libmpi.so.40");
    bool needs_threads =
        getenv(HLS_SETTING_RECORD) && !hls_records_processes() && loaded_mpi() != MPICH;
    bool prefers_thread = !is_launched() && (has_own_mpi || loaded_mpi() == NO_MPI);
    if (!hls_is_under_valgrind() && (needs_threads || (prefers_thread && can_be_thread())))
        become_hlsrun(argc, argv);
    const char *obstacle = execute_again(argv);
    if (has_own_mpi)
        hls_stop(EXIT_FAILURE,
                 "%s cannot change to Open MPI's libraries, as %s; build it with --mpi=mpicc%s",
                 argv[0], obstacle,
                 hls_is_under_valgrind() ? ", or run 'hlsrun valgrind PROGRAM'" : "");
    start_process_rank(argv, obstacle);
}
