// SPDX-License-Identifier: GPL-3.0-or-later
// Finds the statements and declarations of C and C++. Brackets are known to pair up, so every
// function here stops at the closing one that it is given as `limit`.
#include "tools/hlsprof/patch/source.h"

#define ATTRIBUTES "__attribute__ alignas _Alignas __declspec decltype typeof __typeof__"
#define ARITHMETIC "char short int long float double signed unsigned bool size_t int* uint*"

static struct token *find(struct token *token, struct token *limit, const char *words) {
    while (token < limit && !is(token, words))
        token = past(token);
    return token;
}

// The token after "<...>", or `token` if it begins no template arguments.
static struct token *past_template_arguments(struct token *token, struct token *limit) {
    int depth = 0;
    for (struct token *next = token; is(token, "<") && next < limit && !is(next, "; { && ||");
         next = past(next)) {
        depth += is(next, "<") - is(next, ">") - 2 * is(next, ">>");
        if (depth <= 0)
            return next + 1;
    }
    return token;
}

// Reads a type, if any, and one declarator into `found`. Returns how many words it had.
static int read_declarator(struct token **cursor, struct token *limit, struct declaration *found) {
    int words = 0;
    struct token *token = *cursor;
    for (struct token *next; token < limit; token = next) {
        next = past(token);
        if (is(token, ATTRIBUTES)) {
            words += !is(token, "__attribute__ alignas _Alignas");
            next = past(next);
        } else if (token->kind == WORD) {
            words += !is(token - 1, "::");
            found->name = token;
            found->is_static |= is(token, "static");
            found->is_extern |= is(token, "extern");
            found->is_constant |= is(token, "const constexpr");
            found->is_arithmetic |= is(token, ARITHMETIC);
            next = past_template_arguments(next, limit);
        } else if (is(token, "* & &&")) {
            found->is_pointer = true;
            found->levels += is(token, "*");
        } else if (is(token, "(") && is(token + 1, "* &") && token[2].kind == WORD &&
                   is(next, "( [")) {
            found->is_pointer = true;
            found->name = find(token + 1, token->match, "[") - 1;
            found->levels += (int)(token->match - token) - 2;
            words++;
        } else if (is(token, "{") &&
                   (is(token - 1, "struct union class enum") ||
                    is(token - 2 + (token[-1].kind == EDGE), "struct union class enum"))) {
            found->name = NULL;
        } else if (!is(token, "::")) {
            break;
        }
    }
    found->is_array = token < limit && is(token, "[");
    for (struct token *bound = token; bound < limit && is(bound, "["); bound = past(bound))
        found->levels++;
    *cursor = token;
    return words;
}

// Returns whether the tokens declare something.
static bool read_declaration(struct statement *scope, struct statement *statement,
                             struct token *token, struct token *limit) {
    if (is(token, "typedef using friend"))
        return true;
    if (token->kind != WORD || is(token, "delete new throw sizeof"))
        return false;
    struct declaration type = {0};
    if (read_declarator(&token, limit, &type) < 2 || (token < limit && !is(token, "= , ; ( [ { :")))
        return false;
    for (struct declaration found = type;; read_declarator(&token, limit, &found)) {
        if (found.name) {
            found.statement = statement;
            found.next = scope->declarations;
            *declare(scope, statement, found.name) = found;
        }
        token = find(token, limit, ", ;");
        if (token >= limit || is(token++, ";"))
            return true;
        found.name = NULL;
        found.is_pointer = false;
        found.levels = 0;
    }
}

static void read_parameters(struct statement *function, struct token *open) {
    int position = 1;
    for (struct token *token = open + 1; token < open->match; position++) {
        struct declaration found = {.statement = function, .position = position};
        if (read_declarator(&token, open->match, &found) >= 2 && found.name) {
            found.is_pointer |= found.is_array;
            found.next = function->declarations;
            *declare(function, function, found.name) = found;
        }
        token = find(token, open->match, ",") + 1;
    }
}

static struct token *parse_statement(struct statement *parent, struct token *token,
                                     struct token *limit);

static void parse_block(struct statement *block, struct token *open) {
    for (struct token *token = open + 1; token < open->match;)
        token = parse_statement(block, token, open->match);
}

static struct token *parse_control(struct statement *statement, struct token *limit) {
    struct token *token = statement->first, *head = token + 1 + is(token + 1, "constexpr");
    statement->kind = is(token, "if switch try") ? BRANCH : LOOP;
    if (is(token, "do try")) {
        token = parse_statement(statement, token + 1, limit);
        while (token < limit && is(token, "catch"))
            token = parse_statement(statement, past(token + 1), limit);
        return statement->kind == LOOP ? find(token, limit, ";") + 1 : token;
    }
    if (is(token, "for") && head->match)
        read_declaration(statement, statement, head + 1, head->match);
    token = parse_statement(statement, is(head, "{") ? head : past(head), limit);
    if (is(statement->first, "if") && is(token, "else"))
        token = parse_statement(statement, token + 1, limit);
    return token;
}

// Returns its end.
static struct token *parse_statement(struct statement *parent, struct token *token,
                                     struct token *limit) {
    bool has_label = false;
    for (; token < limit && token->kind == WORD && (is(token, "case") || is(token + 1, ":"));
         token = find(token, limit, ":") + 1)
        has_label = true;
    if (token >= limit)
        return limit;
    struct statement *statement = begin_statement(parent, SIMPLE, token);
    statement->has_label = has_label;
    bool is_loop_macro = token->kind == WORD && !is(token, "struct union enum class return") &&
                         is(is(token + 1, "(") ? past(token + 1) : token + 1, "{");
    if (is(token, "{")) {
        statement->kind = BLOCK;
        parse_block(statement, token);
        token = past(token);
    } else if (is(token, "if switch try for while do") || is_loop_macro) {
        token = parse_control(statement, limit);
    } else {
        struct token *end = find(token, limit, ";");
        if (is(token, "return break continue goto throw co_return"))
            statement->kind = JUMP;
        else if (read_declaration(parent, statement, token, end))
            statement->kind = DECLARATION;
        token = end + 1;
    }
    return statement->end = token < limit ? token : limit;
}

// What a declaration outside functions shows before its first brace or its end.
struct head {
    struct token *end, *parameters;
    bool has_value, is_class;
};

static struct head read_head(struct token *token, struct token *limit) {
    struct head head = {0};
    bool has_initialisers = false; // Of a constructor.
    for (struct token *next; token < limit && !is(token, ";"); token = next) {
        next = past(token);
        if (is(token, "{") && !head.has_value &&
            !(has_initialisers && (token[-1].kind == WORD || is(token - 1, ">"))))
            break;
        if (is(token, "operator")) {
            next = find(past(next), limit, "( ;");
        } else if (is(token, ATTRIBUTES)) {
            next = past(next);
        } else if (token->kind == WORD) {
            head.is_class |= is(token, "struct class union") && !is(token - 1, "enum");
            next = past_template_arguments(next, limit);
        } else if (is(token, "(") && !head.parameters) {
            head.parameters = token;
        }
        head.has_value |= is(token, "=");
        has_initialisers |= is(token, ":") && head.parameters;
    }
    head.end = token;
    return head;
}

static void parse_scope(struct statement *scope, struct token *token, struct token *limit) {
    while (token < limit) {
        if (is(token, "public private protected") && is(token + 1, ":")) {
            token += 2;
            continue;
        }
        struct head head = read_head(token, limit);
        struct statement *statement = begin_statement(scope, DECLARATION, token);
        bool has_body = head.end < limit && is(head.end, "{");
        bool is_namespace = find(token, head.end, "namespace") < head.end ||
                            (is(token, "extern") && head.end == token + 2);
        if (has_body && head.parameters && !is_namespace) {
            statement->kind = FUNCTION;
            statement->name = head.parameters - 1;
            read_parameters(statement, head.parameters);
            parse_block(statement, head.end);
        } else if (has_body && (is_namespace || head.is_class)) {
            statement->kind = SCOPE;
            parse_scope(statement, head.end + 1, head.end->match);
        }
        if (has_body && (head.parameters || is_namespace)) {
            token = past(head.end);
        } else {
            struct token *end = find(head.end, limit, ";");
            read_declaration(scope, statement, token, end);
            token = end + (end < limit);
        }
        statement->end = token;
    }
}

bool parse_c(struct statement *top) {
    parse_scope(top, top->first, top->end);
    return true;
}
