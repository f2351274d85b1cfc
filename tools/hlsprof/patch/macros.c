// SPDX-License-Identifier: GPL-3.0-or-later
// The names that a macro uses or assigns to, which the line of its call does not show.
#include "runtime/job/memory.h"
#include "tools/hlsprof/patch/list.h"
#include "tools/hlsprof/patch/program.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n\\"

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

// Finds the next word that is no member and in no string or comment, or else the end.
static const char *next_name(const char *text) {
    for (; *text && !word_length(text); text++) {
        if (*text == '"' && strchr(text + 1, '"'))
            text = strchr(text + 1, '"');
        else if (strncmp(text, "//", 2) == 0)
            text = strchrnul(text, '\n') - 1;
        else if (strncmp(text, "/*", 2) == 0)
            text = strstr(text + 2, "*/") ? strstr(text + 2, "*/") + 1 : strchr(text, '\0') - 1;
        else if (*text == '.' || (*text == '-' && text[1] == '>'))
            text += (*text == '-') + word_length(text + 1 + (*text == '-'));
    }
    return text;
}

#define FOR_NAMES(name, text)                           \
    for (const char *(name) = next_name(text); *(name); \
         (name) = next_name((name) + word_length(name)))

static bool is_step(const char *text) {
    return (*text == '+' || *text == '-') && text[1] == *text;
}

static bool is_assigned(const char *macro, const char *name) {
    const char *before = name, *after = name + word_length(name);
    while (before > macro && strchr(BLANKS "(*", before[-1]))
        before--;
    for (int depth = 0; *after; after++) {
        depth += (*after == '[') - (*after == ']');
        if (*after == '.' || (*after == '-' && after[1] == '>'))
            after += (*after == '-') + word_length(after + 1 + (*after == '-'));
        else if (depth < 0 || (depth == 0 && !strchr(BLANKS ")]", *after)))
            break;
    }
    const char *sign = before;
    while (sign > macro + 1 && before[-1] == '&' && strchr(BLANKS, (--sign)[-1]))
        continue;
    if (sign < before && strchr("(,", sign[-1])) // Its address is an argument.
        return true;
    if (is_step(after) || (before - macro >= 2 && is_step(before - 2)))
        return true;
    bool is_shift = (*after == '<' || *after == '>') && after[1] == *after;
    after += is_shift ? 2 : *after && strchr("+-*/%&|^", *after);
    return *after == '=' && after[1] != '=';
}

static const char *body_of(const char *macro) {
    return *macro == '(' ? strchrnul(macro, ')') : macro;
}

// From 0, or -1 if the name is not that of a parameter.
static int position_of(const char *macro, const char *name) {
    int position = 0;
    FOR_NAMES (parameter, macro) {
        if (parameter >= body_of(macro))
            break;
        if (word_length(parameter) == word_length(name) &&
            strncmp(parameter, name, word_length(name)) == 0)
            return position;
        position++;
    }
    return -1;
}

bool assigns_to_argument(const char *macro, int position) {
    FOR_NAMES (name, body_of(macro))
        if (position_of(macro, name) == position && is_assigned(macro, name))
            return true;
    return false;
}

static void add_names(struct list *found, struct list *macros, const struct token *call,
                      struct variable *callee, bool only_assigned) {
    if (!callee || !callee->macro || list_has(macros, callee))
        return;
    list_append(macros, callee);
    FOR_NAMES (name, body_of(callee->macro)) {
        if (isdigit((unsigned char)*name) || position_of(callee->macro, name) >= 0)
            continue;
        char *text = hls_format("%.*s", (int)word_length(name), name);
        struct variable *variable = variable_named(text, call) ?: variable_for(text, NULL);
        if (variable->name != text)
            free(text);
        if (!only_assigned || is_assigned(callee->macro, name))
            list_add_once(found, variable);
        add_names(found, macros, call, variable, only_assigned);
    }
}

struct list named_by_macro(const struct token *word, bool only_assigned) {
    struct list found = {0}, macros = {0};
    add_names(&found, &macros, word, word->variable, only_assigned);
    free(macros.items);
    return found;
}

bool macro_names(const struct token *word, const struct variable *variable) {
    struct list names = named_by_macro(word, false);
    bool is_found = list_has(&names, variable);
    free(names.items);
    return is_found;
}

bool macro_has(const struct token *word, const char *words) {
    struct list names = named_by_macro(word, false);
    bool is_found = false;
    FOR_EACH (const struct variable, name, names)
        is_found |= is_among(name->name, words);
    free(names.items);
    return is_found;
}

static bool is_loose(const char *macro) {
    const char *body = body_of(macro), *first = next_name(body);
    char *word = hls_format("%.*s", (int)word_length(first), first);
    bool is_found = is_among(word, "if else for while switch");
    free(word);
    for (int depth = 0; *body && !is_found; body++) {
        depth += (*body == '{') - (*body == '}');
        is_found = depth < 0 || (depth == 0 && *body == ';') || (depth > 0 && !body[1]);
    }
    return is_found;
}

bool is_loose_macro(const struct token *word) {
    struct list names = named_by_macro(word, false);
    bool is_found = word->variable && word->variable->macro && is_loose(word->variable->macro);
    bool is_wrapped = !is_found && macro_has(word, "do");
    FOR_EACH (const struct variable, name, names)
        is_found |= !is_wrapped && name->macro && is_loose(name->macro);
    free(names.items);
    return is_found;
}
