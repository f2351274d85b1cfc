// SPDX-License-Identifier: GPL-3.0-or-later
// A library to preload, which stands in for the kernel's drivers of PEBS and IBS. It shows the
// folder `devices` as their sysfs, follows their rules for perf_event_open, and samples the chain
// of loads.
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(function) ((typeof(&(function)))dlsym(RTLD_NEXT, #function))
#define SYSFS "/sys/bus/event_source/"

enum {
    RING_BYTES = 1 << 20,
    IDLE_CYCLES = 234,
    SAMPLES = 30,
    IBS_TYPE = 11
};

// The last that was opened, unless the hardware keeps its samples.
static struct perf_event_mmap_page *ring;

static int has(const char *trait) {
    return strstr(getenv("TRAITS") ?: "", trait) != NULL;
}

FILE *fopen(const char *path, const char *mode) {
    return REAL(fopen)(path + (strncmp(path, SYSFS, strlen(SYSFS)) ? 0 : strlen(SYSFS)), mode);
}

static int refusal(const struct perf_event_attr *event, int process, int leader) {
    if (!event->exclude_kernel && has("paranoid=2"))
        return EACCES;
    if (process == -1 && has("paranoid"))
        return EACCES;
    if (event->type != IBS_TYPE)
        return has("golden-cove") && event->config == 0x1cd && leader < 0 ? ENODATA : 0;
    if (event->sample_period % 16 || (event->exclude_kernel && !(event->config2 & 1)))
        return EINVAL;
    return process != -1 && has("per-processor") ? EINVAL : 0;
}

static int open_event(const struct perf_event_attr *event, int process, int leader) {
    errno = refusal(event, process, leader);
    if (errno)
        return -1;
    FILE *log = fopen("opened", "a");
    fprintf(log, "type %u config %llx %llx %llx precise %d process %d\n", event->type,
            event->config, event->config1, event->config2, (int)event->precise_ip, process);
    fclose(log);
    int file = memfd_create("ring", MFD_CLOEXEC);
    if (ftruncate(file, RING_BYTES) != 0)
        abort();
    int is_large_pebs =
        event->precise_ip && !event->freq && !(event->wakeup_events && !event->watermark);
    ring = is_large_pebs ? NULL : mmap(NULL, RING_BYTES, PROT_WRITE, MAP_SHARED, file, 0);
    return file;
}

long syscall(long number, ...) {
    long word[6];
    va_list words;
    va_start(words, number);
    for (int i = 0; i < 6; i++)
        word[i] = va_arg(words, long);
    va_end(words);
    if (number == SYS_perf_event_open)
        return open_event((void *)word[0], (int)word[1], (int)word[3]);
    return REAL(syscall)(number, word[0], word[1], word[2], word[3], word[4], word[5]);
}

static void sample(uint32_t process, void *address, uint64_t latency) {
    struct {
        struct perf_event_header header;
        uint64_t code;
        uint32_t process, thread;
        void *address;
        uint64_t processor, latency, source;
    } record = {{PERF_RECORD_SAMPLE, 0, sizeof record}, 0, process, process, address, 0, latency};
    if (!has("no-source"))
        record.source = PERF_MEM_S(OP, LOAD) | PERF_MEM_S(LVLNUM, RAM) | PERF_MEM_S(TLB, HIT);
    memcpy((char *)ring + getpagesize() + ring->data_head, &record, sizeof record);
    ring->data_head += sizeof record;
}

// This tells where the chain is. Another process may have something else at that address.
int madvise(void *start, size_t size, int advice) {
    for (int i = 0; ring && advice == MADV_HUGEPAGE && i < SAMPLES; i++) {
        sample(getpid(), start, IDLE_CYCLES);
        if (has("per-processor"))
            sample(1, start, 1);
    }
    return REAL(madvise)(start, size, advice);
}
