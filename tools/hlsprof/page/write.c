// SPDX-License-Identifier: GPL-3.0-or-later
// The page is one file: its style, its script, and the run as JSON, which the script turns into
// elements. Nothing of the run is ever parsed as markup.
#include "tools/hlsprof/output.h"
#include "tools/hlsprof/report.h"

#include <stdio.h>
#include <string.h>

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

static bool is_page(FILE *file) {
    char start[sizeof DOCTYPE];
    return fgets(start, sizeof start, file) && strcmp(start, DOCTYPE) == 0;
}

static void write_parts(FILE *file, const void *data) {
    fprintf(file,
            "%s<style>\n%s</style>\n<main></main>\n<noscript>This report needs JavaScript. "
            "'hlsprof report' prints it as text.</noscript>\n<script id=run type=application/json>",
            head, style);
    for (const char *json = data; *json; json++) {
        if (*json == '<')
            fputs("\\u003c", file); // It could end the script.
        else
            putc_unlocked(*json, file);
    }
    fprintf(file, "</script>\n<script>\n%s%s</script>\n", widgets, sections);
}

void write_page(const char *path, const char *json) {
    refuse_to_replace(path, is_page, "a web page");
    write_output(path, write_parts, json);
}
