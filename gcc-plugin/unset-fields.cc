// SPDX-License-Identifier: GPL-3.0-or-later
// A structure that is built on the stack and then copied takes along whatever its unused pointers
// happen to hold. So a field counts as set only if this file assigns it and never copies its
// record.
#include "gcc-plugin/shapes.h"

namespace hls {

void field_uses::note_copy(tree type) {
    type = TYPE_MAIN_VARIANT(strip_array_types(type));
    if (TREE_CODE(type) != RECORD_TYPE)
        return;
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
        if (TREE_CODE(field) == FIELD_DECL && copied.insert(field).second)
            note_copy(TREE_TYPE(field));
}

static void add_fields(tree reference, std::set<tree> *fields) {
    for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
        if (TREE_CODE(reference) == COMPONENT_REF)
            fields->insert(TREE_OPERAND(reference, 1));
}

void field_uses::note(gimple *statement, bool copies_by_field) {
    tree target = gimple_get_lhs(statement);
    if (!target)
        return;
    add_fields(target, &assigned);
    tree source = gimple_assign_single_p(statement) ? gimple_assign_rhs1(statement) : target;
    if (TREE_CODE(source) != CONSTRUCTOR)
        note_copy(TREE_TYPE(target));
    if (copies_by_field && source != target)
        add_fields(source, &copied);
}

field_uses::field_uses() {
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
        tree name = DECL_NAME(node->decl);
        bool copies_by_field =
            DECL_CXX_CONSTRUCTOR_P(node->decl) || (name && id_equal(name, "operator="));
        basic_block block;
        FOR_EACH_BB_FN(block, node->get_fun()) {
            for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position))
                note(gsi_stmt(position), copies_by_field);
        }
    }
}

// libstdc++ sets its pointers, and a closure its captures.
bool field_uses::may_be_unset(tree field) const {
    const char *name = DECL_NAME(field) ? IDENTIFIER_POINTER(DECL_NAME(field)) : "";
    tree type = TREE_TYPE(field);
    bool is_always_set =
        TREE_CODE(type) == REFERENCE_TYPE ||
        (POINTER_TYPE_P(type) && (startswith(name, "_M_") || startswith(name, "__")));
    return !is_always_set && (!assigned.count(field) || copied.count(field));
}

} // namespace hls
