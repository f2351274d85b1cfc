// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/record/options.h"

#include "runtime/placement/file.h"
#include "tools/events/events.h"
#include "tools/hlsprof/commands.h"

#include <err.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_CACHE (1UL << 10)
#define LARGEST_CACHE (16UL << 30)
#define LONGEST_PERIOD 1000000000
#define EVENT_SEPARATORS ", \t\r\n"

uint64_t parse_cache_size(const char *text) {
    size_t size;
    if (!hls_parse_size(text, &size) || size < LEAST_CACHE || size > LARGEST_CACHE)
        errx(USAGE_STATUS, "--cache-size is '%s'; give a size from 1K to 16G, such as 32M", text);
    return size;
}

static uint64_t parse_period(const char *text) {
    char *end;
    long period = strtol(text, &end, 10);
    if (*end || period < 1 || period > LONGEST_PERIOD)
        errx(USAGE_STATUS, "--sample-period is '%s'; give a number from 1 to %d", text,
             LONGEST_PERIOD);
    return period;
}

static void parse_idle_latency(const char *text, double latency[2]) {
    char *end;
    latency[0] = strtod(text, &end);
    bool has_remote = *end == ',';
    latency[1] = has_remote ? strtod(end + 1, &end) : 0;
    if (*end || !(latency[0] > 0) || (has_remote && !(latency[1] > 0)) ||
        isinf(latency[0] + latency[1]))
        errx(USAGE_STATUS, "--idle-latency is '%s'; give LOCAL[,REMOTE] in cycles, such as 220,350",
             text);
}

static void append(char *list, size_t room, const char *name) {
    size_t length = strlen(list);
    if ((size_t)snprintf(list + length, room - length, "%s%s", length ? "," : "", name) >=
        room - length)
        errx(USAGE_STATUS, "the names of events may take %zu characters at most", room - 1);
}

static bool is_listed(const char *list, const char *name) {
    size_t length = strlen(name);
    for (const char *found = list; (found = strstr(found, name)); found++)
        if ((found == list || found[-1] == ',') && (!found[length] || found[length] == ','))
            return true;
    return false;
}

static void add_counter(struct raw_request *request, const char *name) {
    if (*name && !is_listed(request->counters, name))
        append(request->counters, sizeof request->counters, name);
}

static void add_default_counters(struct raw_request *request) {
    char names[] = DEFAULT_EVENTS;
    for (char *rest = names; rest;)
        add_counter(request, strsep(&rest, ","));
}

// Where they were left out, getopt takes the next word.
void require_events(const char *names) {
    if (!names[strspn(names, EVENT_SEPARATORS)] || *names == '-' ||
        strcmp(basename(names), "hlsrun") == 0)
        errx(USAGE_STATUS, "--counters names no event; try 'default', or see 'hlsprof counters'");
}

static void add_counters(struct raw_request *request, char *names) {
    require_events(names);
    for (const char *name; (name = strsep(&names, EVENT_SEPARATORS));) {
        if (strcasecmp(name, "default") == 0)
            add_default_counters(request);
        else
            add_counter(request, name);
    }
}

static void take_option(struct options *options, int option, char **argv) {
    struct raw_request *request = &options->request;
    switch (option) {
    case 's':
        request->share = true;
        break;
    case 'w':
        request->writes = request->share = true;
        break;
    case 'c':
        request->cache = true;
        break;
    case 'z':
        request->cache_size = parse_cache_size(optarg);
        break;
    case 'a':
        request->all_sets = true;
        break;
    case 'C':
        add_counters(request, optarg);
        break;
    case 'l':
        request->latency = true;
        break;
    case 'e':
        *request->sample_event = '\0';
        append(request->sample_event, sizeof request->sample_event, optarg);
        break;
    case 'p':
        request->sample_period = parse_period(optarg);
        break;
    case 'i':
        options->perf_file = optarg;
        break;
    case 'I':
        parse_idle_latency(optarg, options->idle_latency);
        break;
    case 'o':
        options->output = optarg;
        break;
    case 'h':
        show_help();
    default:
        refuse_option(option, argv);
    }
}

struct options parse_options(int argc, char **argv) {
    static const struct option known[] = {
        {"share", no_argument, NULL, 's'},
        {"writes", no_argument, NULL, 'w'},
        {"cache", no_argument, NULL, 'c'},
        {"cache-size", required_argument, NULL, 'z'},
        {"all-sets", no_argument, NULL, 'a'},
        {"counters", required_argument, NULL, 'C'},
        {"latency", no_argument, NULL, 'l'},
        {"sample-event", required_argument, NULL, 'e'},
        {"sample-period", required_argument, NULL, 'p'},
        {"import", required_argument, NULL, 'i'},
        {"idle-latency", required_argument, NULL, 'I'},
        {"output", required_argument, NULL, 'o'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct options options = {.request.version = RAW_VERSION, .output = "run.db"};
    struct raw_request *request = &options.request;
    for (int option; (option = getopt_long(argc, argv, "+:ho:", known, NULL)) != -1;)
        take_option(&options, option, argv);
    request->cache |= request->cache_size || request->all_sets;
    request->latency |= *request->sample_event || request->sample_period;
    options.command = argv + optind;
    if (options.perf_file &&
        (*options.command || request->share || request->cache || *request->counters ||
         *request->sample_event || request->sample_period))
        errx(USAGE_STATUS, "--import takes no command, and adds no other measurement");
    if (!options.perf_file && options.idle_latency[0] > 0)
        errx(USAGE_STATUS, "--idle-latency goes with --import; --latency measures it itself");
    if ((!*options.command && !options.perf_file) || strcmp(options.output ?: "", "") == 0)
        errx(USAGE_STATUS, "record needs a file and a command, as in 'hlsprof record -o run.db -- "
                           "hlsrun -n 8 ./app'");
    request->share |= !request->cache && !request->latency && !*request->counters;
    return options;
}
