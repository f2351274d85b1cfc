// SPDX-License-Identifier: GPL-3.0-or-later
// Ranks may store to the same bytes of `concurrent` data if they do so atomically, and the runtime
// tells that by the instruction. A relaxed or release store is a plain move, so in a file with HLS
// variables one that may reach them becomes an exchange.
#include "gcc-plugin/plugin.h"
#include "gcc-plugin/variables.h"

namespace hls {
namespace {

bool may_be_shared(tree pointer) {
    if (TREE_CODE(pointer) != ADDR_EXPR)
        return true;
    tree base = get_base_address(TREE_OPERAND(pointer, 0));
    return !base || !DECL_P(base) || find_variable(base);
}

void make_exchange(gcall *call) {
    built_in_function code = DECL_FUNCTION_CODE(gimple_call_fndecl(call));
    if (code < BUILT_IN_ATOMIC_STORE_1 || code > BUILT_IN_ATOMIC_STORE_8 ||
        !may_be_shared(gimple_call_arg(call, 0)))
        return;
    tree exchange = builtin_decl_explicit(static_cast<built_in_function>(
        BUILT_IN_ATOMIC_EXCHANGE_1 + (code - BUILT_IN_ATOMIC_STORE_1)));
    gimple_call_set_fndecl(call, exchange);
    gimple_call_set_fntype(call, TREE_TYPE(exchange));
    update_stmt(call);
}

} // namespace

void show_atomic_stores(function *body) {
    if (variables.empty())
        return;
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (gimple_call_builtin_p(gsi_stmt(at), BUILT_IN_NORMAL))
                make_exchange(as_a<gcall *>(gsi_stmt(at)));
    }
}

} // namespace hls
