// SPDX-License-Identifier: GPL-3.0-or-later
// FUZZER SECONDS SEED FILE...: gives damaged copies of the ELF files to each reader, in a child.
// The seed fixes the sequence. The copy that showed a fault stays in ./damaged.
#include "tests/fuzz/readers.h"

#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <unistd.h>

#define DAMAGED "./damaged"

enum {
    LARGEST_FILE = 1 << 20,
    HANG_SECONDS = 20,
    MOST_CHANGES = 8,
};

static unsigned char intact[LARGEST_FILE], bytes[LARGEST_FILE];

// A report must not look like a refusal, which has status 1.
__attribute__((visibility("default"))) const char *__asan_default_options(void) {
    return "abort_on_error=1:detect_leaks=0";
}

__attribute__((visibility("default"))) const char *__ubsan_default_options(void) {
    return "abort_on_error=1:print_stacktrace=1";
}

static uint64_t any_word(void) {
    uint64_t high = (uint32_t)mrand48();
    return high << 32 | (uint32_t)mrand48();
}

static size_t below(size_t limit) {
    return limit ? any_word() % limit : 0;
}

// Most bytes of a file are padding, so this aims at the headers and at what they describe.
static size_t pick_offset(size_t size) {
    Elf64_Ehdr header;
    Elf64_Shdr section;
    memcpy(&header, intact, sizeof header);
    size_t entry = header.e_shoff + below(header.e_shnum) * sizeof section;
    memcpy(&section, intact + entry, sizeof section);
    switch (below(8)) {
    case 0:
        return below(size);
    case 1:
        return below(sizeof header);
    case 2:
        return header.e_phoff + below(header.e_phnum * sizeof(Elf64_Phdr));
    case 3:
    case 4:
        return section.sh_offset + below(section.sh_size);
    default:
        return entry + below(sizeof section);
    }
}

static void change_field(size_t size) {
    size_t width = (size_t)1 << below(4), offset = pick_offset(size) & -width;
    if (offset + width > size)
        return;
    uint64_t old = 0, bit = (uint64_t)1 << below(8 * width);
    memcpy(&old, bytes + offset, width);
    const uint64_t values[] = {0,         UINT64_MAX, below(40),        -below(4096), any_word(),
                               old ^ bit, bit - 1,    size - below(65), below(size),  old + 1};
    memcpy(bytes + offset, &values[below(sizeof values / sizeof *values)], width);
}

static void write_damaged_copy(const char *path) {
    int source = open(path, O_RDONLY);
    ssize_t size = read(source, intact, sizeof intact);
    if (size < (ssize_t)sizeof(Elf64_Ehdr) || size == sizeof intact)
        errx(EXIT_FAILURE, "%s must be an ELF file of less than %d bytes", path, LARGEST_FILE);
    close(source);
    memcpy(bytes, intact, size);
    for (size_t changes = 1 + below(MOST_CHANGES); changes > 0; changes--)
        change_field(size);
    if (below(16) == 0)
        size = (ssize_t)below(below(2) ? (size_t)size : 2 * sizeof(Elf64_Ehdr));
    unlink(DAMAGED);
    int copy = creat(DAMAGED, 0600);
    if (write(copy, bytes, size) != size || close(copy) != 0)
        err(EXIT_FAILURE, "cannot write " DAMAGED);
}

// Returns whether the reader refused the file.
static bool try_reader(int reader, long number) {
    int messages = open("messages", O_RDWR | O_CREAT | O_TRUNC, 0600), status;
    pid_t child = messages < 0 ? -1 : fork();
    if (child == 0) {
        dup2(messages, STDERR_FILENO);
        alarm(HANG_SECONDS);
        readers[reader](DAMAGED);
        _exit(EXIT_SUCCESS);
    }
    if (child < 0 || waitpid(child, &status, 0) != child)
        err(EXIT_FAILURE, "cannot run a reader");
    char said[2048] = "";
    (void)!pread(messages, said, sizeof said - 1, 0);
    close(messages);
    if (WIFSIGNALED(status) || (status != 0 && !strstr(said, strchr(DAMAGED, '/'))))
        errx(EXIT_FAILURE, "file %ld ended reader %d with wait status %#x:\n%s", number, reader,
             status, said);
    return status != 0;
}

// Processor time, so that a busy machine does as much as an idle one.
static long seconds_used(void) {
    struct tms used;
    times(&used);
    clock_t ticks = used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime;
    return ticks / sysconf(_SC_CLK_TCK);
}

int main(int argc, char **argv) {
    if (argc < 4)
        errx(EXIT_FAILURE, "give the seconds, a seed and at least one ELF file");
    long seconds = strtol(argv[1], NULL, 10);
    srand48(strtol(argv[2], NULL, 10));
    long files = 0, reads = 0, refusals = 0;
    for (; seconds_used() < seconds; files++) {
        write_damaged_copy(argv[3 + below(argc - 3)]);
        for (int reader = 0; readers[reader]; reader++, reads++)
            refusals += try_reader(reader, files);
    }
    if (refusals == 0 || refusals == reads)
        errx(EXIT_FAILURE, "%ld of %ld reads were refused, which tests too little", refusals,
             reads);
    printf("%s, seed %s: %ld files, %ld reads, %ld refusals, no fault\n", basename(argv[0]),
           argv[2], files, reads, refusals);
    return EXIT_SUCCESS;
}
