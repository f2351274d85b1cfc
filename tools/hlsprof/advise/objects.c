// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/hlsprof/advise/objects.h"

#include "tools/hlsprof/advise/grow.h"
#include "tools/hlsprof/advise/memories.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define SEPARATOR " > "

enum {
    MOST_FRAMES = 32,
    FRAMES_SHOWN = 4 // As in a recorded run.
};

struct candidate {
    struct block *block;
    const char *name;
    char *placement;
    double bytes;
    int scope;
};

// The stack ends early where the frames above it are not certain.
static char *stack_of(const struct block *block, int most) {
    char *text = hls_format("%s", block->call->frame);
    int count = *text != '\0';
    for (const struct activation *callee = block->owner;
         count < most && callee->call && !callee->is_called_back && !callee->has_other_callers;
         callee = callee->caller) {
        if (!*callee->call->frame)
            continue;
        char *longer = hls_format("%s%s%s", text, count++ ? SEPARATOR : "", callee->call->frame);
        free(text);
        text = longer;
    }
    return text;
}

static int by_placement(const void *left, const void *right) {
    return strcmp(((const struct candidate *)left)->placement,
                  ((const struct candidate *)right)->placement);
}

static size_t common_length(const char *left, const char *right) {
    size_t length = 0;
    while (left[length] && left[length] == right[length])
        length++;
    return length;
}

// Only the frames that tell a stack from all others: each one more may be lost to an edit.
static const char *shorten(const char *stack, const char *before, const char *after) {
    size_t common = MAX(common_length(stack, before), common_length(stack, after));
    const char *end = stack[common] ? strstr(stack + common + 1, SEPARATOR) : NULL;
    return hls_format("%.*s", (int)(end ? (size_t)(end - stack) : strlen(stack)), stack);
}

// Joins the candidates from `first` up to `end`.
static struct object *make_object(const struct candidate *first, const struct candidate *end) {
    double bytes = 0;
    bool is_known = true;
    for (const struct candidate *part = first; part < end; part++) {
        bytes += part->bytes;
        is_known &= part->bytes > 0;
    }
    if (is_known && bytes < HLS_PAGE_SIZE)
        return NULL;
    struct object *object = hls_allocate(1, sizeof *object);
    *object =
        (struct object){.name = first->name, .bytes = is_known ? bytes : 0, .scope = first->scope};
    for (const struct candidate *part = first; part < end; part++)
        if (part->block)
            part->block->object = object;
    return object;
}

// What an HLS variable points at was allocated in a `single`, and has the same scope.
static void spread_scope(const struct block *block, int scope) {
    for (int i = 0; block && i < block->cell_count; i++)
        for (int j = 0; j < block->cells[i]->target_count; j++) {
            const struct block *target = block->cells[i]->targets[j]->block;
            if (target->allocator && target->object && target->object->scope < 0) {
                target->object->scope = scope;
                spread_scope(target, scope);
            }
        }
}

static int list_candidates(const struct code *code, const struct flow *flow,
                           struct candidate *list) {
    int count = 0;
    for (int i = 0; i < code->variable_count; i++) {
        const struct symbol *symbol = code->variables[i];
        const char *placement = strchr(symbol->text, '@') ? symbol->name : symbol->text;
        if (symbol->bytes > 0)
            list[count++] =
                (struct candidate){symbol->block, symbol->name, hls_format("%s", placement),
                                   (double)symbol->bytes, symbol->scope};
    }
    for (int i = 0; i < flow->allocation_count; i++) {
        struct block *block = flow->allocations[i];
        list[count] = (struct candidate){block, stack_of(block, FRAMES_SHOWN),
                                         stack_of(block, MOST_FRAMES), bytes_allocated(block), -1};
        count += *list[count].placement != '\0';
    }
    return count;
}

struct objects find_objects(const struct code *code, const struct flow *flow) {
    struct candidate *list =
        hls_allocate(code->variable_count + flow->allocation_count, sizeof *list);
    const struct candidate *last = list + list_candidates(code, flow, list) - 1;
    qsort(list, last + 1 - list, sizeof *list, by_placement);
    struct objects objects = {0};
    for (const struct candidate *first = list, *end = list; first <= last; first = end) {
        while (end <= last && by_placement(first, end) == 0)
            end++;
        struct object *object = make_object(first, end);
        if (!object)
            continue;
        object->placement = shorten(first->placement, first > list ? first[-1].placement : "",
                                    end <= last ? end->placement : "");
        *APPEND(objects.list, objects.count) = object;
    }
    for (int i = 0; i < code->variable_count; i++)
        if (code->variables[i]->scope >= 0)
            spread_scope(code->variables[i]->block, code->variables[i]->scope);
    free(list);
    return objects;
}
