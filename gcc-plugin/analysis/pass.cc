// SPDX-License-Identifier: GPL-3.0-or-later
// The pass of `hlscc --analyze`: describes each function's pointers, calls and accesses as
// format.h says, and changes no code.
#include "gcc-plugin/analysis/analysis.h"
#include "gcc-plugin/plugin.h"
#include "gcc-plugin/variables.h"

#include <context.h>
#include <tree-cfg.h>

namespace hls::analysis {
namespace {

// A placement file need not name the frames of the C++ library, and reads better without them.
std::string frame_of(gcall *call) {
    expanded_location place = expand_location(gimple_location(call));
    if (!place.file || strstr(place.file, "/include/c++/"))
        return "";
    return std::string(lbasename(place.file)) + ':' + std::to_string(place.line);
}

// Neither the end of a loop nor a check that aborts makes what follows less likely.
bool is_choice(edge way) {
    if (EDGE_COUNT(way->src->succs) < 2)
        return false;
    for (edge other : way->src->succs)
        if ((other->flags & EDGE_COMPLEX) || loop_exit_edge_p(way->src->loop_father, other) ||
            (other != way && EDGE_COUNT(other->dest->succs) == 0))
            return false;
    return true;
}

// `factor` times the parameter at `position`, or alone if that is 0. A factor of 0 is no answer.
struct product {
    long factor, position;
};

product evaluate(tree value, int steps_left = 8) {
    if (tree_fits_shwi_p(value))
        return {tree_to_shwi(value), 0};
    if (TREE_CODE(value) != SSA_NAME || !INTEGRAL_TYPE_P(TREE_TYPE(value)) || steps_left == 0)
        return {};
    if (SSA_NAME_IS_DEFAULT_DEF(value)) {
        long position = position_of(SSA_NAME_VAR(value));
        return {position > 0, position};
    }
    gimple *statement = SSA_NAME_DEF_STMT(value);
    if (!is_gimple_assign(statement))
        return {};
    product left = evaluate(gimple_assign_rhs1(statement), steps_left - 1);
    if (gimple_assign_single_p(statement) || gimple_assign_cast_p(statement))
        return left;
    if (!gimple_assign_rhs2(statement))
        return {};
    product right = evaluate(gimple_assign_rhs2(statement), steps_left - 1);
    tree_code code = gimple_assign_rhs_code(statement);
    long result;
    if (code == MULT_EXPR && !(left.position && right.position) &&
        !__builtin_mul_overflow(left.factor, right.factor, &result))
        return {result, left.position + right.position};
    if (code == PLUS_EXPR && left.factor && right.factor && !left.position && !right.position &&
        !__builtin_add_overflow(left.factor, right.factor, &result))
        return {result, 0};
    return {};
}

class function_describer {
  public:
    void describe();

  private:
    long conditions_of(basic_block block);
    long expression_of(gimple *statement);
    void add_access(gimple *statement, tree reference, bool writes);
    void add_bulk_accesses(gcall *call);
    void add_argument(gcall *call, tree value, long position);
    void add_call(gcall *call);
    void add_statement(gimple *statement);

    description entries;
    motion_finder motions;
    std::map<basic_block, long> conditions;
    std::map<gimple *, long> expressions;
};

long function_describer::conditions_of(basic_block block) {
    std::vector<basic_block> unknown;
    for (; block && !conditions.count(block);
         block = get_immediate_dominator(CDI_DOMINATORS, block))
        unknown.push_back(block);
    long count = block ? conditions[block] : 0;
    for (auto step = unknown.rbegin(); step != unknown.rend(); ++step) {
        // The block after an `if` is also reached from its body, which is no choice.
        bool is_chosen = EDGE_COUNT((*step)->preds) > 0;
        for (edge way : (*step)->preds)
            is_chosen &= is_choice(way);
        conditions[*step] = count += is_chosen;
    }
    return count;
}

// The statements of one expression are joined by temporaries, and the last stands for them all.
long function_describer::expression_of(gimple *statement) {
    use_operand_p use;
    gimple *user;
    for (tree result; !expressions.count(statement) && (result = gimple_get_lhs(statement)) &&
                      TREE_CODE(result) == SSA_NAME && !SSA_NAME_VAR(result) &&
                      single_imm_use(result, &use, &user) && !is_a<gphi *>(user);)
        statement = user;
    return expressions.emplace(statement, expressions.size()).first->second;
}

void function_describer::add_access(gimple *statement, tree reference, bool writes) {
    tree base = REFERENCE_CLASS_P(reference) ? get_base_address(reference) : NULL_TREE;
    if (!base || (TREE_CODE(base) != MEM_REF && !(VAR_P(base) && is_global_var(base))))
        return;
    basic_block block = gimple_bb(statement);
    movement found = motions.of_reference(reference, block->loop_father);
    entries.add(HLS_ENTRY_ACCESS,
                {entries.address_of(reference), found.pattern, found.parameters, found.mover->num,
                 loop_depth(found.mover), writes, conditions_of(block), expression_of(statement)});
}

// memset and memcpy are loops of their own.
void function_describer::add_bulk_accesses(gcall *call) {
    bool copies = gimple_call_builtin_p(call, BUILT_IN_MEMCPY) ||
                  gimple_call_builtin_p(call, BUILT_IN_MEMMOVE);
    if (!copies && !gimple_call_builtin_p(call, BUILT_IN_MEMSET))
        return;
    basic_block block = gimple_bb(call);
    long expression = expression_of(call);
    for (unsigned index = 0; index <= copies; index++)
        entries.add(HLS_ENTRY_ACCESS,
                    {entries.value_of(gimple_call_arg(call, index)), HLS_PATTERN_SEQUENTIAL, 0,
                     number_of_loops(cfun) + expression, loop_depth(block->loop_father) + 1,
                     index == 0, conditions_of(block), expression});
}

void function_describer::add_argument(gcall *call, tree value, long position) {
    movement found = motions.of_value(value, gimple_bb(call)->loop_father);
    product number = evaluate(value);
    entries.add(HLS_ENTRY_ARGUMENT,
                {entries.value_of(value), found.pattern, found.parameters, found.mover->num,
                 loop_depth(found.mover), position, number.factor, number.position});
}

void function_describer::add_call(gcall *call) {
    add_bulk_accesses(call);
    long result = entries.new_value(), target = entries.value_of(gimple_call_fn(call));
    basic_block block = gimple_bb(call);
    entries.add(HLS_ENTRY_CALL,
                {result, target, loop_depth(block->loop_father), conditions_of(block)},
                frame_of(call));
    if (gimple_call_chain(call))
        add_argument(call, gimple_call_chain(call), 0);
    for (unsigned index = 0; index < gimple_call_num_args(call); index++)
        add_argument(call, gimple_call_arg(call, index), index + 1);
    if (tree receiver = gimple_call_lhs(call))
        entries.assign(receiver, result);
}

void function_describer::add_statement(gimple *statement) {
    auto *call = dyn_cast<gcall *>(statement);
    if (call && gimple_call_builtin_p(call, BUILT_IN_ASSUME_ALIGNED) && gimple_call_lhs(call)) {
        entries.assign(gimple_call_lhs(call), entries.value_of(gimple_call_arg(call, 0)));
    } else if (call && !gimple_call_internal_p(call)) {
        add_call(call);
    } else if (auto *leaving = dyn_cast<greturn *>(statement)) {
        tree result = gimple_return_retval(leaving);
        if (long value = result ? entries.value_of(result) : 0)
            entries.add(HLS_ENTRY_RETURN, {value});
    } else if (is_gimple_assign(statement) && !gimple_clobber_p(statement)) {
        tree target = gimple_assign_lhs(statement);
        if (POINTER_TYPE_P(TREE_TYPE(target)) || AGGREGATE_TYPE_P(TREE_TYPE(target)))
            for (unsigned index = 1; index < gimple_num_ops(statement); index++)
                entries.assign(target, entries.value_of(gimple_op(statement, index)));
        add_access(statement, gimple_assign_rhs1(statement), false);
        add_access(statement, target, true);
    }
}

void function_describer::describe() {
    tree decl = cfun->decl;
    bool is_main = DECL_NAME(decl) && MAIN_NAME_P(DECL_NAME(decl)) && TREE_PUBLIC(decl);
    entries.add(HLS_ENTRY_FUNCTION, {is_main || DECL_STATIC_CONSTRUCTOR(decl)}, symbol_of(decl));
    ipa_ref *alias;
    FOR_EACH_ALIAS(cgraph_node::get(decl), alias) {
        entries.add(HLS_ENTRY_ALIAS, {}, symbol_of(alias->referring->decl));
    }
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        for (auto position = gsi_start_phis(block); !gsi_end_p(position); gsi_next(&position)) {
            gphi *join = position.phi();
            if (POINTER_TYPE_P(TREE_TYPE(gimple_phi_result(join))))
                for (unsigned index = 0; index < gimple_phi_num_args(join); index++)
                    entries.assign(gimple_phi_result(join),
                                   entries.value_of(gimple_phi_arg_def(join, index)));
        }
        for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position))
            add_statement(gsi_stmt(position));
    }
    entries.publish();
}

// Initial values are described as a function that stores them.
void describe_globals(void *, void *) {
    description sizes, initializer;
    initializer.add(HLS_ENTRY_FUNCTION, {true});
    varpool_node *node;
    FOR_EACH_DEFINED_VARIABLE(node) {
        tree decl = node->decl;
        if (DECL_INITIAL(decl) && DECL_INITIAL(decl) != error_mark_node)
            initializer.initialize(initializer.address_of(decl), DECL_INITIAL(decl));
        // Constants stay in the pages of the program's file, which cannot be placed.
        const variable *shared = find_variable(decl);
        if (!DECL_NAME(decl) || !tree_fits_shwi_p(DECL_SIZE_UNIT(decl)) ||
            DECL_THREAD_LOCAL_P(decl) || (TREE_READONLY(decl) && !shared))
            continue;
        sizes.add(HLS_ENTRY_GLOBAL,
                  {tree_to_shwi(DECL_SIZE_UNIT(decl)), shared ? long(shared->scope) : -1},
                  symbol_of(decl));
        sizes.add(HLS_ENTRY_NAME, {}, IDENTIFIER_POINTER(DECL_NAME(decl)));
    }
    sizes.publish();
    initializer.publish();
}

const pass_data analysis_data = {
    GIMPLE_PASS, "hls-analysis", OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0,
};

struct analysis_pass : gimple_opt_pass {
    analysis_pass() : gimple_opt_pass(analysis_data, g) {
    }

    unsigned execute(function *) override {
        loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
        calculate_dominance_info(CDI_DOMINATORS);
        function_describer().describe();
        loop_optimizer_finalize();
        return 0;
    }
};

} // namespace
} // namespace hls::analysis

void hls::register_analysis(const char *plugin) {
    // At link time the objects bring their entries along.
    if (strcmp(lang_hooks.name, "GNU GIMPLE") == 0)
        return;
    // Before any optimisation, so that the advice follows the source at every -O level.
    register_pass_info pass = {new analysis::analysis_pass, "ssa", 1, PASS_POS_INSERT_AFTER};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &pass);
    register_callback(plugin, PLUGIN_ALL_IPA_PASSES_START, analysis::describe_globals, nullptr);
}
