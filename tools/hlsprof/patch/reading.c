// SPDX-License-Identifier: GPL-3.0-or-later
// Reads the sources that a run names, and those that they include.
#include "tools/hlsprof/patch/port.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static struct source *read_unchanged(const char *path, const struct source *includer,
                                     int64_t started) {
    struct stat status;
    struct source *source = stat(path, &status) == 0 ? read_source(path, includer) : NULL;
    if (!source)
        err(EXIT_FAILURE, "cannot read the program's source %s", path);
    if (status.st_mtime > started)
        errx(EXIT_FAILURE, "%s has changed since the run; build and record again", path);
    return source;
}

static bool is_beside(const struct source *one, const struct source *other) {
    ptrdiff_t length = basename(one->path) - one->path;
    return length == basename(other->path) - other->path &&
           strncmp(one->path, other->path, length) == 0;
}

static char *path_beside(const struct source *source, const char *name) {
    char *path =
        hls_format("%.*s%s", (int)(basename(source->path) - source->path), source->path, name);
    char *real = realpath(path, NULL);
    free(path);
    return real;
}

// The flags of the build are not known, so the folders of all sources stand in for them.
static char *find_included(const struct program *program, const struct source *includer,
                           const char *name) {
    char *path = path_beside(includer, name);
    for (size_t i = 0; !path && i < program->source_count; i++)
        if (i == 0 || !is_beside(program->sources[i], program->sources[i - 1]))
            path = path_beside(program->sources[i], name);
    return path;
}

// Debug information leaves out the files that have only macros, and does not say which are Fortran.
static void read_included(struct program *program, const struct source *includer, const char *name,
                          int64_t started) {
    char *path = find_included(program, includer, name);
    if (!path)
        return;
    size_t place = 0;
    while (place < program->source_count && strcmp(program->sources[place]->path, path) != 0)
        place++;
    if (place == program->source_count)
        *APPEND(program->sources, program->source_count) = read_unchanged(path, includer, started);
    else if (is_fortran_source(includer) && !program->sources[place]->is_fragment)
        program->sources[place] = read_unchanged(path, includer, started);
    free(path);
}

static int compare_sources(const void *left, const void *right) {
    return strcmp((*(struct source *const *)left)->path, (*(struct source *const *)right)->path);
}

void read_sources(struct program *program, sqlite3 *run) {
    int64_t started = select_number(run, "SELECT strftime('%s', started) FROM run");
    for (sqlite3_stmt *row = prepare(run, "SELECT file FROM sources ORDER BY file"); next_row(row);)
        *APPEND(program->sources, program->source_count) =
            read_unchanged(text_at(row, 0), NULL, started);
    for (size_t i = 0; i < program->source_count; i++)
        for (size_t k = 0; k < program->sources[i]->include_count; k++)
            read_included(program, program->sources[i], program->sources[i]->includes[k], started);
    if (program->source_count > 0)
        qsort(program->sources, program->source_count, sizeof(struct source *), compare_sources);
    link_program(program);
}
