// SPDX-License-Identifier: LGPL-3.0-or-later
// The rank's stdin, stdout and stderr, and the opening and closing of its other streams.
#include "runtime/libc/state.h"

#include <stdio_ext.h>
#include <stdlib.h>
#include <unistd.h>

HLS_EXPORT FILE *OWN(stdin), *OWN(stdout), *OWN(stderr);

static FILE *standard[STDERR_FILENO + 1];

static ssize_t read_standard(void *cookie, char *buffer, size_t size) {
    int descriptor = (int)(intptr_t)cookie;
    if (__flbf(stdout))
        fflush(stdout);
    if (!rank.is_forked && isatty(descriptor))
        hls_output_flush(rank.index); // A prompt is no whole line.
    return read(descriptor, buffer, size);
}

static ssize_t write_standard(void *descriptor, const char *buffer, size_t size) {
    size_t done = 0;
    for (ssize_t written = 1; done < size && written > 0; done += written > 0 ? written : 0)
        written = OWN(write)((int)(intptr_t)descriptor, buffer + done, size - done);
    return (ssize_t)done;
}

static int seek_standard(void *descriptor, off64_t *offset, int origin) {
    *offset = OWN(lseek)((int)(intptr_t)descriptor, *offset, origin);
    return *offset < 0 ? -1 : 0;
}

static int close_standard(void *descriptor) {
    return OWN(close)((int)(intptr_t)descriptor);
}

static FILE *opened(FILE *stream) {
    if (stream)
        hls_stream_opened(rank.index, stream);
    return stream;
}

static FILE *open_standard_stream(int descriptor, const char *mode) {
    cookie_io_functions_t functions = {read_standard, write_standard, seek_standard,
                                       close_standard};
    FILE *stream = fopencookie((void *)(intptr_t)descriptor, mode, functions);
    if (!stream)
        hls_stop(EXIT_FAILURE, "out of memory for the streams of rank %d", hls_rank_of(rank.index));
    stream->_fileno = descriptor; // For fileno; glibc itself goes through the functions.
    return opened(stream);
}

// If 0 were closed first, a connection to another node could take that number for a moment.
static void give_up_input(void) {
    int nothing = open("/dev/null", O_RDONLY);
    if (nothing == STDIN_FILENO)
        return;
    if (dup2(nothing, STDIN_FILENO) < 0)
        close(STDIN_FILENO);
    close(nothing);
}

// mpirun gives its ranks a terminal, so their output survives a crash line by line.
void start_streams(void) {
    if (hls_rank_of(rank.index) != 0)
        give_up_input();
    stdin = standard[STDIN_FILENO] = open_standard_stream(STDIN_FILENO, "r");
    stdout = standard[STDOUT_FILENO] = open_standard_stream(STDOUT_FILENO, "w");
    stderr = standard[STDERR_FILENO] = open_standard_stream(STDERR_FILENO, "w");
    setvbuf(stdout, NULL, _IOLBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);
}

// Returns -1 for any other stream.
static int standard_descriptor_of(const FILE *stream) {
    int descriptor = STDERR_FILENO;
    while (descriptor >= 0 && standard[descriptor] != stream)
        descriptor--;
    return descriptor;
}

HLS_EXPORT int OWN(fflush)(FILE *stream) {
    return stream ? fflush(stream) : hls_flush_streams(rank.index);
}
ALIAS(fflush_unlocked, fflush);

HLS_EXPORT int OWN(fcloseall)(void) {
    return hls_flush_streams(rank.index);
}
ALIAS(_flushlbf, fcloseall);

HLS_EXPORT FILE *OWN(fopen)(const char *path, const char *mode) {
    char room[PATH_MAX];
    path = own_path(path, room);
    int named = jobs_stream_named(path);
    return named >= 0 ? OWN(fdopen)(OWN(dup)(named), mode) : opened(fopen(path, mode));
}
ALIAS(fopen64, fopen);

FILE *OWN(fdopen)(int descriptor, const char *mode) {
    return merged_output(descriptor) ? open_standard_stream(descriptor, mode)
                                     : opened(fdopen(descriptor, mode));
}

HLS_EXPORT FILE *OWN(fopencookie)(void *cookie, const char *mode, cookie_io_functions_t functions) {
    return opened(fopencookie(cookie, mode, functions));
}

HLS_EXPORT FILE *OWN(tmpfile)(void) {
    return opened(tmpfile());
}
ALIAS(tmpfile64, tmpfile);

// Programs go on using a standard stream that they have closed, so it is never freed.
int OWN(fclose)(FILE *stream) {
    int descriptor = standard_descriptor_of(stream);
    if (descriptor >= 0) {
        int flushed = fflush(stream);
        return close(descriptor) == 0 ? flushed : EOF;
    }
    hls_stream_closing(rank.index, stream);
    return fclose(stream);
}

static FILE *reopen_plain(const char *path, const char *mode, FILE *stream) {
    char same[sizeof "/proc/thread-self/fd/" + 3 * sizeof(int)];
    snprintf(same, sizeof same, "/proc/thread-self/fd/%d", stream->_fileno);
    hls_stream_closing(rank.index, stream);
    return opened(freopen(path ?: same, mode, stream));
}

HLS_EXPORT FILE *OWN(freopen)(const char *path, const char *mode, FILE *stream) {
    char room[PATH_MAX];
    path = own_path(path, room);
    int descriptor = standard_descriptor_of(stream);
    int named = jobs_stream_named(path);
    if (descriptor < 0 && named < 0)
        return reopen_plain(path, mode, stream);
    fflush(stream);
    if (named >= 0)
        return dup2(named, fileno(stream)) < 0 ? NULL : stream;
    if (!path)
        return stream;
    FILE *file = fopen(path, mode);
    if (!file)
        return NULL;
    // If the descriptor was closed, the file may have got its number.
    int copy = dup(fileno(file));
    fclose(file);
    int result = dup2(copy, descriptor);
    if (copy != descriptor)
        close(copy);
    __fpurge(stream);
    clearerr(stream);
    if (descriptor == STDOUT_FILENO)
        setvbuf(stream, NULL, _IOFBF, 0);
    return result < 0 ? NULL : stream;
}
ALIAS(freopen64, freopen);
