// SPDX-License-Identifier: GPL-3.0-or-later
// HLS variables stay ordinary globals through every optimisation on trees, so alias analysis and
// the vectoriser treat them as well as any other. Only then does each function fetch the address
// of the rank's instance, once, and go through it:
//
//     x = table[i];          =>    p = <access sequence>;  x = (*p)[i];
//     f(&table[2]);                q = &(*p)[2];           f(q);
#include "gcc-plugin/plugin.h"
#include "gcc-plugin/target.h"

#include <cfgloop.h>

namespace hls {
namespace {

// One variable in one function.
struct base {
    tree pointer;
    basic_block block;  // Dominates the uses seen so far.
    gimple_seq derived; // Computes the addresses that PHI nodes take.
};

class lowering {
  public:
    void rewrite_block(basic_block block);
    void define_pointers();

  private:
    std::map<unsigned, base> bases; // By DECL_UID.
    basic_block current = nullptr;  // Where the operand being rewritten is needed.
    gimple_seq prelude = nullptr;   // What must run before it.

    tree pointer_to(tree decl);
    void rewrite(tree *operand);
    void rewrite_statement(gimple_stmt_iterator *position);
    void rewrite_phi(gphi *phi);
};

tree lowering::pointer_to(tree decl) {
    base &item = bases[DECL_UID(decl)];
    if (!item.pointer) {
        item.pointer = make_ssa_name(build_pointer_type(TREE_TYPE(decl)));
        item.block = current;
        // The passes on RTL still ask what it may alias and how it is aligned.
        ptr_info_def *facts = get_ptr_info(item.pointer);
        pt_solution_set_var(&facts->pt, decl);
        set_ptr_info_alignment(facts, DECL_ALIGN_UNIT(decl), 0);
    }
    item.block = nearest_common_dominator(CDI_DOMINATORS, item.block, current);
    return item.pointer;
}

void lowering::rewrite(tree *operand) {
    auto visit = [](tree *place, int *descend, void *data) {
        auto *self = static_cast<lowering *>(data);
        tree node = *place;
        if (find_variable(node)) {
            *place = build_simple_mem_ref(self->pointer_to(node));
            TREE_THIS_VOLATILE(*place) = TREE_SIDE_EFFECTS(*place) = TREE_THIS_VOLATILE(node);
            TREE_THIS_NOTRAP(*place) = true;
        } else if (TREE_CODE(node) == ADDR_EXPR && find_variable(TREE_OPERAND(node, 0))) {
            *place = self->pointer_to(TREE_OPERAND(node, 0));
        } else if (TREE_CODE(node) == ADDR_EXPR && mentions_variable(node)) {
            // No longer a constant, so no longer valid as an operand.
            self->rewrite(&TREE_OPERAND(node, 0));
            recompute_tree_invariant_for_addr_expr(node);
            *place = make_ssa_name(TREE_TYPE(node));
            gimple_seq_add_stmt_without_update(&self->prelude, gimple_build_assign(*place, node));
        }
        *descend = *place == node;
        return NULL_TREE;
    };
    *operand = unshare_expr(*operand);
    walk_tree(operand, visit, this, nullptr);
}

void lowering::rewrite_statement(gimple_stmt_iterator *position) {
    gimple *statement = gsi_stmt(*position);
    bool changed = false;
    for (unsigned index = 0; index < gimple_num_ops(statement); index++) {
        tree *operand = gimple_op_ptr(statement, index);
        if (*operand && TREE_CODE(*operand) == TREE_LIST) // Of an asm.
            operand = &TREE_VALUE(*operand);
        if (!mentions_variable(*operand))
            continue;
        changed = true;
        // Debug information must not change the code.
        if (is_gimple_debug(statement))
            *operand = NULL_TREE;
        else
            rewrite(operand);
    }
    if (!changed)
        return;
    if (gimple_assign_single_p(statement))
        gimple_assign_set_rhs_code(statement, TREE_CODE(gimple_assign_rhs1(statement)));
    gsi_insert_seq_before(position, prelude, GSI_SAME_STMT);
    prelude = nullptr;
    update_stmt(statement);
}

// The arguments are constant addresses, which can be computed beside the pointer. That splits no
// edge.
void lowering::rewrite_phi(gphi *phi) {
    for (unsigned index = 0; index < gimple_phi_num_args(phi); index++) {
        tree argument = gimple_phi_arg_def(phi, index);
        if (!mentions_variable(argument))
            continue;
        tree decl = get_base_address(TREE_OPERAND(argument, 0));
        current = gimple_phi_arg_edge(phi, index)->src;
        rewrite(&argument);
        SET_PHI_ARG_DEF(phi, index, argument);
        gimple_seq_add_seq_without_update(&bases[DECL_UID(decl)].derived, prelude);
        prelude = nullptr;
    }
}

void lowering::rewrite_block(basic_block block) {
    for (gphi_iterator phis = gsi_start_phis(block); !gsi_end_p(phis); gsi_next(&phis))
        rewrite_phi(phis.phi());
    current = block;
    for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position))
        rewrite_statement(&position);
}

// Outside all loops, and not where setjmp returns.
basic_block hoist(basic_block block) {
    while (bb_loop_depth(block) > 0 || bb_has_abnormal_pred(block))
        block = get_immediate_dominator(CDI_DOMINATORS, block);
    return block;
}

void lowering::define_pointers() {
    for (auto &[uid, item] : bases) {
        gimple_seq code = nullptr;
        gimple_seq_add_stmt_without_update(&code, build_access(variables.at(uid), item.pointer));
        gimple_seq_add_seq_without_update(&code, item.derived);
        basic_block block = hoist(item.block);
        if (block == ENTRY_BLOCK_PTR_FOR_FN(cfun)) {
            gsi_insert_seq_on_edge_immediate(single_succ_edge(block), code);
        } else {
            gimple_stmt_iterator start = gsi_after_labels(block);
            gsi_insert_seq_before(&start, code, GSI_SAME_STMT);
        }
    }
}

} // namespace

void lower_accesses(function *body) {
    if (variables.empty())
        return;
    calculate_dominance_info(CDI_DOMINATORS);
    lowering pass;
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        pass.rewrite_block(block);
    }
    pass.define_pointers();
    free_dominance_info(CDI_DOMINATORS);
}

} // namespace hls
