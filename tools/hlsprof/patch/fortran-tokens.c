// SPDX-License-Identifier: GPL-3.0-or-later
// Splits Fortran of either form into tokens. In fixed form, a word must not be broken.
#include "runtime/job/memory.h"
#include "tools/hlsprof/patch/source.h"

#include <ctype.h>
#include <string.h>

enum {
    MARK_COLUMN = 5, // From 0, in fixed form.
    FIXED_WIDTH = 72
};

struct splitter {
    struct source *source;
    int line, conditional;
    char quote; // Of a string that goes on in the next line.
    bool is_continued;
    const char *directives; // Of OpenMP, before the next statement.
    bool is_parallel;
};

static void add(struct splitter *splitter, enum token_kind kind, const char *start,
                const char *end) {
    const char *text = splitter->source->text;
    struct token *token =
        add_token(splitter->source, kind, start - text, end - text, splitter->line);
    token->conditional = splitter->conditional;
    token->is_parallel = splitter->is_parallel;
    token->lead = (splitter->directives ?: start) - text;
    splitter->directives = NULL;
}

static struct token *last_token(const struct splitter *splitter) {
    return &splitter->source->tokens[splitter->source->token_count - 1];
}

static void end_statement(struct splitter *splitter) {
    struct token last = *last_token(splitter);
    splitter->quote = '\0';
    if (last.kind == EDGE || is(&last, ";"))
        return;
    struct token *token = add_token(splitter->source, SIGN, last.end, last.end, last.line);
    token->text = ";";
    token->conditional = last.conditional;
}

static const char *end_of_token(const char *next, const char *end, enum token_kind *kind) {
    const char *start = next++;
    if (isalnum((unsigned char)*start)) {
        *kind = isdigit((unsigned char)*start) ? NUMBER : WORD;
        while (next < end && (isalnum((unsigned char)*next) || *next == '_' || *next == '$'))
            next++;
        return next;
    }
    *kind = SIGN;
    if (*start == '.') {
        const char *dot = next;
        while (dot < end && isalpha((unsigned char)*dot))
            dot++;
        return dot > next && *dot == '.' ? dot + 1 : next;
    }
    return next +
           (next < end && is_among((char[]){*start, *next, '\0'}, ":: == /= <= >= => ** //"));
}

// As in "cou&", and "&nt" in the next line.
static bool goes_on_with_word(const struct splitter *splitter, const char *start) {
    const struct token *last = last_token(splitter);
    return splitter->source->language == FREE_FORTRAN && last->kind == WORD &&
           splitter->source->text[last->end] == '&' && start[-1] == '&';
}

static void join_word(struct splitter *splitter, enum token_kind kind, const char *start,
                      const char *end) {
    add(splitter, kind, start, end);
    const struct token *rest = last_token(splitter);
    splitter->source->token_count--;
    last_token(splitter)->text = hls_format("%s%s", last_token(splitter)->text, rest->text);
}

static void split_code(struct splitter *splitter, const char *next, const char *end) {
    splitter->is_continued = false;
    while (next < end && (splitter->quote || *next != '!')) {
        const char *start = next;
        if (splitter->quote || *next == '\'' || *next == '"') {
            if (!splitter->quote)
                splitter->quote = *next++;
            const char *closing = memchr(next, splitter->quote, end - next);
            splitter->is_continued = !closing;
            if (closing)
                splitter->quote = '\0';
            add(splitter, STRING, start, next = closing ? closing + 1 : end);
        } else if (isspace((unsigned char)*next) || *next == '&') {
            splitter->is_continued |= *next++ == '&';
        } else {
            enum token_kind kind;
            next = end_of_token(next, end, &kind);
            splitter->is_continued = false;
            if (kind != SIGN && goes_on_with_word(splitter, start))
                join_word(splitter, kind, start, next);
            else if (*start != ';' || !is(last_token(splitter), ";"))
                add(splitter, kind, start, next);
        }
    }
}

// `text` follows the mark of the comment.
static void read_comment(struct splitter *splitter, const char *text, const char *end) {
    if (strncasecmp(text, "$omp", 4) != 0)
        return;
    const char *word = text + 4 + strspn(text + 4, " \t&");
    bool ends = strncasecmp(word, "end", 3) == 0;
    word += ends ? 3 + strspn(word + 3, " \t") : 0;
    if (strncasecmp(word, "parallel", 8) == 0 && word < end) {
        // "parallel do" needs no end, and covers only the next statement, as `lead` shows.
        const char *what = word + 8 + strspn(word + 8, " \t");
        splitter->is_parallel = !ends && strncasecmp(what, "do", 2) != 0;
    }
    if (!ends && !splitter->directives)
        splitter->directives = text - 1;
}

static void split_fixed_line(struct splitter *splitter, const char *start, const char *label,
                             const char *end) {
    const char *tab = memchr(start, '\t', strnlen(start, MARK_COLUMN + 1));
    const char *mark =
        tab && tab < end ? tab + (tab[1] > '0' && tab[1] <= '9') : start + MARK_COLUMN;
    if (mark >= end)
        return;
    if (strchr(" \t0", *mark)) {
        end_statement(splitter);
        split_code(splitter, label, mark);
    }
    // Old sources have a card's number in the columns after 72, and newer ones code.
    const char *limit = start + FIXED_WIDTH;
    bool has_card_number = end > limit && end - limit <= 8 && isdigit((unsigned char)end[-1]);
    split_code(splitter, mark + 1, has_card_number ? limit : end);
}

static void split_line(struct splitter *splitter, const char *start, const char *end) {
    bool is_fixed = splitter->source->language == FIXED_FORTRAN;
    const char *first = start + strspn(start, " \t\r");
    if (first >= end)
        return;
    // A line that begins with "!$" and a blank is code under OpenMP.
    if (is_fixed && strchr("cC*!", *start) && strncmp(start + 1, "$ ", 2) == 0) {
        split_fixed_line(splitter, start, start + 2, end);
    } else if (!is_fixed && strncmp(first, "!$ ", 3) == 0) {
        split_line(splitter, first + 2, end);
    } else if (is_fixed && strchr("cC*", *start)) {
        read_comment(splitter, start + 1, end);
    } else if (*first == '!' && !(is_fixed && first == start + MARK_COLUMN)) {
        read_comment(splitter, first + 1, end);
    } else if (is_fixed) {
        split_fixed_line(splitter, start, start, end);
    } else {
        split_code(splitter, first + (*first == '&'), end);
        if (!splitter->is_continued)
            end_statement(splitter);
    }
}

void split_fortran(struct source *source) {
    struct conditionals conditionals = {0};
    struct splitter splitter = {source, .line = 1};
    for (const char *start = source->text; *start; splitter.line++) {
        const char *end = strchrnul(start, '\n');
        if (strchr("# \tiI", *start))
            note_directive(source, start, end);
        if (*start == '#')
            splitter.conditional = follow_directive(&conditionals, start);
        else
            split_line(&splitter, start, end - (end > start && end[-1] == '\r'));
        start = end + (*end == '\n');
    }
    end_statement(&splitter);
}
