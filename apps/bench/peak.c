// SPDX-License-Identifier: GPL-3.0-or-later
// peak FILE COMMAND...: runs the command, and writes to FILE the most KiB that it has held at once
// and the microseconds of processor time that it has used, with all that it started.
//
// Memory is the anonymous pages and page tables of each address space, and what the node's shared
// memory has grown by. That includes the pool of hlsshare, whether or not anyone maps it.
#include <dirent.h>
#include <fcntl.h>
#include <linux/kcmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_PROCESSES = 1024,
    INTERVAL = 1000, // Microseconds.
    SAMPLES_PER_SEARCH = 8,
};

static int processes[MOST_PROCESSES], process_count;

static const char *text_of(const char *format, int process, int thread) {
    static char text[8192];
    char path[64];
    snprintf(path, sizeof path, format, process, thread);
    int file = open(path, O_RDONLY);
    ssize_t size = file < 0 ? 0 : read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    return text;
}

static long field(const char *text, const char *label) {
    const char *found = strstr(text, label);
    return found ? strtol(found + strlen(label), NULL, 10) : 0;
}

// A helper of hlsshare has its parent's memory, and its children have a momentary view of that.
static void add_children(int parent) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", parent);
    DIR *threads = opendir(path);
    for (const struct dirent *thread; threads && (thread = readdir(threads));) {
        int id = (int)strtol(thread->d_name, NULL, 10);
        char *list = (char *)text_of("/proc/%d/task/%d/children", parent, id);
        for (int child; (child = (int)strtol(list, &list, 10)) && process_count < MOST_PROCESSES;)
            if (syscall(SYS_kcmp, parent, child, KCMP_VM, 0, 0) != 0)
                processes[process_count++] = child;
    }
    if (threads)
        closedir(threads);
}

static void find_processes(void) {
    process_count = 0;
    add_children(getpid());
    for (int i = 0; i < process_count; i++)
        add_children(processes[i]);
}

static long kibibytes_now(void) {
    long sum = field(text_of("/proc/meminfo", 0, 0), "\nShmem:");
    for (int i = 0; i < process_count; i++) {
        const char *status = text_of("/proc/%d/status", processes[i], 0);
        if (!strstr(status, "hlsshare-helper"))
            sum += field(status, "RssAnon:") + field(status, "VmPTE:");
    }
    return sum;
}

int main(int argc, char **argv) {
    FILE *results = argc > 2 ? fopen(argv[1], "we") : NULL;
    if (!results) {
        fputs("usage: peak FILE COMMAND...\n", stderr);
        return 2;
    }
    // Sampling is for memory alone, and would disturb a timing.
    bool samples = !getenv("PEAK_TIME_ONLY");
    long before = kibibytes_now(), peak = before;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t command = fork();
    if (command == 0) {
        execvp(argv[2], argv + 2);
        perror(argv[2]);
        _exit(127);
    }
    int result = 1, status;
    for (pid_t ended, turn = 0; (ended = waitpid(-1, &status, samples * WNOHANG)) >= 0; turn++) {
        if (ended == command)
            result = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        if (!samples)
            continue;
        if (turn % SAMPLES_PER_SEARCH == 0)
            find_processes();
        // The files are not read at one instant, so a sample counts as far as the next confirms it.
        long now = kibibytes_now(), again = now > peak ? kibibytes_now() : now;
        now = again < now ? again : now;
        peak = now > peak ? now : peak;
        usleep(INTERVAL);
    }
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    fprintf(results, "%ld %ld\n", peak - before,
            (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 + usage.ru_utime.tv_usec +
                usage.ru_stime.tv_usec);
    return fclose(results) == 0 ? result : 1;
}
