// SPDX-License-Identifier: GPL-3.0-or-later
// Declares the runtime's functions, and builds the statements that call them.
#include "gcc-plugin/calls.h"

#include <diagnostic-core.h>

#include "gcc-plugin/plugin.h"

namespace hls {

static std::map<entry, tree> declared;

tree declare_function(const char *name, tree type) {
    tree function = keep(build_fn_decl(name, type));
    if (lang_GNU_CXX())
        make_extern_c(function);
    return function;
}

// Not `leaf`: other ranks change this file's static variables during these calls.
template <typename... Trees>
static tree declare(const char *name, tree result, Trees... parameters) {
    return declare_function(name, build_function_type_list(result, parameters..., NULL_TREE));
}

static tree declare_entry(entry which) {
    tree number = uint32_type_node;
    tree pointer = const_ptr_type_node;
    switch (which) {
    case entry::attach:
        return declare("hls_attach", void_type_node, ptr_type_node, number);
    case entry::initialize:
        return declare("hls_initialize", boolean_type_node, pointer);
    case entry::initialize_done:
        return declare("hls_initialize_done", void_type_node, pointer);
    case entry::construct:
        return declare("hls_construct", boolean_type_node, pointer);
    case entry::construct_done:
        return declare("hls_construct_done", void_type_node, pointer, boolean_type_node);
    case entry::set_destructor:
        return declare("hls_set_destructor", void_type_node, pointer, pointer, pointer);
    case entry::release:
        return declare("hls_release", void_type_node, ptr_type_node);
    case entry::single:
        return declare("hls_single", boolean_type_node, number, pointer, pointer);
    case entry::single_nowait:
        return declare("hls_single_nowait", boolean_type_node, number, pointer, pointer);
    case entry::single_done:
        return declare("hls_single_done", void_type_node);
    case entry::barrier:
        return declare("hls_barrier", void_type_node, number, pointer);
    case entry::type_for_object: {
        tree function = declare("hls_type_for_object", pointer, pointer, pointer);
        DECL_PURE_P(function) = true;
        return function;
    }
    case entry::own_function:
        tree function = declare("hls_own_function", ptr_type_node, ptr_type_node);
        TREE_READONLY(function) = true;
        return function;
    }
    gcc_unreachable();
}

tree runtime_function(entry which) {
    tree &function = declared[which];
    if (!function)
        function = declare_entry(which);
    return function;
}

bool is_runtime_function(const_tree decl, entry which) {
    auto found = declared.find(which);
    return found != declared.end() && found->second == decl;
}

static tree site_of(location_t location) {
    expanded_location place = expand_location(location);
    std::string text = lbasename(place.file) + (":" + std::to_string(place.line));
    return build_string_literal(text.size() + 1, text.c_str());
}

tree address_of(const variable &item) {
    TREE_ADDRESSABLE(item.decl) = true;
    return fold_convert(const_ptr_type_node, build_fold_addr_expr(item.decl));
}

// if (enter) try { body } finally { leave }
static tree bracket(location_t location, tree enter, tree body, tree leave) {
    tree region = build2_loc(location, TRY_FINALLY_EXPR, void_type_node, body, leave);
    TREE_SIDE_EFFECTS(region) = true;
    return build3_loc(location, COND_EXPR, void_type_node, enter, region,
                      build_empty_stmt(location));
}

bool check_one_scope(const synchronization &single) {
    const variable *first = single.listed.front();
    for (const variable *other : single.listed) {
        if (other->scope == first->scope)
            continue;
        error_at(single.location,
                 "the variables of a %<single%> must have one scope, but %qD has %qs and %qD has "
                 "%qs; give each its own %<single%>",
                 first->decl, scope_name(first->scope).c_str(), other->decl,
                 scope_name(other->scope).c_str());
        return false;
    }
    return true;
}

tree build_single(const synchronization &single, tree body) {
    location_t location = single.location;
    const variable &first = *single.listed.front();
    tree enter = build_call(location, single.nowait ? entry::single_nowait : entry::single,
                            build_int_cst(uint32_type_node, first.scope), address_of(first),
                            site_of(location));
    return bracket(location, enter, body, build_call(location, entry::single_done));
}

tree build_barrier(const synchronization &barrier) {
    unsigned scopes = 0;
    for (const variable *item : barrier.listed)
        scopes |= 1U << item->scope;
    return build_call(barrier.location, entry::barrier, build_int_cst(uint32_type_node, scopes),
                      site_of(barrier.location));
}

tree build_once_per_instance(const variable &item, tree body) {
    return bracket(item.location, build_call(item.location, entry::initialize, address_of(item)),
                   body, build_call(item.location, entry::initialize_done, address_of(item)));
}

void add_constructor(tree body, int priority) {
    if (!body)
        return;
    cgraph_build_static_cdtor('I', body, priority);
    // Gives it a flow graph, which OpenMP offloading expects, and lists the variables it uses.
    symtab->process_new_functions();
}

} // namespace hls
