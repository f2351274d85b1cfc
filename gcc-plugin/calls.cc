// SPDX-License-Identifier: GPL-3.0-or-later
// Declares the runtime's functions, and builds the statements that call them.
#include "gcc-plugin/calls.h"

#include <diagnostic-core.h>
#include <varasm.h>

#include "gcc-plugin/copyprivate.h"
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

static tree weak(tree function) {
    declare_weak(function);
    return function;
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
        return declare("hls_enter_single", boolean_type_node, number, number, pointer,
                       pointer_sized_int_node, pointer, pointer);
    case entry::statement_ends:
        return declare("hls_statement_ends", void_type_node);
    case entry::offer_value:
        return declare("hls_offer_value", ptr_type_node, uint64_type_node);
    case entry::allocate_outside:
        return declare("hls_allocate_outside", void_type_node);
    case entry::offered_value:
        return declare("hls_offered_value", ptr_type_node, number, number, uint64_type_node,
                       pointer);
    case entry::withdraw_values:
        return declare("hls_withdraw_values", void_type_node);
    case entry::add_file:
        return weak(declare("hls_add_file", void_type_node, pointer));
    case entry::remove_file:
        return weak(declare("hls_remove_file", void_type_node, pointer));
    case entry::use_sequence:
        return weak(declare("hls_use_sequence", void_type_node, number, pointer_sized_int_node,
                            number, pointer));
    case entry::watch_local:
        return declare("hls_watch_local", void_type_node, uint64_type_node, uint64_type_node,
                       uint64_type_node, ptr_type_node, pointer);
    case entry::watch_statement:
        return declare("hls_watch_statement", void_type_node, uint64_type_node, number);
    case entry::leave_local:
        return declare("hls_leave_local", void_type_node, ptr_type_node, number);
    case entry::check_statement:
        return declare("hls_check_statement", void_type_node);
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

bool is_runtime_function(const_tree decl) {
    return std::any_of(declared.begin(), declared.end(),
                       [&](const auto &each) { return each.second == decl; });
}

bool is_runtime_function(const_tree decl, entry which) {
    auto found = declared.find(which);
    return found != declared.end() && found->second == decl;
}

tree build_text(const std::string &text) {
    return build_string_literal(text.size() + 1, text.c_str());
}

std::string site_of(location_t location) {
    expanded_location place = expand_location(location);
    return lbasename(place.file ? place.file : "") + (":" + std::to_string(place.line));
}

tree address_of(const variable &item) {
    TREE_ADDRESSABLE(item.decl) = true;
    return fold_convert(const_ptr_type_node, build_fold_addr_expr(item.decl));
}

tree address_of_object(tree object) {
    tree base = get_base_address(object);
    if (VAR_P(base) && DECL_HAS_VALUE_EXPR_P(base))
        mark_addressable(DECL_VALUE_EXPR(base));
    mark_addressable(object);
    return fold_convert(ptr_type_node, build_fold_addr_expr(unshare_expr(object)));
}

// if (enter) try { body } finally { leave } else otherwise
static tree bracket(location_t location, tree enter, tree body, tree leave,
                    tree otherwise = NULL_TREE) {
    tree region = build2_loc(location, TRY_FINALLY_EXPR, void_type_node, body, leave);
    TREE_SIDE_EFFECTS(region) = true;
    return build3_loc(location, COND_EXPR, void_type_node, enter, region,
                      otherwise ? otherwise : build_empty_stmt(location));
}

static bool check_one_scope(const synchronization &single) {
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

static bool check_private_items(const synchronization &single) {
    std::set<tree> seen;
    for (const private_item &item : single.private_items) {
        tree decl = item.decl;
        tree base =
            VAR_P(decl) && DECL_HAS_VALUE_EXPR_P(decl) ? DECL_VALUE_EXPR(decl) : item.object;
        const char *reason = nullptr;
        if (find_variable(get_base_address(base)))
            reason = "it is an HLS variable; list it after the word single";
        else if (!seen.insert(decl).second)
            reason = "it is listed twice";
        else if (item.is_copied)
            reason = single.nowait ? "that does not go with nowait; remove one of the two"
                                   : obstacle_to_copying(item);
        if (reason) {
            error_at(single.location, "%qD cannot be %qs: %s", decl,
                     item.is_copied ? "copyprivate" : "local", reason);
            return false;
        }
    }
    return true;
}

bool check_single(const synchronization &single) {
    return check_one_scope(single) && check_private_items(single);
}

static tree build_entry(const synchronization &single, unsigned flags) {
    std::set<const variable *> seen;
    std::string names;
    tree sum = build_zero_cst(pointer_sized_int_node);
    for (const variable *item : single.listed) {
        if (!seen.insert(item).second)
            continue;
        names += (names.empty() ? "" : ", ") + std::string(get_name(item->decl));
        sum = fold_build2(PLUS_EXPR, TREE_TYPE(sum), sum,
                          fold_convert(TREE_TYPE(sum), address_of(*item)));
    }
    const variable &first = *single.listed.front();
    return build_call(single.location, entry::single, build_int_cst(uint32_type_node, first.scope),
                      build_int_cst(uint32_type_node, flags), address_of(first), sum,
                      build_text(names), build_text(site_of(single.location)));
}

static tree build_region(const synchronization &single, unsigned flags, tree body, tree epilogue,
                         tree otherwise) {
    location_t location = single.location;
    tree statements = NULL_TREE;
    append_to_statement_list_force(body, &statements);
    append_to_statement_list_force(build_call(location, entry::statement_ends), &statements);
    append_to_statement_list_force(epilogue, &statements);
    return bracket(location, build_entry(single, flags), statements,
                   build_call(location, entry::single_done), otherwise);
}

// Of which a variable of that type may hold the handle.
static hls_sequence sequence_in(tree type) {
    tree name =
        POINTER_TYPE_P(type) ? TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(TREE_TYPE(type))) : nullptr;
    if (name && id_equal(name, "_IO_FILE"))
        return HLS_SEQUENCE_STREAM;
    if (TREE_CODE(type) != INTEGER_TYPE ||
        TYPE_PRECISION(type) != TYPE_PRECISION(integer_type_node))
        return HLS_SEQUENCE_NONE;
    return lang_GNU_Fortran() ? HLS_SEQUENCE_UNIT : HLS_SEQUENCE_DESCRIPTOR;
}

// Shows the checks what the clauses list.
static tree with_exemptions(const synchronization &single, tree body) {
    tree statements = NULL_TREE;
    append_to_statement_list_force(body, &statements);
    for (const private_item &item : single.private_items) {
        hls_sequence kind =
            item.is_copied ? HLS_SEQUENCE_NONE : sequence_in(TREE_TYPE(item.object));
        append_to_statement_list_force(build_call(single.location, entry::leave_local,
                                                  address_of_object(item.object),
                                                  build_int_cst(uint32_type_node, kind)),
                                       &statements);
    }
    return statements;
}

tree build_single(const synchronization &single, tree body) {
    unsigned flags =
        (single.nowait ? HLS_SINGLE_NOWAIT : 0) | (single.is_all_local ? HLS_SINGLE_LOCAL : 0);
    copying copies = build_copying(single);
    tree region =
        build_region(single, flags, with_exemptions(single, body), copies.offer, copies.take);
    if (!copies.withdraw)
        return region;
    tree both = NULL_TREE;
    append_to_statement_list_force(region, &both);
    append_to_statement_list_force(
        build_region(single, HLS_SINGLE_LOCAL, copies.withdraw, NULL_TREE, NULL_TREE), &both);
    return both;
}

tree build_barrier(const synchronization &barrier) {
    unsigned scopes = 0;
    for (const variable *item : barrier.listed)
        scopes |= 1U << item->scope;
    return build_call(barrier.location, entry::barrier, build_int_cst(uint32_type_node, scopes),
                      build_text(site_of(barrier.location)));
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
