// SPDX-License-Identifier: LGPL-3.0-or-later
// A Slurm allocation is a list of hosts, with a slot for each task. mpirun reads the same
// variables, and reaches the other nodes through srun.
#include "runtime/job/job.h"
#include "runtime/job/memory.h"
#include "runtime/job/settings.h"
#include "runtime/launcher/launcher.h"

#include <ctype.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NODES "SLURM_NODELIST"
#define TASKS "SLURM_TASKS_PER_NODE"

// Reads one such as 0x0F, and returns what follows it and its comma.
static const char *add_mask(cpu_set_t *processors, const char *text) {
    size_t length = strcspn(text, ",");
    for (size_t index = 0; index < length && isxdigit(text[length - 1 - index]); index++) {
        long digit = strtol((char[]){text[length - 1 - index], '\0'}, NULL, 16);
        for (int bit = 0; bit < 4; bit++)
            if (digit >> bit & 1)
                CPU_SET(4 * index + bit, processors);
    }
    return text + length + (text[length] == ',');
}

// The shell is bound as the first task of its node, and the job stands for all of them. A binding
// that the user has changed since is kept.
static void take_cores_of_all_tasks(void) {
    cpu_set_t own, processors;
    CPU_ZERO(&processors);
    const char *masks = add_mask(&processors, getenv("SLURM_CPU_BIND_LIST") ?: "");
    if (sched_getaffinity(0, sizeof own, &own) != 0 || !CPU_EQUAL(&own, &processors))
        return;
    while (*masks)
        masks = add_mask(&processors, masks);
    sched_setaffinity(0, sizeof processors, &processors);
}

static void take_over_step(void) {
    take_cores_of_all_tasks();
    // The step holds the cores, so another would wait for the shell to end.
    set_variable("SLURM_OVERLAP", "1");
    // The tasks are listed for the step's nodes, which may be fewer than the job's.
    if (hls_number_in("SLURM_NNODES") < hls_number_in("SLURM_JOB_NUM_NODES"))
        set_variable(NODES, getenv("SLURM_STEP_NODELIST") ?: getenv(NODES));
}

// A job on one node also runs where Slurm's commands are missing, as in a container.
static struct hosts read_nodes(void) {
    const char *list = getenv(NODES) ?: "";
    struct hosts nodes = {0};
    if (!strpbrk(list, "[,")) {
        append_host(&nodes, list);
        return nodes;
    }
    // NOLINTNEXTLINE(cert-env33-c): the command is fixed.
    FILE *names = popen("scontrol show hostnames \"$" NODES "\"", "r");
    for (char *name; names && fscanf(names, "%ms", &name) == 1; free(name))
        append_host(&nodes, name);
    if (!names || pclose(names) != 0 || nodes.count == 0)
        hls_stop(EXIT_FAILURE,
                 "scontrol cannot list the allocated nodes %s; put Slurm's commands on PATH, or "
                 "stay on this node with --host localhost",
                 list);
    return nodes;
}

// "3(x2),1" stands for 3, 3 and 1.
static void read_slots(struct hosts *nodes) {
    int done = 0;
    char *rest = strdupa(getenv(TASKS) ?: "");
    for (char *entry; (entry = strsep(&rest, ","));) {
        int slots = parse_number(strsep(&entry, "("), "a count in " TASKS, MOST_RANKS);
        long repeats = entry && *entry == 'x' ? strtol(entry + 1, NULL, 10) : 1;
        for (; repeats > 0 && done < nodes->count; repeats--, done++) {
            nodes->list[done].slots = slots;
            nodes->list[done].is_counted = true;
        }
    }
    if (done < nodes->count)
        hls_stop(EXIT_FAILURE, TASKS "=%s leaves out some of the nodes %s; correct one of the two",
                 getenv(TASKS), getenv(NODES));
}

static struct host *find_node(const struct hosts *nodes, const struct host *host) {
    for (struct host *node = nodes->list; node < nodes->list + nodes->count; node++)
        if (host->is_here ? node->is_here : is_same_host(host->name, node->name))
            return node;
    hls_stop(USAGE_STATUS, "host '%s' is not in the Slurm allocation; choose among %s", host->name,
             getenv(NODES));
}

// mpirun keeps to the order of the allocation.
static void keep_named(struct hosts *nodes, const struct hosts *named) {
    bool *is_named = hls_allocate(nodes->count, sizeof *is_named);
    for (const struct host *host = named->list; host < named->list + named->count; host++) {
        struct host *node = find_node(nodes, host);
        is_named[node - nodes->list] = true;
        if (host->is_counted)
            node->slots = host->slots;
    }
    int kept = 0;
    for (int i = 0; i < nodes->count; i++)
        if (is_named[i])
            nodes->list[kept++] = nodes->list[i];
    nodes->count = kept;
    free(is_named);
}

static bool has_allocation_to_use(void) {
    // A program that was started directly, by gdb or by a rank stays on this node.
    return getenv("SLURM_JOB_ID") && getenv(NODES) && getenv(TASKS) &&
           hls_started_processes() == 0 && !getenv(HLS_SETTING_STARTED_AS) &&
           !getenv(HLS_SETTING_GDB) && !hls_is_started_by_rank();
}

bool is_in_srun_without_pmi(void) {
    return hls_started_processes() > 1 && !getenv("PMIX_RANK") && !getenv("PMI_RANK");
}

// Open MPI 4 would end the job with the advice to rebuild it.
static void run_alone_or_refuse(const struct hosts *hosts) {
    if (hosts->count != 1 || !hosts->list[0].is_here)
        hls_stop(EXIT_FAILURE,
                 "srun started %d processes that cannot find each other; give srun --mpi=pmix, run "
                 "hlsrun without srun, or make each a job of its own with --host localhost",
                 hls_started_processes());
    set_variable(HLS_SETTING_ALONE, "yes");
}

void use_allocation(struct hosts *hosts) {
    if (is_in_srun_without_pmi()) {
        run_alone_or_refuse(hosts);
        return;
    }
    if (!has_allocation_to_use())
        return;
    if (hls_is_in_srun_shell())
        take_over_step();
    if (hosts->count == 1 && hosts->list[0].is_here && hosts->list[0].is_counted)
        return;
    struct hosts nodes = read_nodes();
    read_slots(&nodes);
    if (hosts->count > 0)
        keep_named(&nodes, hosts);
    free(hosts->list);
    *hosts = nodes;
}

// mpirun asks for one task on each node, which these would confine to the cores of one rank. The
// ranks still see them.
void prepare_for_srun(struct command *command) {
    static const char *const limits[] = {"SLURM_CPUS_PER_TASK", "SRUN_CPUS_PER_TASK",
                                         "SLURM_TRES_PER_TASK", NULL};
    for (const char *const *name = limits; *name; name++) {
        if (getenv(*name))
            ADD_WORDS(&command->for_mpirun, "-x", hls_format("%s=%s", *name, getenv(*name)));
        unsetenv(*name);
    }
}
