// SPDX-License-Identifier: GPL-3.0-or-later
// Splits C and C++ into tokens.
#include "tools/hlsprof/advise/grow.h"
#include "tools/hlsprof/patch/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_in_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || letter < 0;
}

static const char *end_of_word(const char *next) {
    while (is_in_word(*next))
        next++;
    return next;
}

static const char *after(const char *next, const char *closing) {
    const char *found = strstr(next, closing);
    return found ? found + strlen(closing) : next + strlen(next);
}

// Where the quote, or else the line, ends. A backslash continues both.
static const char *end_of_quote(const char *next, char quote) {
    for (; *next && *next != quote && *next != '\n'; next++)
        if (*next == '\\' && next[1])
            next += 1 + (next[1] == '\r' && next[2] == '\n');
    return next + (*next && *next == quote);
}

static const char *end_of_directive(const char *next) {
    while (*next && *next != '\n') {
        if (*next == '"')
            next = end_of_quote(next + 1, '"');
        else if (strncmp(next, "/*", 2) == 0)
            next = after(next + 2, "*/");
        else if (strncmp(next, "//", 2) == 0)
            next = end_of_quote(next, '\0');
        else if (*next++ == '\\')
            next += *next == '\n' ? 1 : strncmp(next, "\r\n", 2) == 0 ? 2 : 0;
    }
    return next;
}

static const char *end_of_number(const char *next) {
    while (is_in_word(*next) || *next == '.' || (*next == '\'' && is_in_word(next[1])) ||
           ((*next == '+' || *next == '-') && strchr("eEpP", next[-1])))
        next++;
    return next;
}

static const char *end_of_sign(const char *next) {
    for (int length = 3; length > 1; length--) {
        char sign[4] = {0};
        memcpy(sign, next, strnlen(next, length));
        if (is_among(sign, "<<= >>= :: -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^="))
            return next + strlen(sign);
    }
    return next + 1;
}

static const char *end_of_token(const char *next, enum token_kind *kind) {
    *kind = STRING;
    if (*next == '"' || *next == '\'')
        return end_of_quote(next + 1, *next);
    if (isdigit((unsigned char)next[*next == '.'])) {
        *kind = NUMBER;
        return end_of_number(next);
    }
    const char *end = end_of_word(next);
    if (end > next && end[-1] == 'R' && *end == '"') {
        char *closing = hls_format(")%.*s\"", (int)strcspn(end + 1, "("), end + 1);
        end = after(end, closing);
        free(closing);
        return end;
    }
    *kind = end > next ? WORD : SIGN;
    return end > next ? end : end_of_sign(next);
}

void split_c(struct source *source) {
    struct conditionals conditionals = {0};
    const char *const text = source->text, *pragmas = NULL;
    int line = 1, conditional = 0;
    bool is_parallel = false;
    const char *next = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (const char *end; *next; next = end) {
        if (isspace((unsigned char)*next) || *next == '\\') {
            end = next + 1;
        } else if (strncmp(next, "//", 2) == 0) {
            end = end_of_quote(next, '\0');
        } else if (strncmp(next, "/*", 2) == 0) {
            end = after(next + 2, "*/");
        } else if (*next == '#') {
            end = end_of_directive(next);
            conditional = follow_directive(&conditionals, next);
            const char *word = next + strspn(next, "# \t");
            note_directive(source, next, end);
            // A conditional counts as a start, since it may hold only the pragma.
            if (!pragmas && strncmp(word, "if", 2) == 0)
                pragmas = next;
            if (strncmp(word, "pragma", 6) == 0) {
                pragmas = pragmas ?: next;
                is_parallel |= memmem(word, end - word, "parallel", 8) != NULL;
            }
        } else {
            enum token_kind kind;
            end = end_of_token(next, &kind);
            struct token *token = add_token(source, kind, next - text, end - text, line);
            token->conditional = conditional;
            token->is_parallel = is_parallel;
            if (pragmas && conditional == token[-1].conditional)
                token->lead = pragmas - text;
            else if (pragmas && memmem(pragmas, next - pragmas, "#pragma", 7))
                token->lead = (char *)memmem(pragmas, next - pragmas, "#pragma", 7) - text;
            pragmas = NULL;
            is_parallel = false;
        }
        for (const char *letter = next; letter < end; letter++)
            line += *letter == '\n';
    }
}
