// SPDX-License-Identifier: GPL-3.0-or-later
// Warns where private and shared data meet in a way that works on one rank and fails on two:
// a `single` assigns a private variable that the other ranks go on to read, or an HLS variable
// is given the address of a private one.
#include "gcc-plugin/calls.h"
#include "gcc-plugin/plugin.h"

#include <diagnostic-core.h>
#include <gimple-walk.h>
#include <tree-cfg.h>

namespace hls {
namespace {

bool is_private(tree node) {
    return node && (VAR_P(node) || TREE_CODE(node) == PARM_DECL) && !find_variable(node);
}

const char *callee_name(gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && DECL_NAME(callee) ? IDENTIFIER_POINTER(DECL_NAME(callee)) : "";
}

// Each item of a Fortran READ or WRITE is passed by address, to a call of its own.
bool is_fortran_item(const char *callee, bool is_output) {
    return startswith(callee, "_gfortran_transfer_") && endswith(callee, "_write") == is_output;
}

// Whether the call reads input into that argument.
bool is_input_into(gimple *call, unsigned argument) {
    const char *callee = callee_name(call);
    if (!strcmp(callee, "fread") || !strcmp(callee, "fgets"))
        return argument == 0;
    if (!strcmp(callee, "scanf") || !strcmp(callee, "fscanf") || !strcmp(callee, "sscanf"))
        return argument > 0;
    bool is_istream_member =
        !strcmp(callee, "operator>>") &&
        startswith(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(gimple_call_fndecl(call))), "_ZNSi");
    return argument == 1 && (is_istream_member || is_fortran_item(callee, false));
}

// gfortran loads this to free an allocatable array at the end. Using one loads its bounds too.
bool is_fortran_data_pointer(tree node) {
    return lang_GNU_Fortran() && TREE_CODE(node) == COMPONENT_REF &&
           POINTER_TYPE_P(TREE_TYPE(node)) &&
           DECL_NAME(TREE_OPERAND(node, 1)) == get_identifier("data");
}

// What a statement does with a variable, weakest first. Whoever gets its address may well
// overwrite it, as MPI_Bcast does.
enum class use {
    none,
    overwrites,
    reads
};

use use_in(gimple *statement, tree decl) {
    struct search {
        tree decl;
        use found;
    } state = {decl, gimple_get_lhs(statement) == decl ? use::overwrites : use::none};
    auto visit = [](tree *node, int *descend, void *data) {
        auto *walk = static_cast<walk_stmt_info *>(data);
        auto *state = static_cast<search *>(walk->info);
        if (TREE_CODE(*node) == ADDR_EXPR &&
            get_base_address(TREE_OPERAND(*node, 0)) == state->decl) {
            state->found = std::max(state->found, use::overwrites);
            *descend = false;
        } else if (is_fortran_data_pointer(*node) && !walk->is_lhs) {
            *descend = false;
        } else if (*node == state->decl) {
            state->found = std::max(state->found, walk->is_lhs ? use::overwrites : use::reads);
        }
        return NULL_TREE;
    };
    walk_stmt_info walk = {};
    walk.info = &state;
    if (!is_gimple_debug(statement))
        walk_gimple_op(statement, visit, &walk);
    bool is_printed = state.found != use::none && is_fortran_item(callee_name(statement), true);
    return is_printed ? use::reads : state.found;
}

gimple *read_in_other_function(tree decl) {
    varpool_node *node = is_global_var(decl) ? varpool_node::get(decl) : nullptr;
    ipa_ref *reference;
    for (unsigned index = 0; node && node->iterate_referring(index, reference); index++)
        if (reference->use == IPA_REF_LOAD && reference->referring->decl != cfun->decl)
            return reference->stmt;
    return nullptr;
}

bool ends_region(basic_block block) {
    for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position))
        if (is_gimple_call(gsi_stmt(position)) &&
            is_runtime_function(gimple_call_fndecl(gsi_stmt(position)), entry::single_done))
            return true;
    return false;
}

// The two ways on from a call to hls_single.
struct region {
    basic_block body;
    basic_block after;

    bool contains(basic_block block) const {
        if (!dominated_by_p(CDI_DOMINATORS, block, body))
            return false;
        // Not the handler of an exception that has left it.
        while (block != body) {
            block = get_immediate_dominator(CDI_DOMINATORS, block);
            if (ends_region(block))
                return false;
        }
        return true;
    }
};

// Follows the ranks that skip the region, until they read the variable or give it a value.
gimple *read_after(const region &single, tree decl) {
    std::vector<basic_block> pending = {single.after};
    std::set<basic_block> seen = {single.after, single.body};
    bool outlives_function = false;
    while (!pending.empty()) {
        basic_block block = pending.back();
        pending.pop_back();
        outlives_function |= block == EXIT_BLOCK_PTR_FOR_FN(cfun);
        use first = use::none;
        for (auto position = gsi_start_bb(block); !gsi_end_p(position) && first == use::none;
             gsi_next(&position)) {
            first = use_in(gsi_stmt(position), decl);
            if (first == use::reads)
                return gsi_stmt(position);
        }
        for (edge way : block->succs)
            if (first == use::none && seen.insert(way->dest).second)
                pending.push_back(way->dest);
    }
    return outlives_function ? read_in_other_function(decl) : nullptr;
}

void check_assignment(const region &single, gimple *statement, tree target,
                      std::set<tree> &checked) {
    tree decl = get_base_address(target);
    if (!is_private(decl) || DECL_ARTIFICIAL(decl) || !checked.insert(decl).second)
        return;
    gimple *read = read_after(single, decl);
    auto_diagnostic_group group;
    if (read && warning_at(gimple_location(statement), 0,
                           "%qD is assigned inside %<single%>, which only one rank runs, and is "
                           "read afterwards; make it an HLS variable or assign it outside",
                           decl))
        inform(gimple_location(read), "the other ranks read its old value here");
}

void check_assignments(const region &single, gimple *statement, std::set<tree> &checked) {
    if (gimple_get_lhs(statement) && !gimple_clobber_p(statement))
        check_assignment(single, statement, gimple_get_lhs(statement), checked);
    unsigned count = is_gimple_call(statement) ? gimple_call_num_args(statement) : 0;
    for (unsigned index = 0; index < count; index++) {
        tree argument = gimple_call_arg(statement, index);
        if (TREE_CODE(argument) == ADDR_EXPR && is_input_into(statement, index))
            check_assignment(single, statement, TREE_OPERAND(argument, 0), checked);
    }
}

void check_region(gimple *call) {
    basic_block block = gimple_bb(call);
    while (single_succ_p(block))
        block = single_succ(block);
    gimple *test = gsi_stmt(gsi_last_nondebug_bb(block));
    if (!test || gimple_code(test) != GIMPLE_COND)
        return;
    edge taken;
    edge skipped;
    extract_true_false_edges_from_block(block, &taken, &skipped);
    region single = {taken->dest, skipped->dest};
    calculate_dominance_info(CDI_DOMINATORS);
    std::set<tree> checked;
    FOR_EACH_BB_FN(block, cfun) {
        if (single.contains(block))
            for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position))
                check_assignments(single, gsi_stmt(position), checked);
    }
}

// Constants are the same on every rank, so it does not matter whose they are.
void check_stored_value(location_t location, tree holder, tree value) {
    auto visit = [](tree *node, int *, void *) {
        tree base =
            TREE_CODE(*node) == ADDR_EXPR ? get_base_address(TREE_OPERAND(*node, 0)) : NULL_TREE;
        return is_private(base) && !TREE_READONLY(base) ? base : NULL_TREE;
    };
    if (tree target = walk_tree(&value, visit, nullptr, nullptr))
        warning_at(location, 0,
                   "HLS variable %qD gets the address of %qD, which is private, so all ranks will "
                   "use the copy of one; make that an HLS variable too",
                   holder, target);
}

void check_statement(gimple *statement) {
    if (is_gimple_call(statement)) {
        tree callee = gimple_call_fndecl(statement);
        if (is_runtime_function(callee, entry::single))
            check_region(statement);
    } else if (gimple_assign_single_p(statement)) {
        tree holder = get_base_address(gimple_assign_lhs(statement));
        tree value = gimple_assign_rhs1(statement);
        if (find_variable(holder) && TREE_CODE(value) == ADDR_EXPR)
            check_stored_value(gimple_location(statement), holder, value);
    }
}

} // namespace

void warn_about_private_data() {
    if (variables.empty())
        return;
    for (auto &[uid, item] : variables)
        check_stored_value(DECL_SOURCE_LOCATION(item.decl), item.decl, DECL_INITIAL(item.decl));
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
        push_cfun(node->get_fun());
        basic_block block;
        FOR_EACH_BB_FN(block, cfun) {
            for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position))
                check_statement(gsi_stmt(position));
        }
        free_dominance_info(CDI_DOMINATORS);
        pop_cfun();
    }
}

} // namespace hls
