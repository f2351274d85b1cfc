// SPDX-License-Identifier: GPL-3.0-or-later
#include "linker/file.h"
#include "linker/twins.h"
#include "linker/x86-64.h"

#include <gelf.h>
#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_USAGE = 2
};

static const char usage[] =
    "Usage: hls-relax [--quiet] FILE\n"
    "Turns each access to an HLS variable in a linked program or shared library from a call\n"
    "into a load, in place, and prints how many sites it rewrote.\n"
    "\n"
    "  -q, --quiet   print errors only\n"
    "  --help, --version\n";

static size_t relax_segments(struct linked_file *file) {
    size_t sites = 0;
    GElf_Phdr segment;
    for (int index = 0; gelf_getphdr(file->elf, index, &segment); index++)
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
            sites += relax_sites(file->bytes + segment.p_offset, segment.p_filesz);
    return sites;
}

static void relax(const char *path, bool quiet) {
    struct linked_file file = file_read(path);
    refuse_twins(&file);
    size_t sites = relax_segments(&file);
    if (sites > 0)
        file_replace(&file);
    if (!quiet)
        printf("%s: relaxed %zu site%s\n", path, sites, sites == 1 ? "" : "s");
    file_release(&file);
}

int main(int argc, char **argv) {
    static const struct option options[] = {{"quiet", no_argument, NULL, 'q'},
                                            {"help", no_argument, NULL, 'h'},
                                            {"version", no_argument, NULL, 'v'},
                                            {0}};
    bool quiet = false;
    opterr = 0;
    for (int option; (option = getopt_long(argc, argv, "qh", options, NULL)) != -1;) {
        switch (option) {
        case 'q':
            quiet = true;
            break;
        case 'h':
            fputs(usage, stdout);
            return EXIT_SUCCESS;
        case 'v':
            puts("hls-relax (HLS) " HLS_VERSION);
            return EXIT_SUCCESS;
        default:
            fputs("hls-relax: unknown option; the options are --quiet, --help and --version\n",
                  stderr);
            return EXIT_USAGE;
        }
    }
    if (argc - optind != 1) {
        fputs("hls-relax: name one linked program or shared library; see --help\n", stderr);
        return EXIT_USAGE;
    }
    relax(argv[optind], quiet);
    return EXIT_SUCCESS;
}
