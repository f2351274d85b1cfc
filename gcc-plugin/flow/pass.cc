// SPDX-License-Identifier: GPL-3.0-or-later
// Takes the file through the steps of flow.h.
#include "gcc-plugin/flow/flow.h"
#include "gcc-plugin/plugin.h"

// What runtime/flow needs of the runtime.
extern "C" void *hls_allocate(size_t count, size_t size) {
    return xcalloc(count, size);
}

extern "C" void *hls_resize(void *block, size_t count, size_t size) {
    return xrealloc(block, count * size);
}

namespace hls::flow {
namespace {

template <typename Work> void work_in(cgraph_node *node, Work work) {
    push_cfun(node->get_fun());
    work();
    free_dominance_info(CDI_DOMINATORS);
    pop_cfun();
}

outline outline_of(cgraph_node *node, std::set<tree> *written_globals) {
    outline function = {node, std::vector<events>(last_basic_block_for_fn(cfun)), find_regions()};
    resolver names;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        events &list = function.blocks[block->index];
        for (auto each = gsi_start_bb(block); !gsi_end_p(each); gsi_next(&each))
            recorder(names, gsi_stmt(each), list).record();
        for (const event &each : list)
            if (each.kind != HLS_STEP_READ && each.where.symbol >= HLS_FIRST_GLOBAL)
                written_globals->insert(each.where.root);
    }
    return function;
}

bool has_region(cgraph_node *node) {
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (is_runtime_function(call->callee->decl, entry::single))
            return true;
    return false;
}

void instrument(const outline &function, const listing &file, const hls_program *program,
                bool refuses) {
    if (!function.regions.empty())
        calculate_dominance_info(CDI_DOMINATORS);
    for (const region &single : function.regions)
        check_region(function, single, file, program, refuses);
    free_dominance_info(CDI_DOMINATORS);
    gsi_commit_edge_inserts();
    if (report_sequences() || !function.regions.empty())
        cgraph_edge::rebuild_edges();
}

} // namespace
} // namespace hls::flow

void hls::check_private_state(bool refuses) {
    using namespace flow;
    if (in_lto_p || seen_error())
        return;
    std::vector<outline> functions;
    std::set<tree> written_globals;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
        if (node->get_fun()->cfg && (!is_library_function(node->decl) || has_region(node)))
            work_in(node, [&] { functions.push_back(outline_of(node, &written_globals)); });
    }
    std::map<uint64_t, const outline *> by_symbol;
    for (const outline &function : functions)
        by_symbol[symbol_of(function.node->decl)] = &function;
    listing file;
    for (outline &function : functions) {
        work_in(function.node, [&] {
            calculate_dominance_info(CDI_DOMINATORS);
            find_lazy_setups(function, by_symbol);
            lay_out(function, &file);
        });
    }
    FOR_EACH_FUNCTION(node) {
        if (node->address_taken && !node->definition && !DECL_VIRTUAL_P(node->decl) &&
            !is_library_function(node->decl))
            lay_out_detour(node, &file);
    }
    const hls_file steps = {file.steps.data(), file.steps.size(), file.places.data(), nullptr, 0};
    const hls_file *const files[] = {&steps};
    hls_program *program = hls_new_program(files, 1);
    for (const outline &function : functions)
        work_in(function.node, [&] { instrument(function, file, program, refuses); });
    hls_free_program(program);
    if (!seen_error())
        publish(file, written_globals);
}
