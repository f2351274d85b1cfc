// SPDX-License-Identifier: GPL-3.0-or-later
// Parses the directives, in which an item is a variable or a /common/ block:
//
//     !$hls node|numa|socket|cache|core (item, ...) [level(n|llc)] [kind(k)] [policy(p)]
//                                                   [concurrent]
//     !$hls single (item, ...) [nowait] [copyprivate(var, ...)] [local[(var, ...)]]
//     !$hls end single
//     !$hls barrier (item, ...)
//
// Fixed form has lost its blanks, so a keyword ends where its spelling does. Each function that
// returns false, other than `accept`, has reported an error.
#include "gcc-plugin/fortran/fortran.h"
#include "gcc-plugin/placement.h"

namespace hls::fortran {
namespace {

const std::pair<const char *, hls_scope> scopes[] = {
    {"node", HLS_SCOPE_NODE},   {"numa", HLS_SCOPE_NUMA}, {"socket", HLS_SCOPE_SOCKET},
    {"cache", HLS_SCOPE_CACHE}, {"core", HLS_SCOPE_CORE},
};

class parser {
  public:
    parser(const char *text, directive &result) : next(text), result(result) {
    }
    bool parse();

  private:
    const char *next;
    directive &result;
    const char *name = "";
    std::set<std::string> clauses;

    bool at_end();
    bool accept(const char *text);
    bool accept_name(const char *keyword);
    bool expect(const char *text);
    bool expect_end(const char *allowed);
    std::string word();
    bool accept_once(const char *clause);
    bool parse_mentions(std::vector<mention> *mentions);
    bool parse_level();
    bool parse_placement(const char *clause);
    bool parse_scope_clauses();
    bool parse_single_clauses();
};

bool parser::at_end() {
    next += strspn(next, " ");
    return !*next;
}

bool parser::accept(const char *text) {
    if (at_end() || !startswith(next, text))
        return false;
    next += strlen(text);
    return true;
}

bool parser::accept_name(const char *keyword) {
    name = keyword;
    return accept(keyword);
}

bool parser::expect(const char *text) {
    if (accept(text))
        return true;
    error_at(result.location, "expected %qs in %<!$hls %s%>", text, name);
    return false;
}

bool parser::expect_end(const char *allowed) {
    if (at_end())
        return true;
    error_at(result.location, "unexpected %qs; %<!$hls %s%> takes %s", next, name, allowed);
    return false;
}

std::string parser::word() {
    if (at_end())
        return "";
    const char *start = next;
    while (ISIDNUM(*next) || *next == '$')
        next++;
    return {start, next};
}

bool parser::accept_once(const char *clause) {
    return !clauses.count(clause) && accept(clause) && clauses.insert(clause).second;
}

bool parser::parse_mentions(std::vector<mention> *mentions) {
    if (!expect("("))
        return false;
    do {
        bool is_block = accept("/");
        std::string item = word();
        if (item.empty() ? !is_block : !ISALPHA(item[0])) {
            error_at(result.location, "expected a variable or a /common/ block in %<!$hls %s%>",
                     name);
            return false;
        }
        if (is_block && !expect("/"))
            return false;
        mentions->push_back({item, is_block});
    } while (accept(","));
    return expect(")");
}

bool parser::parse_level() {
    bool is_cache = result.scope == HLS_SCOPE_CACHE;
    if (!is_cache && result.scope != HLS_SCOPE_NUMA) {
        error_at(result.location, "scope %qs has no levels; only %<cache%> and %<numa%> do", name);
        return false;
    }
    std::string level = word();
    if (is_cache && level == "llc") {
        result.scope = HLS_SCOPE_LAST_CACHE;
    } else if (level.size() == 1 && level[0] >= '1' && level[0] < '1' + HLS_MAX_LEVEL) {
        result.scope += level[0] - '1';
    } else {
        error_at(result.location, "the level of %qs must be a number from 1 to %d%s", name,
                 HLS_MAX_LEVEL, is_cache ? ", or llc" : "");
        return false;
    }
    return true;
}

bool parser::parse_placement(const char *clause) {
    return add_placement(result.location, clause, word().c_str(), &result.flags);
}

bool parser::parse_scope_clauses() {
    for (bool is_valid = true; is_valid;) {
        if (accept_once("concurrent"))
            result.flags |= HLS_VARIABLE_CONCURRENT;
        else if (accept_once("level"))
            is_valid = expect("(") && parse_level() && expect(")");
        else if (accept_once("kind"))
            is_valid = expect("(") && parse_placement("kind") && expect(")");
        else if (accept_once("policy"))
            is_valid = expect("(") && parse_placement("policy") && expect(")");
        else
            return expect_end("level, kind, policy and concurrent, once each");
    }
    return false;
}

bool parser::parse_single_clauses() {
    for (bool is_valid = true; is_valid;) {
        if (accept_once("nowait"))
            result.nowait = true;
        else if (accept_once("copyprivate"))
            is_valid = parse_mentions(&result.copied);
        else if (!accept_once("local"))
            return expect_end("nowait, copyprivate and local, once each");
        else if (at_end() || *next != '(')
            result.is_all_local = true;
        else
            is_valid = parse_mentions(&result.local);
    }
    return false;
}

bool parser::parse() {
    for (auto [keyword, scope] : scopes) {
        if (accept_name(keyword)) {
            result.kind = directive::SCOPE;
            result.scope = scope;
            return parse_mentions(&result.mentions) && parse_scope_clauses();
        }
    }
    if (accept_name("single")) {
        result.kind = directive::SINGLE;
        return parse_mentions(&result.mentions) && parse_single_clauses();
    }
    if (accept_name("barrier")) {
        result.kind = directive::BARRIER;
        return parse_mentions(&result.mentions) && expect_end("no clause");
    }
    if (accept("end") && accept("single")) {
        name = "end single";
        result.kind = directive::END_SINGLE;
        return expect_end("no clause; nowait and the others go on the opening line");
    }
    error_at(result.location, "unknown HLS directive; expected node, numa, socket, cache, core, "
                              "single, end single or barrier after %<!$hls%>");
    return false;
}

} // namespace

bool parse_directive(const directive_text &source, directive *result) {
    *result = {};
    result->location = source.location;
    result->last = source.last;
    return parser(source.text.c_str(), *result).parse();
}

} // namespace hls::fortran
