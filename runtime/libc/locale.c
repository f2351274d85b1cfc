// SPDX-License-Identifier: LGPL-3.0-or-later
// setlocale. The rank's threads use a locale object in place of the process's global locale.
#include "runtime/libc/state.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

static const char category_names[][20] = {
    [LC_CTYPE] = "LC_CTYPE",
    [LC_NUMERIC] = "LC_NUMERIC",
    [LC_TIME] = "LC_TIME",
    [LC_COLLATE] = "LC_COLLATE",
    [LC_MONETARY] = "LC_MONETARY",
    [LC_MESSAGES] = "LC_MESSAGES",
    [LC_PAPER] = "LC_PAPER",
    [LC_NAME] = "LC_NAME",
    [LC_ADDRESS] = "LC_ADDRESS",
    [LC_TELEPHONE] = "LC_TELEPHONE",
    [LC_MEASUREMENT] = "LC_MEASUREMENT",
    [LC_IDENTIFICATION] = "LC_IDENTIFICATION",
};

enum {
    CATEGORIES = sizeof category_names / sizeof *category_names
};

static locale_t own; // NULL until the rank sets one.

static char *name_of(int category) {
    return own ? nl_langinfo_l(_NL_LOCALE_NAME(category), own) : "C";
}

// One name if all categories agree, and otherwise the list that glibc would give.
static char *name_of_all(void) {
    static char *list;
    free(list);
    list = hls_format("%s=%s", category_names[0], name_of(0));
    bool mixed = false;
    for (int category = 1; category < CATEGORIES; category++) {
        if (category == LC_ALL)
            continue;
        mixed |= strcmp(name_of(category), name_of(0)) != 0;
        char *longer = hls_format("%s;%s=%s", list, category_names[category], name_of(category));
        free(list);
        list = longer;
    }
    return mixed ? list : name_of(0);
}

static bool change(int category, const char *name) {
    locale_t base = duplocale(own ?: LC_GLOBAL_LOCALE);
    locale_t changed = newlocale(category == LC_ALL ? LC_ALL_MASK : 1 << category, name, base);
    locale_t unused = changed ? own : base;
    if (changed) {
        own = changed;
        uselocale(own);
    }
    if (unused && (!changed || has_one_thread()))
        freelocale(unused);
    return changed;
}

// The empty name means what the rank's own environment says.
static bool change_by_environment(int category) {
    if (category == LC_ALL) {
        bool changed = true;
        for (int each = 0; each < CATEGORIES && changed; each++)
            changed = each == LC_ALL || change_by_environment(each);
        return changed;
    }
    const char *variables[] = {"LC_ALL", category_names[category], "LANG"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *name = OWN(getenv)(variables[i]);
        if (name && *name)
            return change(category, name);
    }
    return change(category, "C");
}

HLS_EXPORT char *OWN(setlocale)(int category, const char *name) {
    if (category < 0 || category >= CATEGORIES ||
        (name && !(*name ? change(category, name) : change_by_environment(category))))
        return NULL;
    return category == LC_ALL ? name_of_all() : name_of(category);
}

HLS_EXPORT locale_t OWN(uselocale)(locale_t locale) {
    locale_t previous = uselocale(locale == LC_GLOBAL_LOCALE && own ? own : locale);
    return previous == own ? LC_GLOBAL_LOCALE : previous;
}
ALIAS(__uselocale, uselocale);

HLS_EXPORT struct lconv *OWN(localeconv)(void) {
    static struct lconv conventions;
    hls_lock_glibc();
    conventions = *localeconv();
    hls_unlock_glibc();
    return &conventions;
}

void adopt_locale(void) {
    if (own)
        uselocale(own);
}
