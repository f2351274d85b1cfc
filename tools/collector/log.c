// SPDX-License-Identifier: LGPL-3.0-or-later
#include "tools/collector/log.h"

#include "runtime/clock.h"
#include "runtime/job/job.h"
#include "runtime/job/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_TEXT = 8192
};

struct raw_request request;
struct raw_node *node;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *path;
static off_t file_size;
static char *next;
static size_t room;
static double start_time;

static void read_request(const char *folder) {
    char *name = hls_format("%s/" RAW_REQUEST_FILE, folder);
    int file = open(name, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        hls_stop(EXIT_FAILURE, "cannot read %s: %s; record into a folder that all nodes share",
                 name, strerror(errno));
    if (read(file, &request, sizeof request) != sizeof request || request.version != RAW_VERSION)
        hls_stop(EXIT_FAILURE, "hlsprof is of another version than this hlsrun; use the one beside "
                               "it");
    close(file);
    free(name);
}

// No descriptor is kept, since the program may close any. Blocks are reserved so that a full disk
// is an error here, and not a signal later.
static void add_segment(void) {
    int file = open(path, O_RDWR | O_CLOEXEC);
    int error = file < 0 ? errno : posix_fallocate(file, file_size, RAW_SEGMENT);
    if (!error)
        next = mmap(NULL, RAW_SEGMENT, PROT_READ | PROT_WRITE, MAP_SHARED, file, file_size);
    if (error || next == MAP_FAILED)
        hls_stop(EXIT_FAILURE, "cannot write %s: %s", path, strerror(error ?: errno));
    close(file);
    file_size += RAW_SEGMENT;
    room = RAW_SEGMENT;
}

static void begin_file(void) {
    start_time = hls_seconds(CLOCK_MONOTONIC);
    struct raw_node first = {.version = RAW_VERSION,
                             .first_rank = hls_job->first_rank,
                             .ranks = hls_job->node_size,
                             .job_ranks = hls_job->size};
    gethostname(first.host, sizeof first.host - 1);
    node = append_entry(RAW_NODE, &first, sizeof first, NULL);
}

// Makes the empty file. Returns NULL if it exists.
static char *claim_name(const char *folder, int first_rank) {
    char *name = hls_format("%s/" RAW_NODE_FILE "%d", folder, first_rank);
    if (mknod(name, S_IFREG | 0666, 0) == 0 || errno != EEXIST)
        return name;
    dprintf(STDERR_FILENO, "hlsprof records only the first job of its command\n");
    free(name);
    return NULL;
}

bool open_log(const char *folder) {
    read_request(folder);
    path = claim_name(folder, hls_job->first_rank);
    if (path)
        begin_file();
    return path;
}

void open_early_log(const char *folder) {
    read_request(folder);
    path = hls_format("%s/" RAW_EARLY_FILE "XXXXXX", folder);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        hls_stop(EXIT_FAILURE, "cannot write in %s: %s", folder, strerror(errno));
    close(file);
    begin_file();
    node->is_process = true;
}

bool name_log(int rank, int job_ranks) {
    char *name = claim_name(dirname(strdupa(path)), rank);
    if (!name)
        return false;
    node->first_rank = rank;
    node->job_ranks = job_ranks;
    pthread_mutex_lock(&lock);
    if (rename(path, name) != 0)
        hls_stop(EXIT_FAILURE, "cannot write %s: %s", name, strerror(errno));
    free(path);
    path = name;
    pthread_mutex_unlock(&lock);
    return true;
}

double seconds_in_log(void) {
    return hls_seconds(CLOCK_MONOTONIC) - start_time;
}

void *append_entry(enum raw_type type, const void *entry, size_t size, const char *text) {
    size_t length = text ? strnlen(text, LONGEST_TEXT) : 0;
    size_t whole = roundup(sizeof(struct raw_header) + size + length + (text != NULL), 8);
    pthread_mutex_lock(&lock);
    if (room < whole)
        add_segment();
    struct raw_header *header = (struct raw_header *)next;
    next += whole;
    room -= whole;
    memcpy(mempcpy(header + 1, entry, size), text ?: "", length);
    header->size = whole - sizeof *header;
    header->type = type; // Last, so that a reader finds no half of an entry.
    pthread_mutex_unlock(&lock);
    return header + 1;
}

void append_note(const char *format, ...) {
    char text[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    append_entry(RAW_NOTE, "", 0, text);
}
