// SPDX-License-Identifier: GPL-3.0-or-later
// What one statement does to private places.
#include "gcc-plugin/flow/flow.h"

namespace hls::flow {
namespace {

// A call through a pointer may reach any function of this shape whose address is taken.
uint64_t symbol_of_shape(tree type, tree slot) {
    std::string shape = "(" + std::to_string(VOID_TYPE_P(TREE_TYPE(type)));
    if (slot && tree_fits_uhwi_p(slot))
        shape += " " + std::to_string(tree_to_uhwi(slot));
    // gfortran does not know the parameters of an EXTERNAL procedure.
    for (tree each = lang_GNU_Fortran() ? NULL_TREE : TYPE_ARG_TYPES(type); each;
         each = TREE_CHAIN(each)) {
        tree kind = TREE_VALUE(each);
        shape += VOID_TYPE_P(kind)      ? ""
                 : POINTER_TYPE_P(kind) ? "p"
                 : FLOAT_TYPE_P(kind)   ? "f"
                                        : "i";
    }
    return symbol_from(shape);
}

// Whether the value is only the target's old one plus something, as in `calls++`.
gimple *own_load(const resolver &names, gimple *statement, tree target) {
    for (int distance = 0; statement && is_gimple_assign(statement) && distance < 4; distance++) {
        tree source = gimple_assign_rhs1(statement);
        if (operand_equal_p(source, target, 0))
            return statement;
        statement = names.is_used_once(source) ? names.definition_of(source) : nullptr;
    }
    return nullptr;
}

} // namespace

const char *name_of(tree decl) {
    return decl && DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : "";
}

bool is_one_of(const char *name, std::initializer_list<const char *> names) {
    return std::any_of(names.begin(), names.end(),
                       [&](const char *each) { return !strcmp(name, each); });
}

bool calls(gimple *statement, entry which) {
    return is_gimple_call(statement) && is_runtime_function(gimple_call_fndecl(statement), which);
}

bool points_to_const(gimple *call, unsigned argument) {
    tree parameters = chain_index((int)argument, TYPE_ARG_TYPES(gimple_call_fntype(call)));
    tree type = parameters ? TREE_VALUE(parameters) : void_type_node;
    return POINTER_TYPE_P(type) && TYPE_READONLY(strip_array_types(TREE_TYPE(type)));
}

std::vector<uint64_t> aliases_of(cgraph_node *function) {
    std::vector<uint64_t> symbols;
    tree decl = function->decl;
    if (DECL_VIRTUAL_P(decl))
        symbols.push_back(symbol_of_shape(TREE_TYPE(decl), DECL_VINDEX(decl)));
    else if (function->address_taken && !DECL_ARTIFICIAL(decl))
        symbols.push_back(symbol_of_shape(TREE_TYPE(decl), NULL_TREE));
    ipa_ref *alias;
    FOR_EACH_ALIAS(function, alias) {
        if (TREE_PUBLIC(alias->referring->decl))
            symbols.push_back(symbol_from(alias->referring->asm_name()));
    }
    return symbols;
}

void recorder::add(hls_step_kind kind, const place &where, const place &other) {
    if (where)
        list.push_back({kind, where, other, statement});
}

void recorder::update(const place &where) {
    add(HLS_STEP_READ, where);
    add(HLS_STEP_CHANGE, where);
}

void recorder::read_address_of(tree reference) {
    for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
        if (TREE_CODE(reference) == ARRAY_REF)
            read(TREE_OPERAND(reference, 1));
    if (TREE_CODE(reference) == MEM_REF)
        read(TREE_OPERAND(reference, 0));
}

void recorder::read(tree value) {
    if (!value)
        return;
    read_address_of(TREE_CODE(value) == ADDR_EXPR ? TREE_OPERAND(value, 0) : value);
    add(HLS_STEP_READ, names.place_of(value));
}

// Takes back the read that a statement of this block has made of its first operand.
static void forget_read(events &list, gimple *load, const place &where) {
    auto is_that = [&](const event &each) {
        return each.statement == load && each.kind == HLS_STEP_READ &&
               each.where.depth == where.depth && hls_place_leads_to(&each.where, &where);
    };
    if (auto found = std::find_if(list.rbegin(), list.rend(), is_that); found != list.rend())
        list.erase(std::next(found).base());
}

void recorder::record_assignment() {
    tree target = gimple_assign_lhs(statement);
    place where = names.place_of(target);
    if (gimple_clobber_p(statement))
        return add(HLS_STEP_FORGET, where);
    for (unsigned index = 1; index < gimple_num_ops(statement); index++)
        read(gimple_op(statement, index));
    read_address_of(target);
    gimple *load = where ? own_load(names, statement, target) : nullptr;
    if (load)
        forget_read(list, load, where);
    add(load ? HLS_STEP_CHANGE : HLS_STEP_WRITE, where);
}

void recorder::pass(tree argument, unsigned position, bool is_const) {
    bool is_pointer = POINTER_TYPE_P(TREE_TYPE(argument));
    place inside = is_pointer ? parameter(position).pointee() : parameter(position);
    // A structure that is passed by value has been read, but may lead to more.
    if (is_pointer)
        add(is_const ? HLS_STEP_PASS_CONST : HLS_STEP_PASS, names.pointee_of(argument), inside);
    for (const stored_pointer &pointer : names.pointers_in(argument)) {
        inside.offsets[inside.depth - 1] = pointer.offset;
        add(HLS_STEP_PASS, names.pointee_of(pointer.value), inside.pointee());
    }
}

void recorder::call_back(tree function) {
    for (unsigned index = 0; index < gimple_call_num_args(statement); index++) {
        for (const stored_pointer &pointer : names.pointers_in(gimple_call_arg(statement, index))) {
            place inside = parameter(0).pointee();
            inside.offsets[1] = pointer.offset;
            add(HLS_STEP_PASS, names.pointee_of(pointer.value), inside.pointee());
        }
    }
    add(HLS_STEP_CALL, place_named(symbol_of(function)));
}

void recorder::record_call() {
    tree function = gimple_call_fndecl(statement);
    unsigned count = gimple_call_num_args(statement);
    if (only_releases(statement)) {
        tree pointer = gimple_call_arg(statement, 0);
        gimple *load = names.is_used_once(pointer) ? names.definition_of(pointer) : nullptr;
        place holder = names.place_of(
            load && gimple_assign_single_p(load) ? gimple_assign_rhs1(load) : pointer);
        if (load && holder)
            forget_read(list, load, holder);
        return add(HLS_STEP_FORGET, holder);
    }
    for (unsigned index = 0; index < count; index++)
        read(gimple_call_arg(statement, index));
    if (function && DECL_CXX_DESTRUCTOR_P(function) && count > 0)
        return add(HLS_STEP_FORGET, names.pointee_of(gimple_call_arg(statement, 0)));
    if (function && is_library_function(function))
        return record_library_call(*this, function);
    tree address = gimple_call_fn(statement);
    read(address);
    for (unsigned index = 0; index < count; index++)
        pass(gimple_call_arg(statement, index), index, points_to_const(statement, index));
    if (tree chain = gimple_call_chain(statement))
        pass(chain, CHAIN_POSITION, false);
    tree slot = TREE_CODE(address) == OBJ_TYPE_REF ? OBJ_TYPE_REF_TOKEN(address) : NULL_TREE;
    add(HLS_STEP_CALL,
        place_named(function ? symbol_of(function)
                             : symbol_of_shape(gimple_call_fntype(statement), slot)));
}

void recorder::record() {
    if (is_gimple_assign(statement))
        return record_assignment();
    if (calls(statement, entry::leave_local))
        return add(HLS_STEP_LOCAL, names.pointee_of(gimple_call_arg(statement, 0)));
    if (is_gimple_call(statement)) {
        if (gimple_call_internal_p(statement))
            return;
        record_call();
        if (tree target = gimple_call_lhs(statement)) {
            read_address_of(target);
            add(HLS_STEP_WRITE, names.place_of(target));
        }
    } else if (gimple_code(statement) == GIMPLE_COND) {
        read(gimple_cond_lhs(statement));
        read(gimple_cond_rhs(statement));
    } else if (gimple_code(statement) == GIMPLE_SWITCH || gimple_code(statement) == GIMPLE_RETURN) {
        read(gimple_op(statement, 0));
    }
}

} // namespace hls::flow
