// SPDX-License-Identifier: GPL-3.0-or-later
// Which variables are HLS, and what keeps the optimisers from assuming too much about them.
#include "gcc-plugin/variables.h"

#include <diagnostic-core.h>

#include "gcc-plugin/placement.h"
#include "gcc-plugin/plugin.h"
#include "gcc-plugin/target.h"

#include <attribs.h>

namespace hls {

std::map<unsigned, variable> variables;

variable *find_variable(const_tree node) {
    if (!node || !VAR_P(node))
        return nullptr;
    auto found = variables.find(DECL_UID(node));
    return found == variables.end() ? nullptr : &found->second;
}

bool mentions_variable(tree expression) {
    auto visit = [](tree *node, int *, void *) { return find_variable(*node) ? *node : NULL_TREE; };
    return walk_tree(&expression, visit, nullptr, nullptr);
}

std::string scope_name(unsigned scope) {
    if (scope >= HLS_SCOPE_CACHE) {
        bool is_numa = scope >= HLS_SCOPE_NUMA;
        unsigned level = scope - (is_numa ? HLS_SCOPE_NUMA : HLS_SCOPE_CACHE) + 1;
        std::string name = is_numa ? "numa" : "cache";
        return level == 1 ? name : name + " level(" + std::to_string(level) + ")";
    }
    return scope == HLS_SCOPE_NODE     ? "node"
           : scope == HLS_SCOPE_SOCKET ? "socket"
           : scope == HLS_SCOPE_CORE   ? "core"
                                       : "cache level(llc)";
}

static const char *obstacle(tree decl) {
    if (!VAR_P(decl) && TREE_CODE(decl) != PARM_DECL)
        return "it is not a variable";
    if (!is_global_var(decl))
        return "it is automatic; declare it static";
    if (DECL_THREAD_LOCAL_P(decl))
        return "it is thread-local";
    if (DECL_HARD_REGISTER(decl))
        return "it lives in a register";
    if (lookup_attribute("section", DECL_ATTRIBUTES(decl)))
        return "it must lie in a named section";
    if (lookup_attribute("alias", DECL_ATTRIBUTES(decl)))
        return "it is an alias";
    if (lookup_attribute("omp declare target", DECL_ATTRIBUTES(decl)) ||
        lookup_attribute("omp declare target link", DECL_ATTRIBUTES(decl)))
        return "it is declared for an accelerator; map it in the target region instead";
    if (!target_is_supported())
        return "HLS supports only 64-bit x86 code";
    return nullptr;
}

static bool qualifies(location_t location, tree decl) {
    const char *reason = obstacle(decl);
    if (reason)
        error_at(location, "%qD cannot be an HLS variable: %s", decl, reason);
    return !reason;
}

void declare_scope(location_t location, tree decl, unsigned scope, unsigned flags) {
    if (!qualifies(location, decl))
        return;
    variable *known = find_variable(decl);
    if (!known) {
        variables[DECL_UID(decl)] = {keep(decl), location, scope, flags, {}, NULL_TREE};
    } else if (known->scope == scope) {
        merge_flags(location, known, flags);
    } else {
        auto_diagnostic_group group;
        error_at(location, "%qD cannot have scope %qs: it already has scope %qs", decl,
                 scope_name(scope).c_str(), scope_name(known->scope).c_str());
        inform(known->location, "its scope was given here");
    }
}

// What a later declaration may have added.
static void check_again(const variable &item) {
    if (!qualifies(item.location, item.decl))
        return;
    if (DECL_EXTERNAL(item.decl) && DECL_WEAK(item.decl) && !DECL_COMDAT(item.decl))
        error_at(item.location, "%qD cannot be an HLS variable: it is a weak reference", item.decl);
    unsigned index;
    alias_pair *pair;
    FOR_EACH_VEC_SAFE_ELT(alias_pairs, index, pair) {
        if (pair->target == DECL_NAME(item.decl) && DECL_FILE_SCOPE_P(item.decl))
            error_at(DECL_SOURCE_LOCATION(pair->decl), "HLS variable %qD cannot have an alias",
                     item.decl);
    }
}

void pin_variables() {
    if (variables.empty())
        return;
    for (auto &[uid, item] : variables) {
        check_again(item);
        // Other ranks read and write it, whatever this file does.
        TREE_ADDRESSABLE(item.decl) = true;
        if (!DECL_EXTERNAL(item.decl)) {
            TREE_READONLY(item.decl) = false; // Equal constants would be merged.
            DECL_PRESERVE_P(item.decl) = true;
            varpool_node::get_create(item.decl)->force_output = true;
        }
        // Its address is no link-time constant, so GCC must not build tables that hold it.
        DECL_DLLIMPORT_P(item.decl) = true;
    }
    // The link may run without the plugin, and would then make the variables private. Ordinary
    // object code is right either way, and links with the files that do use -flto.
    flag_lto = nullptr;
    flag_generate_lto = false;
}

} // namespace hls
