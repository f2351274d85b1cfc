// SPDX-License-Identifier: LGPL-3.0-or-later
// Places the variables that a placement file names. An HLS variable is placed as it is attached,
// and any other, where it lies, as each rank maps its module.
#include "runtime/job/ranks.h"
#include "runtime/job/tree.h"
#include "runtime/pages/pages.h"
#include "runtime/placement/rules.h"
#include "runtime/stacks/inspector.h"
#include "runtime/stacks/owners.h"
#include "runtime/storage/variables.h"

#include <pthread.h>
#include <string.h>

struct name {
    const char *text;
    bool in_any_case; // Only while it is looked for.
    struct hls_rule rule;
};

struct match {
    size_t offset;
    size_t size;
    bool is_hls;
    bool is_in_file;
    struct hls_rule *rule;
    struct match *next;
};

struct module {
    const char *path;
    struct match *matches;
    struct module *next;
};

static void *names;

static int compare_names(const void *left, const void *right) {
    const struct name *a = left;
    const struct name *b = right;
    return strcasecmp(a->text, b->text)
               ?: (a->in_any_case || b->in_any_case ? 0 : strcmp(a->text, b->text));
}

static struct hls_rule *rule_named(const char *text, bool in_any_case) {
    struct name wanted = {.text = text, .in_any_case = in_any_case};
    struct name *name = hls_find(&wanted, &names, compare_names);
    return name ? &name->rule : NULL;
}

static void take_variable(const struct hls_answer *answer, void *context) {
    struct module *module = context;
    struct hls_rule *rule = NULL;
    for (const char *name = answer->names; *name && !rule; name += strlen(name) + 1)
        rule = rule_named(name, answer->is_fortran);
    if (!rule)
        return;
    struct match *match = hls_allocate(1, sizeof *match);
    *match = (struct match){answer->number,     answer->size, answer->is_hls,
                            answer->is_in_file, rule,         module->matches};
    module->matches = match;
}

static const struct match *matches_in(const char *path) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct module *modules;
    HLS_OWN_BLOCKS;
    pthread_mutex_lock(&lock);
    struct module *module = modules;
    while (module && module->path != path)
        module = module->next;
    if (!module) {
        module = hls_allocate(1, sizeof *module);
        *module = (struct module){path, NULL, modules};
        modules = module;
        hls_inspect(HLS_ABOUT_VARIABLES, path, 0, take_variable, module);
    }
    pthread_mutex_unlock(&lock);
    return module->matches;
}

static void amend_preference(struct hls_location location, struct hls_preference *preference) {
    const struct match *match = matches_in(location.module);
    while (match && match->offset != location.offset)
        match = match->next;
    // A stripped program still has the names in its descriptors.
    struct hls_rule *rule = match ? match->rule : rule_named(preference->name, false);
    if (!rule)
        return;
    hls_mark_used(&rule->preference);
    preference->parts = rule->preference.parts;
    if (rule->line)
        preference->kind = rule->preference.kind;
}

static void place_globals(const char *path, char *base) {
    // Their own variables may well have the names of the program's.
    if (hls_owner_of(path) != HLS_OF_USER)
        return;
    for (const struct match *match = matches_in(path); match; match = match->next) {
        if (match->is_hls)
            continue;
        struct hls_object variable = {base + match->offset, match->size,
                                      hls_private_heap()->instance, &match->rule->preference,
                                      .type = HLS_GLOBAL};
        hls_mark_used(variable.preference);
        hls_grant(variable);
        // Until they are written, these are the pages of the file, which no policy moves.
        if (match->is_in_file)
            hls_touch_pages(variable.start, variable.size);
        hls_register(variable);
    }
}

struct hls_rule *hls_rule_for_variable(const struct hls_line *line) {
    struct hls_rule *rule = rule_named(line->variable, false);
    if (rule)
        return rule;
    hls_amend_preference = amend_preference;
    hls_clone_mapped = place_globals;
    struct name *name = hls_allocate(1, sizeof *name);
    name->text = line->variable;
    hls_insert(name, &names, compare_names);
    return &name->rule;
}
