// SPDX-License-Identifier: GPL-3.0-or-later
// The C parser of GCC 10 spells out each loop as it reads it. The marked ones are put back:
//
//     goto test; top: BODY test: if (marker(n)) goto top; else goto end;
//     =>    while (marker(n)) BODY
#include "gcc-plugin/c-family/c-family.h"

namespace hls {
namespace {

struct loop_labels {
    tree top;
    tree test;
    tree end;
};

bool is_label(tree statement, tree label) {
    return TREE_CODE(statement) == LABEL_EXPR && LABEL_EXPR_LABEL(statement) == label;
}

void restore_break_and_continue(tree *body, loop_labels labels) {
    auto visit = [](tree *node, int *, void *data) {
        const auto *labels = static_cast<loop_labels *>(data);
        tree target = TREE_CODE(*node) == GOTO_EXPR ? GOTO_DESTINATION(*node) : NULL_TREE;
        if (target == labels->test || target == labels->end) {
            location_t location = EXPR_LOCATION(*node);
            *node = make_node(target == labels->end ? BREAK_STMT : CONTINUE_STMT);
            SET_EXPR_LOCATION(*node, location);
        }
        return NULL_TREE;
    };
    walk_tree_without_duplicates(body, visit, &labels);
}

// The loop takes the place of its `if`.
void restore_loop(tree_stmt_iterator last) {
    tree branch = tsi_stmt(last);
    loop_labels labels = {GOTO_DESTINATION(COND_EXPR_THEN(branch)), NULL_TREE,
                          GOTO_DESTINATION(COND_EXPR_ELSE(branch))};
    tree_stmt_iterator position = last;
    while (!is_label(tsi_stmt(position), labels.top))
        tsi_prev(&position);
    tsi_prev(&position);
    gcc_assert(TREE_CODE(tsi_stmt(position)) == GOTO_EXPR);
    labels.test = GOTO_DESTINATION(tsi_stmt(position));
    tsi_delink(&position);
    tsi_delink(&position);

    tree body = alloc_stmt_list();
    for (; !is_label(tsi_stmt(position), labels.test); tsi_delink(&position))
        append_to_statement_list_force(tsi_stmt(position), &body);
    tsi_delink(&position);
    restore_break_and_continue(&body, labels);
    *tsi_stmt_ptr(last) =
        build_stmt(EXPR_LOCATION(branch), WHILE_STMT, COND_EXPR_COND(branch), body);
}

} // namespace

void restore_marked_loops(tree statements) {
    for (auto position = tsi_start(statements); !tsi_end_p(position); tsi_next(&position))
        if (TREE_CODE(tsi_stmt(position)) == COND_EXPR &&
            marker_call_in(COND_EXPR_COND(tsi_stmt(position))))
            restore_loop(position);
}

} // namespace hls
