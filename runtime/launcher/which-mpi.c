// SPDX-License-Identifier: LGPL-3.0-or-later
// Finds the MPI that a command will use. Under the launcher of another, each of its processes
// would be a job of its own.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/launcher/program.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHELL_SEPARATORS " \t\r\n\"'`;|&<>(){}=,"

enum {
    SCRIPT_BYTES = 16 << 10
};

// What ldd does, but with hlsrun's own dynamic linker, so that nothing of the program runs.
static FILE *list_libraries(const char *path, pid_t *child) {
    Dl_info linker;
    dladdr((void *)getauxval(AT_BASE), &linker);
    char *arguments[] = {(char *)linker.dli_fname, (char *)path, NULL};
    char *environment[] = {"LD_TRACE_LOADED_OBJECTS=1",
                           hls_format("LD_LIBRARY_PATH=%s", getenv("LD_LIBRARY_PATH") ?: ""), NULL};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        hls_stop(EXIT_FAILURE, "cannot list the libraries of %s: %s", path, strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    int error = posix_spawn(child, arguments[0], &actions, NULL, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    free(environment[1]);
    close(ends[1]);
    FILE *list = error ? NULL : fdopen(ends[0], "r");
    if (!list)
        hls_stop(EXIT_FAILURE, "cannot list the libraries of %s: %s", path,
                 strerror(error ?: errno));
    return list;
}

// An older dynamic linker crashes on a static program.
static bool is_dynamically_linked(const char *path) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    bool is_dynamic = has_interpreter(elf);
    elf_end(elf);
    close(descriptor);
    return is_dynamic;
}

static void add_namesakes(struct mpi *found, const char *library) {
    for (const struct hls_namesake *each = hls_namesakes; each->ours; each++) {
        if (strcmp(basename(library), each->ours) != 0)
            continue;
        char *longer =
            hls_format("%s" HLS_OPEN_MPI_FOLDER "/%s:", found->namesakes ?: "", each->theirs);
        free(found->namesakes);
        found->namesakes = longer;
    }
}

struct mpi mpi_of_program(const char *path) {
    struct mpi found = {0};
    if (!is_dynamically_linked(path))
        return found;
    pid_t child;
    FILE *list = list_libraries(path, &child);
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, list) >= 0;) {
        // NAME => PATH (ADDRESS), or PATH (ADDRESS), or NAME => not found.
        char *library = line + strspn(line, "\t");
        *(strstr(library, " (0x") ?: strchrnul(library, '\n')) = '\0';
        char *arrow = strstr(library, " => ");
        if (arrow)
            *arrow = '\0';
        const char *file = arrow && strchr(arrow + 1, '/') ? arrow + 4 : library;
        found.has_hls |= fnmatch("libhls.so.*", basename(library), 0) == 0;
        if (fnmatch("*/hls/libmpi*", file, 0) == 0)
            add_namesakes(&found, file);
        if (found.family != NO_MPI)
            continue;
        found.family = hls_mpi_family_of(basename(library));
        if (found.family != NO_MPI && fnmatch("*/hls/libmpi.so.40", file, 0) != 0)
            found.library = hls_format("%s", file);
    }
    if (found.has_hls && found.family == NO_MPI)
        found.family = OPEN_MPI;
    free(line);
    fclose(list);
    waitpid(child, NULL, 0);
    return found;
}

static struct mpi mpi_of_text(char *text, bool may_open_scripts);

static struct mpi mpi_of_script(const char *path) {
    char text[SCRIPT_BYTES] = "";
    int descriptor = open(path, O_RDONLY);
    bool is_script = read(descriptor, text, sizeof text - 1) > 2 && memcmp(text, "#!", 2) == 0;
    close(descriptor);
    return is_script ? mpi_of_text(text, false) : (struct mpi){0};
}

static struct mpi mpi_of_name(const char *name, bool may_open_scripts) {
    struct mpi found = {0};
    char *path = search_program(name);
    struct stat status;
    bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (is_file && access(path, X_OK) == 0)
        found = mpi_of_program(path);
    if (is_file && found.family == NO_MPI && may_open_scripts)
        found = mpi_of_script(path);
    free(path);
    return found;
}

static struct mpi mpi_of_text(char *text, bool may_open_scripts) {
    struct mpi found = {0};
    for (char *comment = text; (comment = strchr(comment, '#')); comment++)
        if (comment == text || isspace(comment[-1]))
            memset(comment, ' ', strcspn(comment, "\n"));
    for (const char *word; found.family == NO_MPI && (word = strsep(&text, SHELL_SEPARATORS));)
        if (*word)
            found = mpi_of_name(word, may_open_scripts);
    return found;
}

struct mpi mpi_of_command(char *const *words) {
    struct mpi found = {0};
    for (; found.family == NO_MPI && *words; words++) {
        found = mpi_of_name(*words, true);
        if (found.family == NO_MPI && strpbrk(*words, SHELL_SEPARATORS)) {
            char *text = hls_format("%s", *words);
            found = mpi_of_text(text, true);
            free(text);
        }
    }
    return found;
}
