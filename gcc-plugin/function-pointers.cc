// SPDX-License-Identifier: GPL-3.0-or-later
// Each rank has its own clone of the program, so a function pointer that one rank stored in shared
// data would run with that rank's globals. Any pointer may lead to shared data, even in a file
// without directives, so every function pointer is checked as it is loaded or cast:
//
//     f = s->callback;    =>    f = s->callback;
//                               if (hls_has_variables && f && f is outside this module's code)
//                                   f = hls_own_function(f);
//
// A check at the call instead would miss comparisons, and callbacks handed to libraries.
//
// The runtime also makes the pointers that it finds in shared data work for code that was built
// without the plugin (runtime/loader/neutral.c). The check turns those back.
//
// That covers virtual calls too. A C++ type without linkage is known by the address of its
// std::type_info, so those pointers are checked alike, and dynamic_cast gets the object's own.
#include "gcc-plugin/calls.h"
#include "gcc-plugin/plugin.h"
#include "gcc-plugin/target.h"

#include <gimple-fold.h>
#include <tree-cfg.h>
#include <tree-eh.h>
#include <tree-into-ssa.h>
#include <varasm.h>

namespace hls {

static bool is_function_pointer(tree value) {
    return POINTER_TYPE_P(TREE_TYPE(value)) && FUNC_OR_METHOD_TYPE_P(TREE_TYPE(TREE_TYPE(value)));
}

static bool is_type_info_pointer(tree value) {
    tree type = POINTER_TYPE_P(TREE_TYPE(value)) ? TREE_TYPE(TREE_TYPE(value)) : void_type_node;
    tree name = TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type));
    return TREE_CODE(type) == RECORD_TYPE && name && id_equal(name, "type_info");
}

static bool needs_guard(gimple *statement) {
    if (!is_gimple_assign(statement))
        return false;
    tree result = gimple_assign_lhs(statement);
    tree source = gimple_assign_rhs1(statement);
    if (TREE_CODE(result) != SSA_NAME)
        return false;
    if (!is_function_pointer(result))
        return is_type_info_pointer(result) && gimple_assign_load_p(statement);
    if (!gimple_assign_load_p(statement))
        return gimple_assign_rhs_code(statement) != COND_EXPR && !is_function_pointer(source)
                   ? !is_gimple_min_invariant(source)
                   : REFERENCE_CLASS_P(source);
    tree base = get_base_address(source);
    bool is_constant_table = VAR_P(base) && is_global_var(base) && TREE_READONLY(base);
    return !is_constant_table || find_variable(base);
}

// Every linker defines these in each module that asks for them.
static tree declare_linker_symbol(const char *name) {
    tree decl = build_decl(UNKNOWN_LOCATION, VAR_DECL, get_identifier(name), char_type_node);
    DECL_EXTERNAL(decl) = TREE_PUBLIC(decl) = TREE_ADDRESSABLE(decl) = true;
    DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = DECL_VISIBILITY_SPECIFIED(decl) = true;
    DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
    return keep(decl);
}

static tree build_is_foreign(gimple_seq *code, tree pointer) {
    static tree start = declare_linker_symbol("__ehdr_start");
    static tree end = declare_linker_symbol("_etext");
    auto compare = [&](tree_code relation, tree other) {
        return gimple_build(code, relation, boolean_type_node,
                            gimple_convert(code, pointer_sized_int_node, pointer),
                            gimple_convert(code, pointer_sized_int_node, other));
    };
    tree below = compare(LT_EXPR, build_fold_addr_expr(start));
    tree above = compare(GE_EXPR, build_fold_addr_expr(end));
    tree outside = gimple_build(code, BIT_IOR_EXPR, boolean_type_node, below, above);
    tree is_set = compare(NE_EXPR, null_pointer_node);
    return gimple_build(code, BIT_AND_EXPR, boolean_type_node, outside, is_set);
}

static tree build_has_variables(gimple_seq *code) {
    static tree flag;
    if (!flag) {
        flag = keep(build_decl(UNKNOWN_LOCATION, VAR_DECL, get_identifier("hls_has_variables"),
                               boolean_type_node));
        DECL_EXTERNAL(flag) = TREE_PUBLIC(flag) = DECL_ARTIFICIAL(flag) = true;
        DECL_IGNORED_P(flag) = DECL_VISIBILITY_SPECIFIED(flag) = true;
        declare_weak(flag);
    }
    tree value = make_ssa_name(boolean_type_node);
    gimple_seq_add_stmt(code, gimple_build_assign(value, flag));
    return value;
}

// Puts `test` at `position`, and returns a new block that is run if `condition` holds.
static basic_block add_detour(gimple_stmt_iterator position, gimple_seq test, tree condition,
                              profile_probability probability) {
    gsi_insert_seq_after(&position, test, GSI_CONTINUE_LINKING);
    return insert_cond_bb(
        gsi_bb(position), gsi_stmt(position),
        gimple_build_cond(NE_EXPR, condition, boolean_false_node, NULL_TREE, NULL_TREE),
        probability);
}

// Sets `result` to `mapped` after the detour that ends with this block, and else to `loaded`.
static void merge(tree result, basic_block detour, tree mapped, tree loaded) {
    basic_block after = single_succ(detour);
    gphi *phi = create_phi_node(result, after);
    for (edge way : after->preds)
        add_phi_arg(phi, way->src == detour ? mapped : loaded, way, UNKNOWN_LOCATION);
}

static void guard(gimple *load) {
    tree result = gimple_assign_lhs(load);
    tree loaded = make_ssa_name(TREE_TYPE(result));
    gimple_assign_set_lhs(load, loaded);
    update_stmt(load);

    gimple_stmt_iterator position = gsi_for_stmt(load);
    // Under -fnon-call-exceptions a load may end its block.
    if (stmt_ends_bb_p(load))
        position = gsi_start_bb(split_edge(find_fallthru_edge(gimple_bb(load)->succs)));
    gimple_seq test = nullptr;
    tree condition = build_has_variables(&test);
    basic_block checking = add_detour(position, test, condition, profile_probability::even());
    test = nullptr;
    condition = build_is_foreign(&test, loaded);
    basic_block detour =
        add_detour(gsi_start_bb(checking), test, condition, profile_probability::very_unlikely());

    gimple_seq mapping = nullptr;
    gcall *call = gimple_build_call(runtime_function(entry::own_function), 1, loaded);
    gimple_call_set_lhs(call, make_ssa_name(ptr_type_node));
    gimple_set_location(call, gimple_location(load));
    gimple_seq_add_stmt(&mapping, call);
    tree mapped = gimple_convert(&mapping, TREE_TYPE(result), gimple_call_lhs(call));
    position = gsi_start_bb(detour);
    gsi_insert_seq_after(&position, mapping, GSI_NEW_STMT);

    tree checked = make_ssa_name(TREE_TYPE(result));
    merge(checked, detour, mapped, loaded);
    merge(result, single_succ(detour), checked, loaded);
}

static bool is_dynamic_cast(gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && DECL_NAME(callee) && id_equal(DECL_NAME(callee), "__dynamic_cast");
}

// __dynamic_cast(object, source type, target type, hint)
static void adapt_dynamic_cast(gimple *cast) {
    gimple_stmt_iterator position = gsi_for_stmt(cast);
    for (unsigned index : {1, 2}) {
        gcall *call =
            gimple_build_call(runtime_function(entry::type_for_object), 2,
                              gimple_call_arg(cast, index), unshare_expr(gimple_call_arg(cast, 0)));
        gimple_call_set_lhs(call, make_ssa_name(const_ptr_type_node));
        gimple_set_location(call, gimple_location(cast));
        gimple_set_vuse(call, gimple_vuse(cast));
        gsi_insert_before(&position, call, GSI_SAME_STMT);
        gimple_call_set_arg(cast, index, gimple_call_lhs(call));
    }
    update_stmt(cast);
}

void guard_function_pointers(function *body) {
    if (!target_is_supported())
        return;
    std::vector<gimple *> loads;
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position)) {
            if (needs_guard(gsi_stmt(position)))
                loads.push_back(gsi_stmt(position));
            else if (is_dynamic_cast(gsi_stmt(position)))
                adapt_dynamic_cast(gsi_stmt(position));
        }
    }
    for (gimple *load : loads)
        guard(load);
    if (!loads.empty()) {
        mark_virtual_operands_for_renaming(body);
        update_ssa(TODO_update_ssa_only_virtuals);
    }
}

} // namespace hls
