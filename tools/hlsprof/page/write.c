// SPDX-License-Identifier: GPL-3.0-or-later
// The page is one file: its style, its script, and the run as JSON, which the script turns into
// elements. Nothing of the run is ever parsed as markup.
#include "tools/hlsprof/report.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

EMBED(style, "tools/hlsprof/page/style.css");
EMBED(widgets, "tools/hlsprof/page/widgets.js");
EMBED(sections, "tools/hlsprof/page/sections.js");

#define DOCTYPE "<!DOCTYPE html>\n"

static const char head[] =
    DOCTYPE "<html lang=en>\n<meta charset=utf-8>\n"
            "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
            "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; "
            "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<link rel=icon href=data:,>\n<title>hlsprof</title>\n";

// A slip such as `--html run.db` must not cost the run.
static void refuse_other_files(const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && status.st_size > 0 ? fopen(path, "re") : NULL;
    if (!file)
        return;
    char start[sizeof DOCTYPE] = "";
    if (!fgets(start, sizeof start, file) || strcmp(start, DOCTYPE) != 0)
        errx(EXIT_FAILURE, "%s is not a web page; remove it, or name another file", path);
    fclose(file);
}

void write_page(const char *path, const char *json) {
    refuse_other_files(path);
    FILE *file = fopen(path, "we");
    if (!file)
        err(EXIT_FAILURE, "cannot write %s", path);
    fprintf(file,
            "%s<style>\n%s</style>\n<main></main>\n<noscript>This report needs JavaScript. "
            "'hlsprof report' prints it as text.</noscript>\n<script id=run type=application/json>",
            head, style);
    for (; *json; json++) {
        if (*json == '<')
            fputs("\\u003c", file); // It could end the script.
        else
            putc_unlocked(*json, file);
    }
    fprintf(file, "</script>\n<script>\n%s%s</script>\n", widgets, sections);
    if (fflush(file) != 0 || ferror(file) || fclose(file) != 0)
        err(EXIT_FAILURE, "cannot write %s", path);
}
