// SPDX-License-Identifier: GPL-3.0-or-later
// The address of an HLS variable is known only at run time, so the linker cannot put it in static
// data. Each such element of an initialiser becomes zero, and a constructor stores its value:
//
//     struct view v = {4, &table[2]};    =>    struct view v = {4, 0};  ...  v.data = &table[2];
#include "gcc-plugin/calls.h"
#include "gcc-plugin/plugin.h"

#include <diagnostic-core.h>

namespace hls {

static tree build_store(tree decl, HOST_WIDE_INT offset, tree value) {
    // The member may be packed, and the store must alias it whatever its type.
    tree type = build_aligned_type(TYPE_MAIN_VARIANT(TREE_TYPE(value)), BITS_PER_UNIT);
    tree any_pointer = build_pointer_type_for_mode(char_type_node, ptr_mode, true);
    tree place =
        build2(MEM_REF, type, build_fold_addr_expr(decl), build_int_cst(any_pointer, offset));
    return build2(MODIFY_EXPR, type, place, value);
}

// `*value` initialises the bytes of `decl` from `offset` on.
static void extract_stores(tree decl, HOST_WIDE_INT offset, tree *value, tree *stores) {
    if (!mentions_variable(*value))
        return;
    tree type = TREE_TYPE(*value);
    if (TREE_CODE(*value) != CONSTRUCTOR || !AGGREGATE_TYPE_P(type)) {
        append_to_statement_list(build_store(decl, offset, *value), stores);
        *value = build_zero_cst(type);
        return;
    }
    HOST_WIDE_INT index = 0;
    for (constructor_elt &element : *CONSTRUCTOR_ELTS(*value)) {
        if (TREE_CODE(type) != ARRAY_TYPE) {
            extract_stores(decl, offset + int_byte_position(element.index), &element.value, stores);
            continue;
        }
        // C++ gives equal elements one range of indices, and may leave out the next index.
        bool is_range = element.index && TREE_CODE(element.index) == RANGE_EXPR;
        if (element.index)
            index = tree_to_shwi(is_range ? TREE_OPERAND(element.index, 0) : element.index);
        HOST_WIDE_INT last = is_range ? tree_to_shwi(TREE_OPERAND(element.index, 1)) : index;
        for (tree original = element.value; index <= last; index++) {
            element.value = unshare_expr(original);
            extract_stores(decl, offset + index * int_size_in_bytes(TREE_TYPE(type)),
                           &element.value, stores);
        }
    }
}

static tree take_stores(varpool_node *node) {
    tree decl = node->decl;
    tree stores = NULL_TREE;
    DECL_INITIAL(decl) = unshare_expr(DECL_INITIAL(decl));
    TREE_ADDRESSABLE(decl) = true;
    TREE_READONLY(decl) = false;
    extract_stores(decl, 0, &DECL_INITIAL(decl), &stores);
    const variable *item = find_variable(decl);
    return item ? build_once_per_instance(*item, stores) : stores;
}

static std::vector<varpool_node *> holders_of_addresses() {
    std::vector<varpool_node *> holders;
    varpool_node *node;
    FOR_EACH_DEFINED_VARIABLE(node) {
        if (!variables.empty() && mentions_variable(DECL_INITIAL(node->decl)))
            holders.push_back(node);
    }
    return holders;
}

void check_initializers() {
    // An address remembers whether it is constant, and GCC copies initialisers into code.
    auto refresh = [](tree *node, int *, void *) {
        if (TREE_CODE(*node) == ADDR_EXPR && mentions_variable(*node))
            TREE_CONSTANT(*node) = false;
        return NULL_TREE;
    };
    for (varpool_node *node : holders_of_addresses()) {
        tree decl = node->decl;
        walk_tree(&DECL_INITIAL(decl), refresh, nullptr, nullptr);
        // A constructor reaches only one thread's copy, and would overwrite a strong definition.
        bool is_weak = DECL_WEAK(decl) && !DECL_COMDAT(decl);
        if (DECL_THREAD_LOCAL_P(decl) || is_weak)
            error_at(DECL_SOURCE_LOCATION(decl),
                     "%s variable %qD cannot be initialized with the address of an HLS variable; "
                     "assign it at run time",
                     is_weak ? "weak" : "thread-local", decl);
    }
}

void move_initializers() {
    tree body = NULL_TREE;
    for (varpool_node *node : holders_of_addresses())
        append_to_statement_list(take_stores(node), &body);
    add_constructor(body, INITIALIZE_PRIORITY);
}

} // namespace hls
