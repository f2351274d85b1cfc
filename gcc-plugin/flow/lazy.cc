// SPDX-License-Identifier: GPL-3.0-or-later
// Finds branches that change what decides whether they run:
//
//     if (!is_ready) { fill(weights); is_ready = true; }          if (p) free(p);
//
// A rank that missed the first in a `single` takes it when it next comes by, and the second does
// no harm on a rank that has nothing to free. So neither test reads an old value by mistake.
#include "gcc-plugin/flow/flow.h"

namespace hls::flow {
namespace {

constexpr int DEEPEST_CALL = 3;
constexpr int LONGEST_TEST = 4;

using outlines = std::map<uint64_t, const outline *>;

bool is_change(const event &each) {
    return each.kind == HLS_STEP_WRITE || each.kind == HLS_STEP_CHANGE ||
           each.kind == HLS_STEP_PASS;
}

bool is_same(const place &one, const place &other) {
    return one.depth == other.depth && hls_place_leads_to(&one, &other);
}

bool lasts(const place &where) {
    return where.symbol >= HLS_FIRST_GLOBAL || (where.symbol < HLS_FIRST_LOCAL && where.depth > 1);
}

class guard_finder {
  public:
    guard_finder(outline &function, const outlines &file) : function(function), file(file) {
    }
    void examine(basic_block test);

  private:
    outline &function;
    const outlines &file;
    resolver names;

    events tested;
    bool guards_static = false; // It is GCC's test of whether a function's static is constructed.
    std::set<const outline *> callees;
    events inside;

    void trace(gimple *statement, int distance);
    void collect(const events &list, int depth);
    bool is_changed_outside(const place &where, basic_block branch) const;
    void examine_branch(basic_block branch);
    void add_before(const event &test, hls_step_kind kind, const place &where);
};

void guard_finder::trace(gimple *statement, int distance) {
    for (const event &each : function.blocks[gimple_bb(statement)->index])
        if (each.statement == statement && each.kind == HLS_STEP_READ)
            tested.push_back(each);
    for (unsigned index = 0; index < gimple_num_ops(statement); index++) {
        tree operand = gimple_op(statement, index);
        if (!operand || operand == gimple_get_lhs(statement))
            continue;
        tree base =
            get_base_address(TREE_CODE(operand) == ADDR_EXPR ? TREE_OPERAND(operand, 0) : operand);
        guards_static |= base && VAR_P(base) && startswith(name_of(base), "_ZGV");
        gimple *definition = names.definition_of(operand);
        if (definition && distance < LONGEST_TEST && names.is_used_once(operand))
            trace(definition, distance + 1);
    }
}

void guard_finder::collect(const events &list, int depth) {
    for (const event &each : list) {
        auto callee = each.kind == HLS_STEP_CALL ? file.find(each.where.symbol) : file.end();
        if (callee != file.end() && depth < DEEPEST_CALL && callees.insert(callee->second).second)
            for (const events &block : callee->second->blocks)
                collect(block, depth + 1);
        else if (depth == 0 || each.where.symbol >= HLS_FIRST_GLOBAL)
            inside.push_back(each);
    }
}

// Such as the state of a generator that is seeded in the branch.
bool guard_finder::is_changed_outside(const place &where, basic_block branch) const {
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        for (const event &each : function.blocks[block->index])
            if (is_change(each) && each.kind != HLS_STEP_PASS && is_same(each.where, where) &&
                !dominated_by_p(CDI_DOMINATORS, block, branch))
                return true;
    }
    return false;
}

void guard_finder::add_before(const event &test, hls_step_kind kind, const place &where) {
    events &list = function.blocks[gimple_bb(test.statement)->index];
    auto is_test = [&](const event &each) { return each.statement == test.statement; };
    list.insert(std::find_if(list.begin(), list.end(), is_test), {kind, where, {}, test.statement});
}

void guard_finder::examine_branch(basic_block branch) {
    inside.clear();
    callees.clear();
    bool may_be_lazy = std::any_of(tested.begin(), tested.end(),
                                   [](const event &each) { return lasts(each.where); });
    std::vector<basic_block> pending = {branch};
    while (!pending.empty()) {
        basic_block block = pending.back();
        pending.pop_back();
        collect(function.blocks[block->index], 0);
        for (block = may_be_lazy || guards_static ? first_dom_son(CDI_DOMINATORS, block) : nullptr;
             block; block = next_dom_son(CDI_DOMINATORS, block))
            pending.push_back(block);
    }
    for (const event &test : tested) {
        bool is_lazy = guards_static;
        for (const event &each : inside) {
            if (each.kind == HLS_STEP_FORGET && only_releases(each.statement) &&
                is_same(each.where, test.where) && gimple_bb(each.statement) == branch)
                add_before(test, HLS_STEP_FORGET, test.where);
            is_lazy |= lasts(test.where) && is_change(each) && is_same(each.where, test.where) &&
                       (each.kind == HLS_STEP_WRITE || is_gimple_call(test.statement));
        }
        if (!is_lazy)
            continue;
        for (const event &each : inside)
            if (is_change(each) && lasts(each.where) && !is_changed_outside(each.where, branch))
                add_before(test, HLS_STEP_RENEW, each.where);
        return;
    }
}

// Not where the ways join again. After `a || b` only tests lead to it.
bool is_branch(basic_block block) {
    for (edge way : block->preds) {
        gimple *last = gsi_stmt(gsi_last_nondebug_bb(way->src));
        if (!last || gimple_code(last) != GIMPLE_COND)
            return false;
    }
    return true;
}

void guard_finder::examine(basic_block block) {
    gimple *test = gsi_stmt(gsi_last_nondebug_bb(block));
    if (!test || gimple_code(test) != GIMPLE_COND)
        return;
    tested.clear();
    guards_static = false;
    trace(test, 0);
    if (guards_static)
        tested = {{HLS_STEP_READ, {}, {}, test}};
    for (edge way : block->succs)
        if (!tested.empty() && is_branch(way->dest))
            examine_branch(way->dest);
}

} // namespace

void find_lazy_setups(outline &function, const outlines &file) {
    guard_finder finder(function, file);
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        finder.examine(block);
    }
}

} // namespace hls::flow
