// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/share/program/process.h"

#include "runtime/export.h"
#include "runtime/share/helper/helper.h"
#include "runtime/share/kernel.h"
#include "runtime/share/packet.h"
#include "runtime/share/program/lead.h"
#include "runtime/share/program/next.h"
#include "runtime/share/program/regions.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>

enum {
    WORTH_A_HELPER = 1 << 20,
    HELPER_STACK = 512 << 10,
    KEEPER_PATIENCE_SECONDS = 10,
};

struct process this_process;

extern const ElfW(Ehdr) __ehdr_start;
extern typeof(clone) __clone;

void give_up(enum reason reason, const char *detail) {
    this_process.detail = detail;
    this_process.has_given_up = reason;
}

bool is_forked_child(void) {
    return this_process.id && this_process.id != kernel(SYS_getpid);
}

// Returns the descriptor that comes with the welcome, or -1.
static int call_on_keeper(enum request request, const struct complaint *complaint) {
    int socket = connect_to_keeper(this_process.job);
    if (socket < 0)
        return -1;
    struct timeval limit = {.tv_sec = KEEPER_PATIENCE_SECONDS};
    kernel(SYS_setsockopt, socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    bool lacks_ranks = false;
    struct packet answer = {.head = {&lacks_ranks, sizeof lacks_ranks}};
    if (send_hello(socket, this_process.job, this_process.id, (struct packet){.type = request}))
        receive_packet(socket, &answer);
    if (lacks_ranks)
        expect_no_helper();
    if (complaint)
        send_packet(socket,
                    &(struct packet){COMPLAIN, .head = {(void *)complaint, sizeof *complaint}});
    kernel(SYS_close, socket);
    return answer.descriptor_count > 0 ? answer.descriptors[0] : -1;
}

// It sends no signal when it ends, so `wait` does not see it, and a debugger does not follow it.
static void start_helper(void) {
    int before = errno;
    char *stack = map_zeros(HELPER_STACK);
    uint64_t all = -1, mask = 0;
    kernel(SYS_rt_sigprocmask, SIG_SETMASK, &all, &mask, sizeof mask);
    const int flags = CLONE_VM | CLONE_UNTRACED | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID;
    int helper =
        stack ? __clone(run_helper, stack + HELPER_STACK, flags, NULL, &helper_id, NULL, &helper_id)
              : -1;
    // For Yama. There is room for one choice, and MPI's, which is everyone, must stand.
    if (helper > 0 && !this_process.has_chosen_tracer)
        kernel(SYS_prctl, PR_SET_PTRACER, helper);
    kernel(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
    if (helper < 0)
        call_on_keeper(JOIN_AS_PROGRAM, &(struct complaint){.reason = CANNOT_START});
    errno = before;
}

void note_region(size_t size) {
    static _Atomic size_t total;
    static _Atomic bool has_started;
    if (!has_started && atomic_fetch_add(&total, size) + size >= WORTH_A_HELPER &&
        this_process.gates && !atomic_exchange(&has_started, true) && !is_forked_child())
        start_helper();
}

// These modules stay until the end. One that dlopen brings could be unmapped unseen.
static int add_module(struct dl_phdr_info *module, size_t size, void *unused) {
    (void)size, (void)unused;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || module->dlpi_addr == (uintptr_t)&__ehdr_start)
            continue;
        uintptr_t start = module->dlpi_addr + segment->p_vaddr;
        uintptr_t zeros = round_up(start + segment->p_filesz, PAGE);
        uintptr_t end = (start + segment->p_memsz) & -PAGE;
        if (start <= (uintptr_t)__clone && (uintptr_t)__clone < end) {
            this_process.libc_start = start;
            this_process.libc_end = end;
        }
        if (segment->p_flags & PF_X && !this_process.code_end) {
            this_process.code_start = start;
            this_process.code_end = start + segment->p_filesz;
        }
        if (segment->p_flags == (PF_R | PF_W) && end >= zeros + SMALLEST_REGION)
            add_region(STATIC_DATA, zeros, end - zeros, NULL);
    }
    return 0;
}

static bool is_ours(const void *function) {
    Dl_info module;
    return dladdr(function, &module) && module.dli_fbase == &__ehdr_start;
}

static bool is_set_to(const char *variable, const char *word) {
    return strcasestr(getenv(variable) ?: "", word);
}

static void look_for_obstacles(void) {
    static const char *const sanitizers[] = {"__asan_init", "__tsan_init", "__msan_init",
                                             "__lsan_init"};
    static const char *const calls[] = {"mmap", "munmap", "mremap", "madvise"};
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (!is_ours(dlvsym(RTLD_DEFAULT, calls[i], HLS_GLIBC_BASE)))
            give_up(IS_BYPASSED, "it has its own mmap or madvise");
    for (size_t i = 0; i < sizeof sanitizers / sizeof *sanitizers; i++)
        if (dlsym(RTLD_DEFAULT, sanitizers[i]))
            give_up(HAS_SANITIZER, "");
    dlerror();
    if (is_set_to("UCX_IB_REG_METHODS", "odp") || is_set_to("UCX_REG_NONBLOCK_MEM_TYPES", "host") ||
        is_set_to("FI_VERBS_USE_ODP", "1") || is_set_to("FI_VERBS_USE_ODP", "y"))
        give_up(PAGES_ON_DEMAND, "");
}

__attribute__((constructor)) static void join_job(void) {
    int before = errno;
    find_next_calls();
    const char *job = getenv(JOB_VARIABLE) ?: "";
    if (strlen(job) != sizeof this_process.job)
        return;
    memcpy(this_process.job, job, sizeof this_process.job);
    this_process.id = (int)kernel(SYS_getpid);
    this_process.birth = read_clock(CLOCK_MONOTONIC);
    look_for_obstacles();
    begin_change();
    dl_iterate_phdr(add_module, NULL);
    int file = call_on_keeper(JOIN_AS_PROGRAM, NULL);
    long gates = kernel(SYS_mmap, NULL, MOST_PROCESS_IDS * sizeof(struct gate), READ_WRITE,
                        MAP_SHARED, file);
    kernel(SYS_close, file);
    if (gates >= 0) {
        kernel(SYS_madvise, gates, MOST_PROCESS_IDS * sizeof(struct gate), MADV_DONTDUMP);
        this_process.gates = (struct gate *)gates;
        note_region(0);
    }
    end_change();
    errno = before;
}

// So that the report is out before whoever waits for this process goes on.
__attribute__((destructor)) static void leave_job(void) {
    if (this_process.gates && !is_forked_child())
        call_on_keeper(END_PROGRAM, NULL);
}

// AddressSanitizer would refuse to run, for not being the first library.
HLS_EXPORT const char *__asan_default_options(void) {
    return "verify_asan_link_order=0";
}
