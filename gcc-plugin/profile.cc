// SPDX-License-Identifier: GPL-3.0-or-later
// hlscc --profile. The pass comes after all optimisation on trees, so that it reports the loads and
// stores which the plain program makes, vectors included. The contract is in profile.h:
//
//     x = *p;    =>    if (lot(p) < limit) hls_profile_load(p);    x = *p;
#include "gcc-plugin/plugin.h"

#include <cfghooks.h>
#include <cfgloop.h>
#include <context.h>
#include <gimple-fold.h>
#include <gimplify-me.h>
#include <internal-fn.h>
#include <stringpool.h>
#include <target.h>
#include <tree-cfg.h>
#include <tree-into-ssa.h>
#include <tree-ssa-address.h>

#include "runtime/record/profile.h"

namespace hls {
namespace {

enum {
    // A local of this size is in a register or in the first cache.
    LARGEST_IGNORED_LOCAL = 256,
    // Of a longer access, each line is reported, and not just the first.
    LONGEST_PLAIN_ACCESS = 1 << HLS_PROFILE_LINE_BITS,
    // GCC leaves a longer copy to the C library, where the collector sees it. A shorter one may be
    // seen twice, but then hits.
    LONGEST_INLINE_COPY = 8192,
};

struct access {
    gimple *statement;
    tree address;
    unsigned HOST_WIDE_INT size;
    bool is_store;
};

tree limit_variable, load_function, store_function, range_function;

template <typename... Trees> tree declare_hook(const char *name, Trees... parameters) {
    tree type = build_function_type_list(void_type_node, parameters..., NULL_TREE);
    tree function = build_fn_decl(name, type);
    DECL_IS_NOVOPS(function) = true;
    DECL_ATTRIBUTES(function) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
    return keep(function);
}

void declare_runtime() {
    tree word = pointer_sized_int_node;
    load_function = declare_hook("hls_profile_load", word);
    store_function = declare_hook("hls_profile_store", word);
    range_function = declare_hook("hls_profile_range", word, word, boolean_type_node);
    tree name = get_identifier("hls_profile_limit");
    limit_variable = keep(build_decl(BUILTINS_LOCATION, VAR_DECL, name, word));
    TREE_PUBLIC(limit_variable) = DECL_EXTERNAL(limit_variable) = true;
    DECL_ARTIFICIAL(limit_variable) = DECL_VISIBILITY_SPECIFIED(limit_variable) = true;
    SET_DECL_ASSEMBLER_NAME(limit_variable, name); // Or C++ and Fortran would mangle it.
    varpool_node::get_create(limit_variable);
}

// Taking the address of anything else would move it out of its register.
bool is_in_memory(tree base) {
    if (!DECL_P(base))
        return TREE_CODE(base) == MEM_REF || TREE_CODE(base) == TARGET_MEM_REF;
    if (!VAR_P(base) || DECL_HARD_REGISTER(base))
        return false;
    return is_global_var(base) || int_size_in_bytes(TREE_TYPE(base)) > LARGEST_IGNORED_LOCAL;
}

// The smallest part around the reference that has an address.
tree addressable_part(tree reference) {
    for (tree part = reference; handled_component_p(part); part = TREE_OPERAND(part, 0))
        if (TREE_CODE(part) == BIT_FIELD_REF ||
            (TREE_CODE(part) == COMPONENT_REF && DECL_BIT_FIELD(TREE_OPERAND(part, 1))))
            reference = TREE_OPERAND(part, 0);
    return reference;
}

void add_reference(std::vector<access> &accesses, gimple *statement, tree reference,
                   bool is_store) {
    if (!REFERENCE_CLASS_P(reference) && !DECL_P(reference))
        return;
    tree base = get_base_address(reference);
    HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(reference));
    if (!base || !is_in_memory(base) || size <= 0 || size > LONGEST_INLINE_COPY ||
        !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))))
        return;
    tree part = unshare_expr(addressable_part(reference));
    if (DECL_P(base))
        TREE_ADDRESSABLE(base) = true;
    tree address = TREE_CODE(part) == TARGET_MEM_REF ? tree_mem_ref_addr(ptr_type_node, part)
                                                     : build_fold_addr_expr(part);
    accesses.push_back({statement, address, static_cast<unsigned HOST_WIDE_INT>(size), is_store});
}

void add_call(std::vector<access> &accesses, gcall *call) {
    auto add = [&](unsigned argument, unsigned HOST_WIDE_INT size, bool is_store) {
        accesses.push_back({call, unshare_expr(gimple_call_arg(call, argument)), size, is_store});
    };
    combined_fn function = gimple_call_combined_fn(call);
    if (function == CFN_MASK_LOAD || function == CFN_MASK_STORE)
        add(0, 1, function == CFN_MASK_STORE);
    bool copies = function == CFN_BUILT_IN_MEMCPY || function == CFN_BUILT_IN_MEMPCPY;
    if ((!copies && function != CFN_BUILT_IN_MEMSET) || !tree_fits_uhwi_p(gimple_call_arg(call, 2)))
        return;
    unsigned HOST_WIDE_INT size = tree_to_uhwi(gimple_call_arg(call, 2));
    if (size == 0 || size > LONGEST_INLINE_COPY)
        return;
    if (copies)
        add(1, size, false);
    add(0, size, true);
}

std::vector<access> find_accesses(function *body) {
    std::vector<access> accesses;
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position)) {
            gimple *statement = gsi_stmt(position);
            if (gimple_assign_single_p(statement) && !gimple_clobber_p(statement)) {
                add_reference(accesses, statement, gimple_assign_rhs1(statement), false);
                add_reference(accesses, statement, gimple_assign_lhs(statement), true);
            } else if (auto *call = dyn_cast<gcall *>(statement)) {
                add_call(accesses, call);
            }
        }
    }
    return accesses;
}

// Returns the test, which ends its block.
gcond *test_lot(gimple_stmt_iterator *position, tree address, tree limit) {
    tree word = pointer_sized_int_node;
    gimple_seq code = nullptr;
    tree lot = gimple_build(&code, RSHIFT_EXPR, word, address,
                            build_int_cst(integer_type_node, HLS_PROFILE_LOT_BITS));
    lot = gimple_build(&code, BIT_XOR_EXPR, word, lot, address);
    lot = gimple_build(&code, BIT_AND_EXPR, word, lot, build_int_cst(word, HLS_PROFILE_LOT_MASK));
    gimple_seq_add_stmt(&code, gimple_build_nop());
    gsi_insert_seq_before(position, code, GSI_SAME_STMT);
    return gimple_build_cond(LT_EXPR, lot, limit, NULL_TREE, NULL_TREE);
}

void instrument(const access &item, tree limit) {
    tree word = pointer_sized_int_node;
    gimple_stmt_iterator position = gsi_for_stmt(item.statement);
    tree address = force_gimple_operand_gsi(&position, fold_convert(word, item.address), true,
                                            NULL_TREE, true, GSI_SAME_STMT);
    gcall *call;
    if (item.size > LONGEST_PLAIN_ACCESS) {
        call = gimple_build_call(range_function, 3, address, build_int_cstu(word, item.size),
                                 constant_boolean_node(item.is_store, boolean_type_node));
    } else {
        call = gimple_build_call(item.is_store ? store_function : load_function, 1, address);
        gcond *test = test_lot(&position, address, limit);
        gsi_prev(&position);
        position = gsi_start_bb(insert_cond_bb(gsi_bb(position), gsi_stmt(position), test,
                                               profile_probability::very_unlikely()));
    }
    gimple_set_location(call, gimple_location(item.statement));
    gsi_insert_before(&position, call, GSI_SAME_STMT);
}

const pass_data profile_data = {
    GIMPLE_PASS, "hls-profile", OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0,
};

struct profile_pass : gimple_opt_pass {
    profile_pass() : gimple_opt_pass(profile_data, g) {
    }

    unsigned execute(function *body) override {
        std::vector<access> accesses = find_accesses(body);
        if (accesses.empty())
            return 0;
        if (!limit_variable)
            declare_runtime();
        free_dominance_info(CDI_DOMINATORS);
        tree limit = make_ssa_name(pointer_sized_int_node);
        gsi_insert_on_edge_immediate(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(body)),
                                     gimple_build_assign(limit, limit_variable));
        // From the end, since splitting a block takes as long as what follows the split.
        for (size_t end = accesses.size(), first; end > 0; end = first) {
            first = end - 1;
            if (first > 0 && accesses[first - 1].statement == accesses[first].statement)
                first--;
            for (size_t index = first; index < end; index++)
                instrument(accesses[index], limit);
        }
        mark_virtual_operands_for_renaming(body);
        return TODO_update_ssa;
    }
};

} // namespace

void register_profile(const char *plugin) {
    // A gather instruction would hide its addresses. Without it, each element is loaded alone.
    targetm.vectorize.builtin_gather = nullptr;
    targetm.vectorize.builtin_scatter = nullptr;
    register_pass_info pass = {new profile_pass, "optimized", 1, PASS_POS_INSERT_BEFORE};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &pass);
}

} // namespace hls
