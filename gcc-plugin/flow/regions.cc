// SPDX-License-Identifier: GPL-3.0-or-later
// Refuses a `single` that surely assigns a private variable which this file surely reads
// afterwards. For the rest it has the runtime watch the statement, and tells it where the locals
// are.
#include "gcc-plugin/flow/flow.h"

#include <tree-cfg.h>

namespace hls::flow {
namespace {

// Stops at the end of the statement, or where an exception leaves it.
void find_blocks(region *single) {
    std::vector<std::pair<basic_block, int>> pending = {{single->body, 1}};
    while (!pending.empty()) {
        auto [block, depth] = pending.back();
        pending.pop_back();
        if (block == EXIT_BLOCK_PTR_FOR_FN(cfun) || !single->blocks.insert(block).second)
            continue;
        for (auto each = gsi_start_bb(block); !gsi_end_p(each) && depth > 0; gsi_next(&each)) {
            if (calls(gsi_stmt(each), entry::statement_ends) && depth == 1)
                single->end = gsi_stmt(each);
            depth -= calls(gsi_stmt(each), entry::single_done) || single->end == gsi_stmt(each);
        }
        bool opens = false;
        for (auto each = gsi_start_bb(block); !gsi_end_p(each); gsi_next(&each))
            opens |= calls(gsi_stmt(each), entry::single);
        for (edge way : block->succs)
            if (depth > 0 && !(way->flags & EDGE_ABNORMAL))
                pending.emplace_back(way->dest, depth + (opens && way->flags & EDGE_TRUE_VALUE));
    }
}

// OpenMP copies a shared variable back after a parallel region, whether or not that has changed it.
bool is_assignment(const event &each) {
    gimple *statement = each.statement;
    tree source = is_gimple_assign(statement) ? gimple_assign_rhs1(statement) : NULL_TREE;
    tree base = source ? get_base_address(source) : NULL_TREE;
    if (base && DECL_P(base) && startswith(name_of(base), ".omp_data"))
        return false;
    return (each.kind == HLS_STEP_WRITE || each.kind == HLS_STEP_CHANGE) && each.where.depth == 1 &&
           gimple_get_lhs(statement) &&
           get_base_address(gimple_get_lhs(statement)) == each.where.root;
}

std::string name_in_source(const place &where) {
    std::string name;
    for (const member &each : members_of(where.root))
        if (each.offset <= where.offsets[0])
            name = each.name;
    return name;
}

class region_check {
  public:
    region_check(const outline &function, const region &single, const hls_program *program)
        : function(function), single(single), effects(hls_new_effects(program, single.symbol)) {
        const hls_place *first;
        size_t count = hls_changed_places(effects, &first);
        changed.assign(first, first + count);
    }
    ~region_check() {
        hls_free_effects(effects);
    }
    void refuse_assignments(const listing &file) const;
    void watch_locals(gimple_seq *before, gimple_seq *after) const;

  private:
    const outline &function;
    const region &single;
    hls_effects *effects;
    std::vector<hls_place> changed;

    bool is_changed(const place &where) const {
        return std::any_of(changed.begin(), changed.end(), [&](const hls_place &each) {
            return !memcmp(&each, static_cast<const hls_place *>(&where), sizeof each);
        });
    }
};

void region_check::refuse_assignments(const listing &file) const {
    std::set<std::string> refused;
    for (basic_block block = gimple_bb(single.end); single.blocks.count(block);
         block = get_immediate_dominator(CDI_DOMINATORS, block)) {
        for (const event &each : function.blocks[block->index]) {
            if (!is_assignment(each) || !is_changed(each.where))
                continue;
            const hls_step *read = hls_stale_read(effects, &each.where, HLS_SURELY);
            std::string name = name_in_source(each.where);
            if (!read || !refused.insert(name).second)
                continue;
            auto_diagnostic_group group;
            error_at(gimple_location(each.statement),
                     "%qs is private and is assigned inside %<single%>, which only one rank runs, "
                     "and is read afterwards; make it an HLS variable, or add %<copyprivate(%s)%>, "
                     "or %<local(%s)%> if only that rank needs it",
                     name.c_str(), name.c_str(), name.c_str());
            gimple *reader = file.statements[read - file.steps.data()];
            if (reader && gimple_has_location(reader))
                inform(gimple_location(reader), "the other ranks read its old value here");
        }
    }
}

gimple *copy_quietly(tree to, tree from) {
    gimple *copy = gimple_build_assign(to, from);
    gimple_set_no_warning(copy, true); // It may have no value yet.
    return copy;
}

// One that lives in a register stays there, and the runtime watches a copy.
void watch_local(const place &local, gimple_seq *before, gimple_seq *after) {
    tree watched = local.root;
    if (is_gimple_reg(watched)) {
        watched = create_tmp_var(TYPE_MAIN_VARIANT(TREE_TYPE(watched)));
        gimple_seq_add_stmt(before, copy_quietly(watched, local.root));
        gimple_seq_add_stmt(after, copy_quietly(watched, local.root));
    }
    TREE_ADDRESSABLE(watched) = true;
    for (const member &each : members_of(local.root))
        gimple_seq_add_stmt(
            before, gimple_build_call(runtime_function(entry::watch_local), 5,
                                      build_int_cstu(uint64_type_node, local.symbol),
                                      build_int_cstu(uint64_type_node, each.offset),
                                      build_int_cstu(uint64_type_node, each.size),
                                      build_fold_addr_expr(watched), build_text(each.name)));
}

// No file's table of globals has the address of these, so they are watched like locals.
const std::map<uint64_t, place> &unlisted_globals() {
    static const std::map<uint64_t, place> found = [] {
        std::map<uint64_t, place> globals;
        varpool_node *node;
        FOR_EACH_VARIABLE(node) {
            tree decl = node->decl;
            if (DECL_IN_SYSTEM_HEADER(decl) ? !strcmp(name_of(decl), "optind")
                                            : DECL_THREAD_LOCAL_P(decl) && !DECL_ARTIFICIAL(decl)) {
                place whole = place_named(symbol_of(decl));
                whole.root = decl;
                globals[whole.symbol] = whole;
            }
        }
        return globals;
    }();
    return found;
}

void region_check::watch_locals(gimple_seq *before, gimple_seq *after) const {
    std::map<uint64_t, place> locals = unlisted_globals();
    for (basic_block block : single.blocks)
        for (const event &each : function.blocks[block->index])
            if (each.where.symbol < HLS_FIRST_GLOBAL)
                locals[each.where.symbol] = each.where;
    for (hls_place each : changed) {
        if (each.depth > 1) // Another file may write further than is known here.
            each.size = HLS_UNKNOWN_SIZE;
        auto local = locals.find(each.symbol);
        if (local == locals.end() || !(hls_stale_read(effects, &each, HLS_POSSIBLY) ||
                                       hls_has_stale_load(effects, each, HLS_POSSIBLY)))
            continue;
        if (!VAR_P(local->second.root) || !DECL_HARD_REGISTER(local->second.root))
            watch_local(local->second, before, after);
        locals.erase(local);
    }
}

} // namespace

std::vector<region> find_regions() {
    static unsigned count;
    std::vector<region> found;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        for (auto each = gsi_start_bb(block); !gsi_end_p(each); gsi_next(&each)) {
            if (!calls(gsi_stmt(each), entry::single) || EDGE_COUNT(block->succs) != 2)
                continue;
            edge taken, skipped;
            extract_true_false_edges_from_block(block, &taken, &skipped);
            found.push_back({gsi_stmt(each),
                             block,
                             taken->dest,
                             skipped->dest,
                             {},
                             nullptr,
                             symbol_in_file("single " + std::to_string(count++))});
            find_blocks(&found.back());
        }
    }
    return found;
}

void check_region(const outline &function, const region &single, const listing &file,
                  const hls_program *program, bool refuses) {
    if (!single.end)
        return;
    gimple_seq before = nullptr, after = nullptr;
    unsigned flags = single.flags() | (refuses ? 0 : HLS_SINGLE_LOCAL);
    if (!(flags & HLS_SINGLE_LOCAL)) {
        region_check check(function, single, program);
        check.refuse_assignments(file);
        check.watch_locals(&before, &after);
    }
    gimple_seq_add_stmt(&before, gimple_build_call(runtime_function(entry::watch_statement), 2,
                                                   build_int_cstu(uint64_type_node, single.symbol),
                                                   build_int_cstu(uint32_type_node, flags)));
    gimple_seq_add_stmt(&after, gimple_build_call(runtime_function(entry::check_statement), 0));
    gsi_insert_seq_on_edge(find_edge(single.test, single.body), before);
    gimple_stmt_iterator end = gsi_for_stmt(single.end);
    gsi_insert_seq_before(&end, after, GSI_SAME_STMT);
}

} // namespace hls::flow
