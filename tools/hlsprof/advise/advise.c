// SPDX-License-Identifier: GPL-3.0-or-later
// hlsprof advise: its command line.
#include "runtime/job/job.h"
#include "runtime/kinds/memories.h"
#include "runtime/topology/topology.h"
#include "tools/common/ranks.h"
#include "tools/hlsprof/advise/plan.h"
#include "tools/hlsprof/commands.h"

#include <err.h>
#include <getopt.h>
#include <stdlib.h>

struct request {
    const char *memory_file, *topology, *output;
    bool is_static;
    int ranks;
};

static struct request parse_request(int argc, char **argv) {
    static const struct option options[] = {
        {"memory", required_argument, NULL, 'm'}, {"topology", required_argument, NULL, 't'},
        {"output", required_argument, NULL, 'o'}, {"static", no_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},         {0},
    };
    struct request request = {0};
    for (int option; (option = getopt_long(argc, argv, ":o:n:h", options, NULL)) != -1;) {
        if (option == 'm')
            request.memory_file = optarg;
        else if (option == 't')
            request.topology = optarg;
        else if (option == 'o')
            request.output = optarg;
        else if (option == 's')
            request.is_static = true;
        else if (option == 'n')
            request.ranks = parse_rank_count(optarg);
        else if (option == 'h')
            show_help();
        else
            refuse_option(option, argv);
    }
    if (optind == argc || (!request.is_static && argc - optind > 1))
        errx(USAGE_STATUS, "advise takes one recorded run, or --static and a program");
    if (request.ranks && !request.is_static)
        errx(USAGE_STATUS, "-n is for --static; a recorded run knows its ranks");
    return request;
}

int advise_command(int argc, char **argv) {
    struct request request = parse_request(argc, argv);
    if (request.output)
        refuse_all_but_placement(request.output);

    static struct plan plan;
    hls_load_machine(request.topology);
    if (request.memory_file)
        read_memories(request.memory_file, &plan.memories);
    else
        find_memories(&plan.memories);
    if (request.is_static) {
        bool knows_cores = !request.memory_file || request.topology;
        int ranks = request.ranks ?: knows_cores ? hls_core_count() : 1;
        hls_job_start(&(struct hls_job){.size = ranks, .node_size = ranks});
        hls_map_and_bind(NULL, NULL);
        plan_from_code(&plan, argv + optind, !request.memory_file);
    } else {
        plan_from_run(&plan, argv[optind]);
    }
    print_plan(&plan);
    if (request.output)
        write_placement(&plan, request.output);
    return EXIT_SUCCESS;
}
