// SPDX-License-Identifier: LGPL-3.0-or-later
// Every option. docs/man/hlsrun.1 lists them in the same groups.
#include "runtime/launcher/options.h"

#include "runtime/job/settings.h"

#include <string.h>

const char usage[] =
    "Usage: hlsrun [OPTION...] PROGRAM [ARGUMENT...] [: [OPTION...] PROGRAM [ARGUMENT...]]...\n"
    "Runs the ranks of an MPI program as threads of one process per node. What cannot run as\n"
    "threads is started as processes, by the launcher of its MPI.\n"
    "\n"
    "  -n, -np N               number of ranks in the job (default: one per slot or core)\n"
    "  -N, --ranks-per-node N  number of ranks on each node\n"
    "  --auto-share[=node|socket|numa]\n"
    "                          keep pages that are equal between ranks once, with no pragmas\n"
    "  --report                at exit, list what was shared and where its pages are\n"
    "  --check                 list every mistake in the use of the pragmas, exactly but slowly\n"
    "  --no-check              do not look for such mistakes\n"
    "  --placement FILE        put the variables and blocks that it lists on kinds of memory\n"
    "  --auto-place KIND:MIN[:MAX]\n"
    "                          put blocks of these sizes on a kind, as in high_bw:1M\n"
    "  --topology FILE|STRING  use this hwloc XML file or synthetic description\n"
    "  --share-lib NAME        load this library once instead of once per rank\n"
    "  --gdb                   run the job under gdb\n"
    "  --threads, --processes  run the ranks as these, or not at all\n"
    "  --help, --version\n"
    "\n"
    "It also takes the options of Open MPI's mpirun, such as:\n"
    "  -x NAME[=VALUE], --wdir FOLDER, --timeout SECONDS, --tag-output,\n"
    "  --bind-to LEVEL, --map-by LEVEL, --report-bindings, --host LIST, --hostfile FILE,\n"
    "  --allow-run-as-root, --mca NAME VALUE, --oversubscribe\n"
    "'man hlsrun' says which of them make the ranks processes.\n";

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long lists of names take several lines.
static const struct option_rule rules[] = {
    {"report", 0, OWN, SET, HLS_SETTING_REPORT, .prefix = "yes"},
    {"check", 0, OWN, SET, HLS_SETTING_CHECK, .prefix = "2"},
    {"no-check", 0, OWN, SET, HLS_SETTING_CHECK, .prefix = "0"},
    {"auto-share", 0, OWN, .action = AUTO_SHARE},
    {"app", 1, OWN, .action = APPLICATION_FILE},
    {"processes", 0, OWN, .action = PROCESSES},
    {"q quiet", 0, OWN, .action = NOTHING}, // Open MPI 5 documents it, but refuses it.
    {"h help", 0, OWN, .action = HELP},
    {"V version", 0, OWN, .action = VERSION},

    {"placement", 1, OWN_TO_THREADS, SET, .setting = HLS_SETTING_PLACEMENT},
    {"auto-place", 1, OWN_TO_THREADS, SET, .setting = HLS_SETTING_AUTO_PLACE},
    {"topology", 1, OWN, SET, .setting = HLS_SETTING_TOPOLOGY},
    {"share-lib", 1, OWN_TO_THREADS, .action = SHARE_LIBRARY},
    {"gdb", 0, OWN_TO_THREADS, .action = GDB},
    {"threads", 0, OWN_TO_THREADS, .action = THREADS},

    {"n np c", 1, LIKE_MPIRUN, RANKS, .hydra = "-n"},
    {"N npernode ranks-per-node", 1, LIKE_MPIRUN, RANKS_PER_NODE, .hydra = "-ppn"},
    {"pernode", 0, LIKE_MPIRUN, SET, HLS_SETTING_RANKS_PER_NODE, .prefix = "1"},
    {"npersocket", 1, LIKE_MPIRUN, .action = RANKS_PER_SOCKET},
    {"H host", 1, LIKE_MPIRUN, HOSTS, .hydra = "-hosts"},
    {"hostfile machinefile", 1, LIKE_MPIRUN, HOST_FILE, .hydra = "-hosts"},
    // Open MPI 5's mpirun drops the hyphens of these two when they follow hlsrun.
    {"map-by mapby", 1, LIKE_MPIRUN, SET, HLS_SETTING_MAP_BY, .hydra = "-map-by"},
    {"bind-to bindto", 1, LIKE_MPIRUN, SET, HLS_SETTING_BIND_TO, .hydra = "-bind-to"},
    {"rank-by rankby", 1, LIKE_MPIRUN, .action = RANK_BY},
    {"ppr", 1, LIKE_MPIRUN, SET, HLS_SETTING_MAP_BY, .prefix = "ppr:"},
    {"bycore byslot", 0, LIKE_MPIRUN, SET, HLS_SETTING_MAP_BY, .prefix = "core"},
    {"bynode", 0, LIKE_MPIRUN, SET, HLS_SETTING_MAP_BY, .prefix = "node"},
    {"bind-to-core", 0, LIKE_MPIRUN, SET, HLS_SETTING_BIND_TO, .prefix = "core"},
    {"bind-to-socket", 0, LIKE_MPIRUN, SET, HLS_SETTING_BIND_TO, .prefix = "socket"},
    {"use-hwthread-cpus", 0, LIKE_MPIRUN, .action = HARDWARE_THREADS},
    {"report-bindings display-map", 0, LIKE_MPIRUN, SET, HLS_SETTING_REPORT_BINDINGS,
     .prefix = "yes"},
    {"tag-output", 0, LIKE_MPIRUN, SET, HLS_SETTING_TAG_OUTPUT, "yes", "-prepend-rank"},
    {"merge-stderr-to-stdout", 0, LIKE_MPIRUN, .action = MERGE_OUTPUT},
    {"stdin", 1, LIKE_MPIRUN, .action = INPUT},
    {"x", 1, LIKE_MPIRUN, EXPORT, .hydra = "-env"},
    {"wdir wd", 1, LIKE_MPIRUN, FOLDER, .hydra = "-wdir"},
    {"timeout", 1, LIKE_MPIRUN, TIMEOUT, .hydra = ""},
    {"allow-run-as-root", 0, LIKE_MPIRUN, AS_ROOT, .hydra = ""},
    {"oversubscribe v verbose", 0, LIKE_MPIRUN, .hydra = ""},

    {"mca gmca omca gomca", 2, FOR_STARTING, MCA, .hydra = ""},
    {"pmixmca prtemca gpmixmca gprtemca", 2, FOR_STARTING, .hydra = ""},
    {"prefix launch-agent max-vm-size pmix-prefix tmpdir", 1, FOR_STARTING, .action = NOTHING},
    {"noprefix novm use-regexp fwd-mpirun-port show-progress leave-session-attached d debug-devel "
     "debug-daemons debug-daemons-file do-not-resolve no-aggregate-help hetero-nodes",
     0, FOR_STARTING, .action = NOTHING},

    {"am amca app-pmix-prefix arch cf cartofile cpu-list cpu-set cpus-per-proc cpus-per-rank "
     "default-hostfile display file forward-signals gpu-support initial-errhandler max-restarts "
     "memory-alloc-kinds ompi-server output output-directory output-filename path personality "
     "preload-files pset report-events report-pid report-uri rf rankfile runtime-options "
     "spawn-timeout stream-buffering tune with-ft xml-file xterm "
     "add-host add-hostfile set-env unset-env",
     1, NEEDS_MPIRUN, .action = NOTHING},
    {"append-env prepend-env", 2, NEEDS_MPIRUN, .action = NOTHING},
    {"continuous disable-recovery display-allocation display-comm display-comm-finalize "
     "display-devel-allocation display-devel-map display-diffable-map do-not-launch "
     "enable-instant-on-support enable-recovery fwd-environment get-stack-traces "
     "index-argv-by-rank no-app-prefix nolocal nooversubscribe output-proctable p parsable "
     "parseable report-child-jobs-separately report-state-on-timeout s preload-binary "
     "set-cwd-to-session-dir soft timestamp-output xml",
     0, NEEDS_MPIRUN, .action = NOTHING},

    // These are for lasting daemons and parallel debuggers, or take a value in one release only.
    {"dvm hnp terminate debug debugger tv stop-on-exec stop-in-init stop-in-app display-topo "
     "keepalive no-ready-msg set-sid singleton system-server",
     0, REFUSED, .action = NOTHING},
};
// NOLINTEND(bugprone-suspicious-missing-comma)

static bool is_among(const char *name, const char *names) {
    for (size_t length; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        if (strlen(name) == length && strncmp(name, names, length) == 0)
            return true;
    }
    return false;
}

const struct option_rule *find_rule(const char *name) {
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (is_among(name, rules[i].names))
            return &rules[i];
    return NULL;
}
