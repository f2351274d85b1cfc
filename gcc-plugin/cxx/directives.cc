// SPDX-License-Identifier: GPL-3.0-or-later
// The pragmas in C++. A template's variable is only a pattern, so its scope is kept in an
// attribute, which instantiation copies. Each copy becomes an HLS variable when it is first seen.
#include "gcc-plugin/cxx/front-end.h"

#include <attribs.h>

namespace hls::cxx {
namespace {

// No source can spell it. Its arguments are those of declare_scope.
const char *const PENDING_SCOPE = "hls scope";

bool has_scopes;

// Whether a function is a coroutine shows only after its pragmas.
std::vector<mention> functions_with_pragmas;

// A block's `extern` declaration is a tree of its own.
tree real_variable(tree decl) {
    tree outer = VAR_P(decl) ? OUTER_DECLARATION(decl) : NULL_TREE;
    return outer && VAR_P(outer) ? outer : decl;
}

bool has_pending_scope(tree node) {
    return VAR_P(node) && lookup_attribute(PENDING_SCOPE, DECL_ATTRIBUTES(node));
}

void declare(location_t location, tree decl, unsigned scope, unsigned flags) {
    bool is_static = VAR_P(decl) && is_global_var(decl);
    const char *reason = nullptr;
    if (is_static && (DECL_HAS_VALUE_EXPR_P(decl) || DECL_DECOMPOSITION_P(decl)))
        reason = "it names a part of another object";
    else if (is_static && TYPE_REF_P(TREE_TYPE(decl)))
        reason = "it is a reference; share what it refers to";
    if (reason)
        error_at(location, "%qD cannot be an HLS variable: %s", decl, reason);
    else
        declare_scope(location, real_variable(decl), scope, flags);
}

void adopt(tree decl) {
    tree attributes = DECL_ATTRIBUTES(decl);
    DECL_ATTRIBUTES(decl) = remove_attribute(PENDING_SCOPE, copy_list(attributes));
    for (; (attributes = lookup_attribute(PENDING_SCOPE, attributes));
         attributes = TREE_CHAIN(attributes)) {
        auto argument = [&](int index) {
            return tree_to_uhwi(TREE_VALUE(chain_index(index, TREE_VALUE(attributes))));
        };
        declare(argument(0), decl, argument(1), argument(2));
    }
}

void adopt_all_in(tree *expression) {
    auto visit = [](tree *node, int *, void *) {
        if (TREE_CODE(*node) == DECL_EXPR && has_pending_scope(DECL_EXPR_DECL(*node)))
            adopt(DECL_EXPR_DECL(*node));
        else if (has_pending_scope(*node))
            adopt(*node);
        return NULL_TREE;
    };
    walk_tree_without_duplicates(expression, visit, nullptr);
}

// GCC 10 would leave some of a block's `extern` declarations as variables of their own.
void use_real_variables_in(tree *expression) {
    auto visit = [](tree *node, int *descend, void *seen) {
        *descend =
            !static_cast<hash_set<tree> *>(seen)->add(*node) && TREE_CODE(*node) != DECL_EXPR;
        if (find_variable(real_variable(*node)))
            *node = real_variable(*node);
        return NULL_TREE;
    };
    // Given this set, walk_tree would show only the first use of each variable.
    hash_set<tree> seen;
    walk_tree(expression, visit, &seen, nullptr);
}

void finish_declaration(void *data, void *) {
    tree decl = static_cast<tree>(data);
    if (!has_scopes || processing_template_decl)
        return;
    if (has_pending_scope(decl))
        adopt(decl);
    if (find_variable(decl))
        share_pending_constructors();
}

void finish_body(void *data, void *) {
    tree function = static_cast<tree>(data);
    if (has_scopes) {
        adopt_all_in(&DECL_SAVED_TREE(function));
        share_lifetimes(function);
    }
    finish_regions(function);
}

void note_function(location_t location) {
    if (current_function_decl)
        functions_with_pragmas.push_back({keep(current_function_decl), location});
}

// What the name would mean in an expression.
tree object_named(tree decl) {
    if (TREE_CODE(decl) == FIELD_DECL)
        return finish_non_static_data_member(decl, NULL_TREE, NULL_TREE);
    if (outer_automatic_var_p(decl))
        decl = process_outer_var_ref(decl, tf_warning_or_error, true);
    mark_used(decl);
    return convert_from_reference(decl);
}

tree build_marker_call(const synchronization &directive, const std::vector<mention> &mentions) {
    note_function(directive.location);
    releasing_vec arguments;
    vec_safe_push(arguments, build_int_cst(integer_type_node, number_directive(directive)));
    for (const mention &item : mentions) {
        tree name = real_variable(item.decl);
        if (VAR_P(name)) {
            mark_used(name);
            mark_exp_read(name);
        }
        vec_safe_push(arguments, cp_build_addressof(item.location, name, tf_warning_or_error));
    }
    for (const private_item &item : directive.private_items)
        vec_safe_push(arguments, cp_build_addressof(directive.location, object_named(item.decl),
                                                    tf_warning_or_error));
    return finish_call_expr(single_marker(), &arguments, false, false, tf_warning_or_error);
}

} // namespace

void register_events(const char *plugin) {
    register_callback(plugin, PLUGIN_FINISH_DECL, finish_declaration, nullptr);
    register_callback(plugin, PLUGIN_PRE_GENERICIZE, finish_body, nullptr);
}

tree global_scope() {
    return global_namespace;
}

tree look_inside(tree scope, tree name) {
    if (TREE_CODE(scope) == TYPE_DECL)
        scope = TREE_TYPE(scope);
    if (TYPE_P(scope) && dependent_scope_p(scope))
        return build_qualified_name(NULL_TREE, scope, name, false);
    if (TREE_CODE(scope) != NAMESPACE_DECL && !CLASS_TYPE_P(scope))
        return NULL_TREE;
    tree found =
        lookup_qualified_name(TYPE_P(scope) ? complete_type(scope) : scope, name, {}, false);
    return found == error_mark_node ? NULL_TREE : found;
}

bool is_dependent_name(tree found) {
    return TREE_CODE(found) == SCOPE_REF;
}

void give_scope(location_t location, tree decl, unsigned scope, unsigned flags) {
    has_scopes = true;
    note_function(location);
    if (is_dependent_name(decl)) {
        error_at(location, "%qE depends on a template parameter; give it its scope in its class",
                 decl);
    } else if (variable_template_p(decl)) {
        error_at(location,
                 "variable template %qE cannot be an HLS variable; make it a static member of a "
                 "class template",
                 DECL_NAME(decl));
    } else if (processing_template_decl && VAR_P(decl) && !DECL_NAMESPACE_SCOPE_P(decl) &&
               (!DECL_CLASS_SCOPE_P(decl) || dependent_type_p(DECL_CONTEXT(decl)))) {
        tree arguments = NULL_TREE;
        for (uint64_t value : std::initializer_list<uint64_t>{flags, scope, location})
            arguments = tree_cons(NULL_TREE, build_int_cstu(uint64_type_node, value), arguments);
        // GCC expects the attributes that depend on template parameters to come first.
        DECL_ATTRIBUTES(decl) = chainon(copy_list(DECL_ATTRIBUTES(decl)),
                                        build_tree_list(get_identifier(PENDING_SCOPE), arguments));
    } else {
        declare(location, decl, scope, flags);
        share_pending_constructors();
    }
}

bool is_among_statements() {
    return at_function_scope_p();
}

bool check_listed(const std::vector<mention> &mentions) {
    for (const mention &item : mentions) {
        if (!is_dependent_name(item.decl) && !has_pending_scope(item.decl) &&
            !find_variable(real_variable(item.decl))) {
            report_not_shared(item);
            return false;
        }
    }
    return true;
}

void begin_single(const synchronization &single, const std::vector<mention> &mentions) {
    inject_loop(single.location, build_marker_call(single, mentions));
}

void add_barrier(const synchronization &barrier, const std::vector<mention> &mentions) {
    finish_expr_stmt(build_marker_call(barrier, mentions));
}

} // namespace hls::cxx

void hls::make_extern_c(tree function) {
    retrofit_lang_decl(function);
    SET_DECL_LANGUAGE(function, lang_c);
}

bool hls::find_special_members(tree clause, tree type) {
    type = strip_array_types(type);
    if (!CLASS_TYPE_P(type) || trivially_copyable_p(type))
        return false;
    iloc_sentinel at_pragma(OMP_CLAUSE_LOCATION(clause));
    return !cxx_omp_create_clause_info(clause, type, false, true, true, true);
}

void hls::finish_cxx() {
    if (!cxx::has_scopes && cxx::functions_with_pragmas.empty())
        return;
    // GCC moves a coroutine's body to a function that it does not announce.
    for (const mention &item : cxx::functions_with_pragmas)
        if (DECL_COROUTINE_P(item.decl))
            error_at(item.location, "%<#pragma hls%> cannot be in a coroutine; move it to a "
                                    "function that the coroutine calls");
    cgraph_node *function;
    FOR_EACH_DEFINED_FUNCTION(function) {
        cxx::adopt_all_in(&DECL_SAVED_TREE(function->decl));
        cxx::use_real_variables_in(&DECL_SAVED_TREE(function->decl));
    }
    varpool_node *node;
    FOR_EACH_VARIABLE(node) {
        cxx::adopt_all_in(&node->decl);
        cxx::adopt_all_in(&DECL_INITIAL(node->decl));
        cxx::use_real_variables_in(&DECL_INITIAL(node->decl));
    }
}
