// SPDX-License-Identifier: GPL-3.0-or-later
// Before GCC 12, the C parser ends this `if` after the pragma, and so would always run `work`:
//
//     if (ready)
//     #pragma hls single(table)
//         work();
//
// A handler cannot ask where it is. So it adds one probe to the current block itself, and has the
// parser read its twin next. Where the two do not end up side by side, the pragma is refused.
#include "gcc-plugin/c-family/c-family.h"

namespace hls {
namespace {

std::vector<location_t> pragmas; // By the number in their probes.
std::set<int> refused;

// A probe is a statement that calls the marker with nothing but a number.
bool is_probe(tree statement) {
    return TREE_CODE(statement) == CALL_EXPR && marker_call_in(statement) &&
           call_expr_nargs(statement) == 1;
}

// Then it has braces, and a probe might come before another declaration, which C89 forbids.
bool block_has_declaration() {
    for (auto position = tsi_start(cur_stmt_list); !tsi_end_p(position); tsi_next(&position))
        if (TREE_CODE(tsi_stmt(position)) == DECL_EXPR)
            return true;
    return false;
}

} // namespace

void add_probes(location_t location) {
    if (!C_PRAGMA_IS_A_STATEMENT || !building_stmt_list_p() || block_has_declaration())
        return;
    add_stmt(build_call_expr(single_marker(), 1, build_int_cst(integer_type_node, pragmas.size())));
    inject_c_call(location, pragmas.size());
    pragmas.push_back(location);
}

void remove_twin_probes(tree statements) {
    tree *previous = nullptr;
    for (auto position = tsi_start(statements); !tsi_end_p(position); tsi_next(&position)) {
        tree *current = tsi_stmt_ptr(position);
        if (TREE_CODE(*current) == DEBUG_BEGIN_STMT)
            continue;
        if (previous && is_probe(*previous) && is_probe(*current) &&
            marker_number(*previous) == marker_number(*current))
            *previous = *current = build_empty_stmt(UNKNOWN_LOCATION);
        previous = current;
    }
}

void refuse_lone_probe(tree statement) {
    if (is_probe(statement) && refused.insert(marker_number(statement)).second)
        error_at(pragmas[marker_number(statement)],
                 "before GCC 12, this pragma would be the whole body of the statement above; put "
                 "braces around that body");
}

} // namespace hls
