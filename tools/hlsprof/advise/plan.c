// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/advise/plan.h"

#include "runtime/job/memory.h"
#include "runtime/kinds/memories.h"
#include "runtime/placement/file.h"
#include "runtime/storage/budget.h"
#include "tools/hlsprof/advise/grow.h"
#include "tools/hlsprof/output.h"
#include "tools/hlsprof/report.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct item *add_item(struct plan *plan, struct item item) {
    // These would break the placement file's line.
    if (item.placement && strpbrk(item.placement, "\r\n#@"))
        item.placement = NULL;
    *APPEND(plan->items, plan->count) = item;
    return &plan->items[plan->count - 1];
}

bool has_room_for(const struct memory *memory, const struct item *item) {
    for (int stage = 0; stage < MOST_STAGES; stage++)
        if (!(item->absences >> stage & 1) &&
            memory->used_in_stage[stage] + item->pages > memory->pages)
            return false;
    return true;
}

static void change_use(struct memory *memory, const struct item *item, int64_t pages) {
    memory->used = 0;
    for (int stage = 0; stage < MOST_STAGES; stage++) {
        memory->used_in_stage[stage] += item->absences >> stage & 1 ? 0 : pages;
        memory->used = MAX(memory->used, memory->used_in_stage[stage]);
    }
}

void put_item(struct item *item, struct memory *memory) {
    if (item->memory)
        change_use(item->memory, item, -item->pages);
    item->memory = memory;
    change_use(memory, item, item->pages);
}

void join_slices(struct plan *plan) {
    struct item *items = plan->items;
    int count = 0;
    for (int i = 0; i < plan->count; i++) {
        if (count == 0 || items[i].start == 0 || items[i].memory != items[count - 1].memory) {
            items[count++] = items[i];
            continue;
        }
        struct item *joined = &items[count - 1];
        joined->stop = items[i].stop;
        joined->pages += items[i].pages;
        joined->loads += items[i].loads;
        joined->stores += items[i].stores;
    }
    for (int i = 0; i < count; i++)
        if (items[i].start == 0 && (i + 1 == count || items[i + 1].start == 0))
            items[i].stop = 0;
    plan->count = count;
}

#define RANGE_TEXT(item) format_range((char[48]){0}, item)
static const char *format_range(char text[48], const struct item *item) {
    if (item->stop)
        snprintf(text, 48, "[%" PRId64 ":%" PRId64 "]", item->start, item->stop);
    return text;
}

static int most_missed_first(const void *left, const void *right) {
    const struct item *a = *(const struct item **)left, *b = *(const struct item **)right;
    double lead = a->loads + a->stores - b->loads - b->stores;
    return (lead < 0) - (lead > 0) ?: (a > b) - (a < b);
}

static void print_memory(const struct plan *plan, const struct memory *memory) {
    putchar('\n');
    print_line("%s: %s of %s (%.0f%%)", memory->name,
               hls_size_text(memory->used * HLS_PAGE_SIZE).text,
               hls_size_text(memory->pages * HLS_PAGE_SIZE).text,
               100.0 * (double)memory->used / (double)memory->pages);
    const struct item **items = hls_allocate(plan->count, sizeof(void *));
    int count = 0;
    for (const struct item *item = plan->items; item < plan->items + plan->count; item++)
        if (item->memory == memory)
            items[count++] = item;
    qsort(items, count, sizeof(void *), most_missed_first);
    for (int i = 0; i < count && i < MOST_LISTED; i++) {
        char misses[48] = "";
        if (items[i]->loads + items[i]->stores > 0)
            snprintf(misses, sizeof misses, ", %.0f misses", items[i]->loads + items[i]->stores);
        print_line("%12s  %s%s%s",
                   items[i]->pages ? hls_size_text(items[i]->pages * HLS_PAGE_SIZE).text : "?",
                   items[i]->name, RANGE_TEXT(items[i]), misses);
    }
    if (count > MOST_LISTED)
        printf("%14sand %d more\n", "", count - MOST_LISTED);
    if (memory->used > memory->pages)
        warnx("the objects overfill a memory; use more nodes, or share data");
    free(items);
}

void print_plan(const struct plan *plan) {
    for (int i = 0; i < plan->memories.count; i++)
        print_memory(plan, &plan->memories.list[i]);
    if (plan->memories.count == 1)
        puts(
            "\nThis machine has one kind of memory; describe another with --memory or --topology.");
}

static bool has_kind_after(const char *at) {
    char name[32];
    return at && sscanf(at, "@ %31[a-zA-Z_/]", name) == 1 && hls_parse_kind(name, &(hls_kind_t){0});
}

// One that a user wrote may lack the header, and ours may have nothing else.
static bool is_placement(FILE *file) {
    bool has_sign = false, has_other = false;
    char *line = NULL;
    ssize_t length;
    for (size_t room = 0; !has_other && (length = getline(&line, &room, file)) >= 0;) {
        has_other = strlen(line) < (size_t)length;
        const char *text = line + strspn(line, "\xef\xbb\xbf \t\r\n"); // With a byte order mark.
        has_sign |= strncasecmp(text, HLS_PLACEMENT_HEADER, strlen(HLS_PLACEMENT_HEADER)) == 0;
        *strchrnul(text, '#') = '\0';
        bool places = has_kind_after(strrchr(text, '@'));
        has_sign |= places;
        has_other |= *text && !places;
    }
    free(line);
    return has_sign && !has_other;
}

void refuse_all_but_placement(const char *path) {
    refuse_to_replace(path, is_placement, "a placement file");
}

static void write_lines(FILE *file, const void *data) {
    const struct plan *plan = data;
    fprintf(file, "%s %d\n", HLS_PLACEMENT_HEADER, HLS_PLACEMENT_VERSION);
    for (const struct item *item = plan->items; item < plan->items + plan->count; item++)
        if (item->placement && item->memory->kind != HLS_KIND_DEFAULT)
            fprintf(file, "%s%s @ %s\n", item->placement, RANGE_TEXT(item),
                    hls_kind_name(item->memory->kind));
}

void write_placement(const struct plan *plan, const char *path) {
    write_output(path, write_lines, plan);
}
