// SPDX-License-Identifier: GPL-3.0-or-later
// Tells sequential, strided and random access apart, by the step that an address takes in a loop.
//
// GCC's scalar evolution proves steps, and before optimisation proves few: `a[i * n + j]` has none
// while `n` is a global that the loop might change. Advice needs only the likely step, so here
// memory keeps its value unless the loop assigns that very variable.
//
// A function's root loop stands for its callers' loops, in which the parameters may move.
#include "gcc-plugin/analysis/analysis.h"

namespace hls::analysis {

namespace {

const int deepest_expression = 200;
const int longest_cycle = 8;
const long longest_step = 1L << 30;

long size_of(tree type) {
    return COMPLETE_TYPE_P(type) ? MAX(int_size_in_bytes(type), 1) : 1;
}

// The step of a value that visits neighbours.
long unit_of(tree value) {
    return POINTER_TYPE_P(TREE_TYPE(value)) ? size_of(TREE_TYPE(TREE_TYPE(value))) : 1;
}

// Offsets are unsigned even when they go backwards.
bool is_small_number(tree value, long &number) {
    if (!value || TREE_CODE(value) != INTEGER_CST || !wi::fits_shwi_p(wi::to_wide(value)))
        return false;
    number = wi::to_wide(value).to_shwi();
    return -longest_step < number && number < longest_step;
}

// Fortran multiplies a first subscript by these fields of a descriptor, which mostly say that the
// array is contiguous.
bool is_first_stride(tree value, int steps_left = 4) {
    if (TREE_CODE(value) == COMPONENT_REF) {
        tree name = DECL_NAME(TREE_OPERAND(value, 1)), owner = TREE_OPERAND(value, 0);
        bool is_first = TREE_CODE(owner) == ARRAY_REF && integer_zerop(TREE_OPERAND(owner, 1));
        return lang_GNU_Fortran() && name && id_equal(name, is_first ? "stride" : "span");
    }
    if (TREE_CODE(value) != SSA_NAME || steps_left == 0)
        return false;
    gimple *statement = SSA_NAME_DEF_STMT(value);
    if (auto *join = dyn_cast<gphi *>(statement))
        return is_first_stride(gimple_phi_arg_def(join, 0), steps_left - 1);
    return (gimple_assign_single_p(statement) || gimple_assign_cast_p(statement)) &&
           is_first_stride(gimple_assign_rhs1(statement), steps_left - 1);
}

bool only_reads(gcall *call) {
    tree type = gimple_call_fntype(call);
    return (gimple_call_flags(call) & (ECF_CONST | ECF_PURE)) ||
           (type && TREE_CODE(type) == METHOD_TYPE &&
            TYPE_READONLY(TREE_TYPE(TREE_VALUE(TYPE_ARG_TYPES(type)))));
}

} // namespace

motion_finder::motion_finder() {
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position)) {
            tree target = gimple_get_lhs(gsi_stmt(position));
            for (loop_p loop = block->loop_father; target && DECL_P(target) && loop_outer(loop);
                 loop = loop_outer(loop))
                assigned.emplace(target, loop);
        }
    }
}

auto motion_finder::sum(motion first, motion second, int sign) -> motion {
    motion result = {std::max(first.kind, second.kind), first.step + sign * second.step,
                     first.parameters | second.parameters};
    // What is erratic by itself does not depend on the callers.
    for (const motion &part : {first, second})
        if (part.kind == motion::erratic && part.parameters == 0)
            return part;
    if (labs(result.step) > longest_step)
        return {std::max(result.kind, motion::unknown_step), 0, result.parameters};
    return result;
}

auto motion_finder::scrambled(motion input) -> motion {
    return input.kind == motion::still ? input : motion{motion::erratic, 0, input.parameters};
}

auto motion_finder::of_operation(tree_code code, tree first, tree second, loop_p loop) -> motion {
    motion left = of_tree(first, loop), right = of_tree(second, loop), both = sum(left, right);
    long number;
    switch (code) {
    CASE_CONVERT:
    case SSA_NAME:
    case PAREN_EXPR:
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR:
    case MIN_EXPR:
    case MAX_EXPR:
        return both;
    case MINUS_EXPR:
        return sum(left, right, -1);
    case NEGATE_EXPR:
        return sum({}, left, -1);
    case MULT_EXPR:
        if (is_first_stride(first) || is_first_stride(second))
            return both;
        if (is_small_number(second, number) || is_small_number(first, number))
            return sum({both.kind, both.step * number, both.parameters}, {});
        [[fallthrough]];
    case LSHIFT_EXPR:
        return both.kind == motion::still ? both : sum(both, {motion::unknown_step, 0, 0});
    // These wrap a counter around, or slow it down.
    case TRUNC_MOD_EXPR:
    case FLOOR_MOD_EXPR:
    case BIT_AND_EXPR:
    case TRUNC_DIV_EXPR:
    case EXACT_DIV_EXPR:
    case RSHIFT_EXPR:
        return left.kind == motion::known_step && right.kind == motion::still ? left
                                                                              : scrambled(both);
    default:
        return scrambled(both);
    }
}

auto motion_finder::of_address(tree reference, loop_p loop) -> motion {
    poly_int64 size, position;
    tree offset;
    machine_mode mode;
    int is_unsigned, is_reversed, is_volatile = 0;
    tree base = get_inner_reference(reference, &size, &position, &offset, &mode, &is_unsigned,
                                    &is_reversed, &is_volatile);
    return sum(of_tree(offset, loop),
               of_tree(TREE_CODE(base) == MEM_REF ? TREE_OPERAND(base, 0) : NULL_TREE, loop));
}

auto motion_finder::of_load(tree reference, loop_p loop) -> motion {
    // Most likely a counter whose address is taken, as any that Fortran passes on.
    if (assigned.count({reference, loop}))
        return {motion::known_step, unit_of(reference), 0};
    motion address = of_address(reference, loop);
    return address.kind == motion::known_step && address.step == 0 ? address : scrambled(address);
}

// A function that returns a pointer is taken for an accessor, such as C++'s `[]` and `*`.
auto motion_finder::of_call(gcall *call, loop_p loop) -> motion {
    motion arguments = {};
    for (unsigned index = 0; index < gimple_call_num_args(call); index++)
        arguments = sum(arguments, of_tree(gimple_call_arg(call, index), loop));
    tree result = gimple_call_lhs(call);
    if (!POINTER_TYPE_P(TREE_TYPE(result)))
        return only_reads(call) ? scrambled(arguments) : motion{motion::erratic, 0, 0};
    if (arguments.kind == motion::still && loop_outer(loop))
        arguments = {motion::known_step, 1, 0};
    return sum(
        {arguments.kind, arguments.step * MIN(unit_of(result), longest_step), arguments.parameters},
        {});
}

// What is added to `start` on the way to `value`.
auto motion_finder::of_cycle(tree value, gphi *start, loop_p loop, int steps_left) -> motion {
    const motion lost = {motion::erratic, 0, 0};
    if (TREE_CODE(value) != SSA_NAME || steps_left == 0)
        return lost;
    gimple *statement = SSA_NAME_DEF_STMT(value);
    if (statement == start)
        return {motion::known_step, 0, 0};
    // After `if (wanted) count++`, the longer step counts.
    if (auto *join = dyn_cast<gphi *>(statement); join && gimple_phi_num_args(join) == 2) {
        motion one = of_cycle(gimple_phi_arg_def(join, 0), start, loop, steps_left - 1);
        motion other = of_cycle(gimple_phi_arg_def(join, 1), start, loop, steps_left - 1);
        return {std::max(one.kind, other.kind), MAX(labs(one.step), labs(other.step)), 0};
    }
    if (!is_gimple_assign(statement))
        return lost;
    tree_code code = gimple_assign_rhs_code(statement);
    tree earlier = gimple_assign_rhs1(statement), added = gimple_assign_rhs2(statement);
    if (code == SSA_NAME || CONVERT_EXPR_CODE_P(code))
        return of_cycle(earlier, start, loop, steps_left - 1);
    if (code != PLUS_EXPR && code != POINTER_PLUS_EXPR && code != MINUS_EXPR)
        return lost;
    if (code == PLUS_EXPR && of_tree(earlier, loop).kind == motion::still)
        std::swap(earlier, added);
    long step = 0;
    motion increment = {is_small_number(added, step) ? motion::known_step : motion::unknown_step,
                        step, 0};
    if (of_tree(added, loop).kind != motion::still)
        return lost;
    return sum(of_cycle(earlier, start, loop, steps_left - 1), increment,
               code == MINUS_EXPR ? -1 : 1);
}

auto motion_finder::of_definition(gimple *statement, loop_p loop) -> motion {
    if (auto *call = dyn_cast<gcall *>(statement))
        return of_call(call, loop);
    if (gimple_assign_single_p(statement))
        return of_tree(gimple_assign_rhs1(statement), loop);
    if (is_gimple_assign(statement))
        return of_operation(gimple_assign_rhs_code(statement), gimple_assign_rhs1(statement),
                            gimple_assign_rhs2(statement), loop);
    auto *join = dyn_cast<gphi *>(statement);
    if (!join)
        return {motion::erratic, 0, 0};
    motion result = {};
    for (unsigned index = 0; index < gimple_phi_num_args(join); index++) {
        tree value = gimple_phi_arg_def(join, index);
        motion part = {};
        if (gimple_bb(join) != loop->header)
            part = of_tree(value, loop);
        else if (flow_bb_inside_loop_p(loop, gimple_phi_arg_edge(join, index)->src))
            part = of_cycle(value, join, loop, longest_cycle);
        // One way or the other, so the steps do not add up.
        part.step = labs(part.step) > labs(result.step) ? part.step - result.step : 0;
        result = sum(result, part);
    }
    return result;
}

auto motion_finder::of_name(tree name, loop_p loop) -> motion {
    if (SSA_NAME_IS_DEFAULT_DEF(name)) {
        tree variable = SSA_NAME_VAR(name);
        if (loop_outer(loop) || !variable || TREE_CODE(variable) != PARM_DECL)
            return {};
        return {motion::known_step, !POINTER_TYPE_P(TREE_TYPE(name)),
                HLS_PARAMETER_BIT(position_of(variable))};
    }
    gimple *statement = SSA_NAME_DEF_STMT(name);
    if (!flow_bb_inside_loop_p(loop, gimple_bb(statement)))
        return {};
    // A name that depends on itself in any other way than of_cycle knows stays erratic.
    auto [entry, is_new] = known.emplace(std::pair(name, loop), motion{motion::erratic, 0, 0});
    if (is_new && depth < deepest_expression) {
        depth++;
        entry->second = of_definition(statement, loop);
        depth--;
    }
    return entry->second;
}

auto motion_finder::of_tree(tree value, loop_p loop) -> motion {
    if (!value)
        return {};
    if (TREE_CODE(value) == SSA_NAME)
        return of_name(value, loop);
    if (TREE_CODE(value) == ADDR_EXPR)
        return of_address(TREE_OPERAND(value, 0), loop);
    if (DECL_P(value) || REFERENCE_CLASS_P(value))
        return of_load(value, loop);
    if (!UNARY_CLASS_P(value) && !BINARY_CLASS_P(value))
        return {};
    return of_operation(TREE_CODE(value), TREE_OPERAND(value, 0),
                        BINARY_CLASS_P(value) ? TREE_OPERAND(value, 1) : NULL_TREE, loop);
}

template <typename Find> movement motion_finder::search(loop_p loop, long unit, Find find) {
    motion found = find(loop);
    while (found.kind == motion::still && loop_outer(loop)) {
        loop = loop_outer(loop);
        found = find(loop);
    }
    if (found.kind == motion::still)
        return {HLS_PATTERN_STILL, 0, loop};
    if (found.kind == motion::erratic)
        return {HLS_PATTERN_RANDOM, found.parameters, loop};
    // Which parameters move is not known here, and so neither is the stride.
    bool is_dense =
        !loop_outer(loop) || (found.kind == motion::known_step && labs(found.step) <= unit);
    return {is_dense ? HLS_PATTERN_SEQUENTIAL : HLS_PATTERN_STRIDED, found.parameters, loop};
}

movement motion_finder::of_reference(tree reference, loop_p loop) {
    tree element = reference;
    while (handled_component_p(element) && TREE_CODE(element) != ARRAY_REF)
        element = TREE_OPERAND(element, 0);
    return search(loop, size_of(TREE_TYPE(element)),
                  [&](loop_p level) { return of_address(reference, level); });
}

movement motion_finder::of_value(tree value, loop_p loop) {
    return search(loop, unit_of(value), [&](loop_p level) { return of_tree(value, level); });
}

} // namespace hls::analysis
