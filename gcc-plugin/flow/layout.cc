// SPDX-License-Identifier: GPL-3.0-or-later
// Writes a function's events and branches as one row of steps. Exceptions are left out.
//
// A loop is taken to run at least once. Otherwise a scratch array that one loop fills and the next
// reads would seem to be read with its old contents.
#include "gcc-plugin/flow/flow.h"

#include <cfgloop.h>

namespace hls::flow {
namespace {

std::vector<basic_block> successors_of(basic_block block) {
    std::vector<basic_block> found;
    for (edge way : block->succs)
        if (!(way->flags & (EDGE_EH | EDGE_ABNORMAL)))
            found.push_back(way->dest);
    return found;
}

bool is_exact_load(const event &each) {
    return each.kind == HLS_STEP_READ && !each.where.is_vague && each.statement &&
           gimple_assign_single_p(each.statement) &&
           !AGGREGATE_TYPE_P(TREE_TYPE(gimple_assign_rhs1(each.statement)));
}

class writer {
  public:
    writer(const outline &function, listing &file);
    void write();
    void write_detour();

  private:
    const outline &function;
    listing &file;
    size_t first;
    std::set<uint64_t> passed; // The locals that matter to a `single` in a callee.
    std::map<basic_block, uint32_t> starts;
    std::vector<std::pair<size_t, basic_block>> jumps;

    uint32_t number_of(const hls_place &where);
    void add(hls_step_kind kind, const hls_place &where = {}, gimple *statement = nullptr);
    void add_jump(basic_block to);
    const region *region_at(basic_block block) const;
    void write_names(uint64_t symbol);
    void write_events(basic_block block);
    basic_block write_first_test(basic_block from, basic_block to);
    void write_region(const region &single);
    void write_block(basic_block block);
};

writer::writer(const outline &function, listing &file)
    : function(function), file(file), first(file.steps.size()) {
    for (const events &block : function.blocks)
        for (const event &each : block)
            if (each.other)
                passed.insert(each.where.symbol);
}

uint32_t writer::number_of(const hls_place &where) {
    std::string bytes(reinterpret_cast<const char *>(&where), sizeof where);
    auto [known, is_new] = file.place_numbers.emplace(bytes, file.places.size());
    if (is_new)
        file.places.push_back(where);
    return known->second;
}

void writer::add(hls_step_kind kind, const hls_place &where, gimple *statement) {
    file.steps.push_back({kind, number_of(where), 0});
    file.statements.push_back(statement);
}

void writer::add_jump(basic_block to) {
    jumps.emplace_back(file.steps.size(), to);
    add(HLS_STEP_JUMP);
}

const region *writer::region_at(basic_block block) const {
    for (const region &single : function.regions)
        if (single.test == block)
            return &single;
    return nullptr;
}

void writer::write_events(basic_block block) {
    for (const event &each : function.blocks[block->index]) {
        uint64_t symbol = each.where.symbol;
        if (function.regions.empty() && symbol < HLS_FIRST_GLOBAL && !passed.count(symbol) &&
            (symbol >= HLS_FIRST_LOCAL || each.where.depth == 1))
            continue;
        add(each.kind, each.where, each.statement);
        file.steps.back().other = each.other ? number_of(each.other) : is_exact_load(each);
    }
}

// On the way into a loop, repeats what comes before its test. Returns where to go on.
basic_block writer::write_first_test(basic_block from, basic_block to) {
    class loop *entered = to->loop_father;
    if (!entered || entered->header != to || flow_bb_inside_loop_p(entered, from))
        return to;
    std::vector<basic_block> head = {to};
    std::vector<basic_block> next = successors_of(to);
    for (; next.size() == 1 && single_pred_p(next[0]); next = successors_of(next[0]))
        head.push_back(next[0]);
    if (next.size() != 2 || region_at(head.back()) ||
        flow_bb_inside_loop_p(entered, next[0]) == flow_bb_inside_loop_p(entered, next[1]))
        return to;
    for (basic_block block : head)
        write_events(block);
    return next[!flow_bb_inside_loop_p(entered, next[0])];
}

void writer::write_region(const region &single) {
    hls_place description = place_named(single.symbol);
    description.offsets[0] = tree_to_uhwi(gimple_call_arg(single.entry, 0));
    description.offsets[1] = single.flags();
    size_t head = file.steps.size();
    add(HLS_STEP_SINGLE, description);
    write_block(single.body);
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        if (single.blocks.count(block))
            write_block(block);
    }
    add(HLS_STEP_STATEMENT_END);
    file.steps[head].other = file.steps.size() - first;
    add_jump(write_first_test(single.test, single.after));
}

void writer::write_block(basic_block block) {
    if (starts.count(block))
        return;
    // Falling through needs no step.
    if (!jumps.empty() && jumps.back() == std::pair(file.steps.size() - 1, block)) {
        jumps.pop_back();
        file.steps.pop_back();
        file.statements.pop_back();
    }
    starts[block] = file.steps.size() - first;
    write_events(block);
    if (const region *single = region_at(block))
        return write_region(*single);
    std::vector<basic_block> next = successors_of(block);
    if (next.empty())
        add(HLS_STEP_STOP);
    for (size_t left = next.size(); left-- > 0;) {
        size_t fork = file.steps.size();
        if (left > 0)
            add(HLS_STEP_FORK);
        add_jump(write_first_test(block, next[left]));
        if (left > 0)
            file.steps[fork].other = file.steps.size() - first;
    }
}

void writer::write_names(uint64_t symbol) {
    add(HLS_STEP_FUNCTION, place_named(symbol));
    for (uint64_t alias : aliases_of(function.node))
        add(HLS_STEP_ALIAS, place_named(alias));
}

void writer::write_detour() {
    uint64_t callee = symbol_of(function.node->decl);
    write_names(symbol_in_file(std::to_string(callee)));
    int count = list_length(TYPE_ARG_TYPES(TREE_TYPE(function.node->decl)));
    for (int position = 0; position < count; position++) {
        add(HLS_STEP_PASS, parameter(position).pointee());
        file.steps.back().other = file.steps.back().place;
    }
    add(HLS_STEP_CALL, place_named(callee));
    add(HLS_STEP_RETURN);
    file.steps[first].other = file.steps.size() - first;
}

void writer::write() {
    write_names(symbol_of(function.node->decl));
    basic_block entry = ENTRY_BLOCK_PTR_FOR_FN(cfun);
    add_jump(write_first_test(entry, single_succ(entry)));
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        write_block(block);
    }
    starts[EXIT_BLOCK_PTR_FOR_FN(cfun)] = file.steps.size() - first;
    add(HLS_STEP_RETURN);
    for (auto [step, to] : jumps)
        file.steps[step].other = starts.at(to);
    file.steps[first].other = file.steps.size() - first;
}

} // namespace

void lay_out(const outline &function, listing *file) {
    writer(function, *file).write();
}

void lay_out_detour(cgraph_node *function, listing *file) {
    writer({function, {}, {}}, *file).write_detour();
}

} // namespace hls::flow
