// SPDX-License-Identifier: GPL-3.0-or-later
// Parses the pragmas:
//
//     #pragma hls node|numa|socket|cache|core (var, ...) [level(n|llc)] [kind(k)] [policy(p)]
//                                                        [concurrent]
//     #pragma hls single (var, ...) [nowait] [copyprivate(var, ...)] [local[(var, ...)]]
//     #pragma hls barrier (var, ...)
//
// Each function that returns false has reported an error; GCC then skips the rest of the line.
#include "gcc-plugin/c-family/c-family.h"
#include "gcc-plugin/cxx/cxx.h"
#include "gcc-plugin/placement.h"
#include "gcc-plugin/plugin.h"

namespace hls {
namespace {

struct token {
    cpp_ttype type;
    tree value;
    location_t location;

    bool is_word() const {
        return type == CPP_NAME || type == CPP_KEYWORD;
    }
    bool is(const char *word) const {
        return is_word() && id_equal(value, word);
    }
};

class parser {
  public:
    explicit parser(const char *name) : name(name), location(input_location) {
        advance();
    }
    void parse_scope(unsigned scope);
    void parse_single();
    void parse_barrier();

  private:
    const char *name;
    location_t location;
    token next = {};
    std::vector<mention> mentions;
    std::set<tree> clauses;

    token advance();
    bool accept(cpp_ttype type);
    bool expect(cpp_ttype type, const char *description);
    bool reject_clause(const char *allowed) const;
    bool parse_name();
    bool parse_variables();
    bool parse_level(unsigned *scope, token argument) const;
    bool parse_scope_clause(unsigned *scope, unsigned *flags);
    bool parse_synchronization(synchronization *directive);
    bool parse_single_clause(synchronization *single);
    bool is_first_use_of_clause();
};

token parser::advance() {
    token previous = next;
    next.type = pragma_lex(&next.value, &next.location);
    // A macro's tokens are reported where the pragma uses it.
    next.location = next.type == CPP_EOF ? location : expansion_point_location(next.location);
    return previous;
}

bool parser::accept(cpp_ttype type) {
    if (next.type != type)
        return false;
    advance();
    return true;
}

bool parser::expect(cpp_ttype type, const char *description) {
    if (accept(type))
        return true;
    error_at(next.location, "expected %qs in %<#pragma hls %s%>", description, name);
    return false;
}

bool parser::reject_clause(const char *allowed) const {
    if (next.is_word())
        error_at(next.location, "unknown clause %qE; %<#pragma hls %s%> takes %s", next.value, name,
                 allowed);
    else
        error_at(next.location, "expected a clause or the end of %<#pragma hls %s%>", name);
    return false;
}

bool parser::parse_name() {
    bool is_cxx = c_dialect_cxx();
    tree found = is_cxx && accept(CPP_SCOPE) ? cxx::global_scope() : NULL_TREE;
    token word = {};
    do {
        if (next.type != CPP_NAME) {
            error_at(next.location, "expected the name of a variable in %<#pragma hls %s%>", name);
            return false;
        }
        word = advance();
        if (is_cxx && next.type == CPP_LESS) {
            error_at(next.location, "%<#pragma hls%> takes no template arguments; name a class "
                                    "through an alias");
            return false;
        }
        found = found ? cxx::look_inside(found, word.value) : lookup_name(word.value);
        if (!found)
            error_at(word.location, "%qE is undeclared; the pragma must follow the declaration",
                     word.value);
        if (!found || found == error_mark_node)
            return false;
    } while (is_cxx && accept(CPP_SCOPE));
    if (!DECL_P(found) && !(is_cxx && cxx::is_dependent_name(found))) {
        error_at(word.location, "%qE is not a variable", word.value);
        return false;
    }
    mentions.push_back({found, word.location});
    return true;
}

bool parser::parse_variables() {
    if (!expect(CPP_OPEN_PAREN, "("))
        return false;
    do {
        if (!parse_name())
            return false;
    } while (accept(CPP_COMMA));
    return expect(CPP_CLOSE_PAREN, ")");
}

bool parser::parse_level(unsigned *scope, token argument) const {
    bool is_cache = *scope == HLS_SCOPE_CACHE;
    if (!is_cache && *scope != HLS_SCOPE_NUMA) {
        error_at(argument.location, "scope %qs has no levels; only %<cache%> and %<numa%> do",
                 name);
        return false;
    }
    if (is_cache && argument.is("llc")) {
        *scope = HLS_SCOPE_LAST_CACHE;
        return true;
    }
    bool is_number = argument.type == CPP_NUMBER && tree_fits_uhwi_p(argument.value);
    unsigned HOST_WIDE_INT level = is_number ? tree_to_uhwi(argument.value) : 0;
    if (level < 1 || level > HLS_MAX_LEVEL) {
        error_at(argument.location, "the level of %qs must be a number from 1 to %d%s", name,
                 HLS_MAX_LEVEL, is_cache ? ", or llc" : "");
        return false;
    }
    *scope += level - 1;
    return true;
}

bool parse_placement(token clause, token argument, unsigned *flags) {
    if (argument.is_word())
        return add_placement(argument.location, IDENTIFIER_POINTER(clause.value),
                             IDENTIFIER_POINTER(argument.value), flags);
    error_at(argument.location, "expected a name after %<%E(%>", clause.value);
    return false;
}

bool parser::parse_scope_clause(unsigned *scope, unsigned *flags) {
    if (next.is("concurrent")) {
        *flags |= HLS_VARIABLE_CONCURRENT;
        advance();
        return true;
    }
    if (!next.is("level") && !next.is("kind") && !next.is("policy"))
        return reject_clause("level, kind, policy and concurrent");
    token clause = advance();
    if (!expect(CPP_OPEN_PAREN, "("))
        return false;
    if (!(clause.is("level") ? parse_level(scope, next) : parse_placement(clause, next, flags)))
        return false;
    advance();
    return expect(CPP_CLOSE_PAREN, ")");
}

bool parser::is_first_use_of_clause() {
    if (!next.is_word() || clauses.insert(next.value).second)
        return true;
    error_at(next.location, "clause %qE appears twice", next.value);
    return false;
}

void parser::parse_scope(unsigned scope) {
    if (!parse_variables())
        return;
    unsigned flags = 0;
    while (next.type != CPP_EOF)
        if (!is_first_use_of_clause() || !parse_scope_clause(&scope, &flags))
            return;
    for (const mention &item : mentions)
        (c_dialect_cxx() ? cxx::give_scope : declare_scope)(item.location, item.decl, scope, flags);
    if (!c_dialect_cxx())
        add_probes(location);
}

bool parser::parse_synchronization(synchronization *directive) {
    if (!current_function_decl || !building_stmt_list_p() ||
        (c_dialect_cxx() && !cxx::is_among_statements())) {
        error_at(location, "%<#pragma hls %s%> must be inside a function", name);
        return false;
    }
    if (!parse_variables())
        return false;
    directive->location = location;
    if (c_dialect_cxx())
        return cxx::check_listed(mentions);
    for (const mention &item : mentions) {
        directive->listed.push_back(find_variable(item.decl));
        if (!directive->listed.back()) {
            report_not_shared(item);
            return false;
        }
        TREE_USED(item.decl) = DECL_READ_P(item.decl) = true;
    }
    return true;
}

void begin_c_single(const synchronization &single) {
    inject_c_loop(single.location, number_directive(single));
    add_probes(single.location);
}

void add_c_barrier(const synchronization &barrier) {
    add_stmt(build_barrier(barrier));
    add_probes(barrier.location);
}

bool parser::parse_single_clause(synchronization *single) {
    if (!next.is("nowait") && !next.is("copyprivate") && !next.is("local"))
        return reject_clause("nowait, copyprivate and local");
    token clause = advance();
    if (clause.is("nowait"))
        return single->nowait = true;
    if (clause.is("local") && next.type != CPP_OPEN_PAREN)
        return single->is_all_local = true;
    std::vector<mention> listed;
    listed.swap(mentions);
    bool is_valid = parse_variables();
    listed.swap(mentions);
    for (auto [decl, place] : listed) {
        if (!VAR_P(decl) && TREE_CODE(decl) != PARM_DECL && TREE_CODE(decl) != FIELD_DECL) {
            error_at(place, "%qE is not a variable", decl);
            return false;
        }
        TREE_USED(decl) = true;
        if (TREE_CODE(decl) != FIELD_DECL)
            DECL_READ_P(decl) = true;
        single->private_items.push_back({keep(decl), decl, clause.is("copyprivate")});
    }
    return is_valid;
}

void parser::parse_single() {
    synchronization single = {};
    if (!parse_synchronization(&single))
        return;
    while (next.type != CPP_EOF)
        if (!is_first_use_of_clause() || !parse_single_clause(&single))
            return;
    if (c_dialect_cxx())
        cxx::begin_single(single, mentions);
    else if (check_single(single))
        begin_c_single(single);
}

void parser::parse_barrier() {
    synchronization barrier = {};
    if (!parse_synchronization(&barrier))
        return;
    if (next.type != CPP_EOF)
        reject_clause("none");
    else if (c_dialect_cxx())
        cxx::add_barrier(barrier, mentions);
    else
        add_c_barrier(barrier);
}

struct pragma {
    const char *name;
    void (*parse)(parser &);
};

const pragma pragmas[] = {
    {"node", [](parser &line) { line.parse_scope(HLS_SCOPE_NODE); }},
    {"numa", [](parser &line) { line.parse_scope(HLS_SCOPE_NUMA); }},
    {"socket", [](parser &line) { line.parse_scope(HLS_SCOPE_SOCKET); }},
    {"cache", [](parser &line) { line.parse_scope(HLS_SCOPE_CACHE); }},
    {"core", [](parser &line) { line.parse_scope(HLS_SCOPE_CORE); }},
    {"single", [](parser &line) { line.parse_single(); }},
    {"barrier", [](parser &line) { line.parse_barrier(); }},
};

void handle_pragma(cpp_reader *, void *data) {
    const auto *which = static_cast<const pragma *>(data);
    if (pch_file) {
        // It would not be recorded, and the variable would be private.
        error("%<#pragma hls%> cannot be in a precompiled header; move it to another header");
    } else {
        parser line(which->name);
        which->parse(line);
    }
}

void (*handle_other_pragma)(cpp_reader *, location_t);

// GCC ignores what it does not know, so a misspelt scope would leave a variable private.
void handle_unknown_pragma(cpp_reader *reader, location_t location) {
    const cpp_token *space = cpp_peek_token(reader, 0);
    if (space->type == CPP_NAME && cpp_ideq(space, "hls"))
        error_at(location,
                 "unknown HLS pragma; expected node, numa, socket, cache, core, single or "
                 "barrier after %<#pragma hls%>");
    else if (handle_other_pragma)
        handle_other_pragma(reader, location);
}

void register_pragmas(void *, void *) {
    // This mode garbles the pragmas that it knows, and copies the others.
    if (flag_preprocess_only && cpp_get_options(parse_in)->directives_only)
        return;
    for (const pragma &item : pragmas)
        c_register_pragma_with_expansion_and_data("hls", item.name, handle_pragma,
                                                  const_cast<pragma *>(&item));
    if (!flag_preprocess_only) {
        cpp_callbacks *callbacks = cpp_get_callbacks(parse_in);
        handle_other_pragma = callbacks->def_pragma;
        callbacks->def_pragma = handle_unknown_pragma;
    }
}

} // namespace

void report_not_shared(const mention &item) {
    error_at(item.location,
             "%qD is not an HLS variable; give it a scope first, as in %<#pragma hls node(%E)%>",
             item.decl, DECL_NAME(item.decl));
}

void register_c_family(const char *plugin) {
    // As if from the command line: no event comes at a time when a macro can be defined.
    lang_hooks.handle_option(OPT_D, "_HLS=1", true, 0, UNKNOWN_LOCATION, nullptr);
    register_callback(plugin, PLUGIN_PRAGMAS, register_pragmas, nullptr);
    if (c_dialect_cxx()) {
        cxx::register_events(plugin);
        return;
    }
    register_callback(
        plugin, PLUGIN_PRE_GENERICIZE,
        [](void *function, void *) { finish_regions(static_cast<tree>(function)); }, nullptr);
}

} // namespace hls
