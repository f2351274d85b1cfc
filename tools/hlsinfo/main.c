// SPDX-License-Identifier: GPL-3.0-or-later
#include "runtime/job/job.h"
#include "runtime/kinds/calibration.h"
#include "runtime/kinds/memories.h"
#include "runtime/launcher/launcher.h"
#include "runtime/topology/machine.h"
#include "runtime/topology/topology.h"
#include "tools/common/ranks.h"
#include "tools/hlsinfo/hlsinfo.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "Usage: hlsinfo [OPTION...]\n"
    "Shows the machine as hlsrun sees it: its scopes and its kinds of memory.\n"
    "\n"
    "  -n, -np N               also show where N ranks would go\n"
    "  --bind-to LEVEL, --map-by LEVEL\n"
    "                          as for hlsrun\n"
    "  --topology FILE|STRING  show this hwloc XML file or synthetic description\n"
    "  --measure               time each memory node, and keep the results for hlsrun\n"
    "  --json                  print JSON instead of tables\n"
    "  --help, --version\n"
    "\n"
    "HLS_NODE_KINDS=2-3=high_bw,4=large_cap overrides the kinds of nodes, here and in hlsrun.\n";

static const struct option options[] = {
    {"n", required_argument, NULL, 'n'},        {"np", required_argument, NULL, 'n'},
    {"bind-to", required_argument, NULL, 'b'},  {"map-by", required_argument, NULL, 'p'},
    {"topology", required_argument, NULL, 't'}, {"measure", no_argument, NULL, 'm'},
    {"json", no_argument, NULL, 'j'},           {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},        {0},
};

struct request {
    int ranks;
    const char *bind_to, *map_by, *topology;
    bool measure, json;
};

static struct request parse_request(int argc, char **argv) {
    struct request request = {0};
    for (int option; (option = getopt_long_only(argc, argv, ":n:hV", options, NULL)) != -1;) {
        switch (option) {
        case 'n':
            request.ranks = parse_rank_count(optarg);
            break;
        case 'b':
            request.bind_to = optarg;
            break;
        case 'p':
            request.map_by = optarg;
            break;
        case 't':
            request.topology = optarg;
            break;
        case 'm':
            request.measure = true;
            break;
        case 'j':
            request.json = true;
            break;
        case 'h':
        case 'V':
            fputs(option == 'h' ? help : "hlsinfo (HLS) " HLS_VERSION "\n", stdout);
            exit(EXIT_SUCCESS);
        default:
            errx(USAGE_STATUS, "option '%s' %s; see hlsinfo --help", argv[optind - 1],
                 option == ':' ? "needs a value" : "is unknown");
        }
    }
    if (optind < argc)
        errx(USAGE_STATUS, "'%s' is not an option; see hlsinfo --help", argv[optind]);
    return request;
}

int main(int argc, char **argv) {
    struct request request = parse_request(argc, argv);
    hls_load_machine(request.topology);
    int ranks = request.ranks ?: hls_core_count();
    hls_job_start(&(struct hls_job){.size = ranks, .node_size = ranks});
    hls_map_and_bind(request.bind_to, request.map_by);
    bool stored = !request.measure || calibrate();
    if (!request.measure)
        hls_read_calibration();

    json_t *machine = describe_machine(request.ranks || request.bind_to || request.map_by);
    if (request.json) {
        json_dumpf(machine, stdout, JSON_INDENT(2));
        putchar('\n');
    } else {
        print_tables(machine);
    }
    json_decref(machine);
    if (fflush(stdout) != 0 || ferror(stdout))
        err(EXIT_FAILURE, "cannot write the output");
    return stored ? EXIT_SUCCESS : EXIT_FAILURE;
}
