// SPDX-License-Identifier: GPL-3.0-or-later
// `single` and `barrier`. They become statements that need no declaration and open no construct,
// so that the user's code keeps its meaning. ASSOCIATE makes gfortran look the names up:
//
//     !$hls single(a, b)    =>    stop '!$hls 7'
//                                 associate (x => a); end associate; stop '!$hls 7'
//                                 associate (x => b); end associate; stop '!$hls 7'
//     !$hls end single      =>    stop '!$hls 8'
//
// In the trees these markers give way to the runtime's calls.
#include "gcc-plugin/fortran/fortran.h"

namespace hls::fortran {
namespace {

const std::string marker_prefix = "!$hls ";
constexpr int NONE = -1;

// A marker's number, and a region, is an index in `directives`.
std::vector<directive> directives;
std::vector<int> open_singles;
std::map<int, int> ends; // Of each single.

int marker_number(tree statement) {
    if (TREE_CODE(statement) != CALL_EXPR || call_expr_nargs(statement) == 0)
        return NONE;
    tree callee = get_callee_fndecl(statement);
    if (!callee || !TREE_THIS_VOLATILE(callee)) // STOP does not return.
        return NONE;
    tree text = tree_strip_nop_conversions(CALL_EXPR_ARG(statement, 0));
    text = TREE_CODE(text) == ADDR_EXPR ? get_base_address(TREE_OPERAND(text, 0)) : NULL_TREE;
    if (!text || TREE_CODE(text) != STRING_CST)
        return NONE;
    std::string value(TREE_STRING_POINTER(text), TREE_STRING_LENGTH(text));
    if (value.rfind(marker_prefix, 0) != 0)
        return NONE;
    unsigned long number = strtoul(&value[marker_prefix.size()], nullptr, 10);
    return number < directives.size() ? static_cast<int>(number) : NONE;
}

// Moves the statements before the next marker of that number to `taken`, and deletes the marker.
bool take_until(tree_stmt_iterator *position, int number, tree *taken) {
    tree_stmt_iterator marker = *position;
    while (!tsi_end_p(marker) && marker_number(tsi_stmt(marker)) != number)
        tsi_next(&marker);
    if (tsi_end_p(marker))
        return false;
    *taken = alloc_stmt_list();
    for (; position->ptr != marker.ptr; tsi_delink(position))
        append_to_statement_list_force(tsi_stmt(*position), taken);
    tsi_delink(position);
    return true;
}

// A member of a COMMON block stands for the block.
tree variable_in(tree statements) {
    auto visit = [](tree *node, int *, void *) {
        tree decl = VAR_P(*node) && DECL_HAS_VALUE_EXPR_P(*node)
                        ? get_base_address(DECL_VALUE_EXPR(*node))
                        : *node;
        return find_variable(decl) ? decl : NULL_TREE;
    };
    return walk_tree(&statements, visit, nullptr, nullptr);
}

// An array that is a dummy argument may be reached through `name.0`, and `use` may rename.
tree private_variable_in(tree statements, const std::string &name) {
    std::vector<tree> found;
    auto visit = [](tree *node, int *, void *data) {
        if ((VAR_P(*node) || TREE_CODE(*node) == PARM_DECL) && DECL_NAME(*node))
            static_cast<std::vector<tree> *>(data)->push_back(*node);
        return NULL_TREE;
    };
    walk_tree(&statements, visit, &found, nullptr);
    for (tree decl : found)
        if (get_name(decl) == name || startswith(get_name(decl), (name + ".").c_str()))
            return decl;
    for (tree decl : found)
        if (!DECL_ARTIFICIAL(decl) && !id_equal(DECL_NAME(decl), "hls_listed"))
            return decl;
    return NULL_TREE;
}

bool take_private_items(tree_stmt_iterator *position, int number, bool is_copied,
                        synchronization *single) {
    bool is_valid = true;
    for (const mention &item : is_copied ? directives[number].copied : directives[number].local) {
        tree statements = NULL_TREE;
        take_until(position, number, &statements);
        tree decl = private_variable_in(statements, item.name);
        if (!decl) {
            error_at(single->location, "%qs is not a variable%s", item.name.c_str(),
                     item.is_block ? "; list the members of the block" : "");
            is_valid = false;
            continue;
        }
        bool is_reference = lang_hooks.decls.omp_privatize_by_reference(decl);
        single->private_items.push_back(
            {decl, is_reference ? build_fold_indirect_ref(decl) : decl, is_copied});
    }
    return is_valid;
}

// Leaves `listed` empty after an error.
synchronization take_mentions(tree_stmt_iterator *position, int number) {
    const directive &source = directives[number];
    synchronization result = {};
    result.location = source.location;
    result.nowait = source.nowait;
    result.is_all_local = source.is_all_local;
    for (const mention &item : source.mentions) {
        tree statements = NULL_TREE;
        take_until(position, number, &statements);
        tree decl = item.is_block ? find_block(item.name) : variable_in(statements);
        std::string name = item.is_block ? "/" + item.name + "/" : item.name;
        if (const variable *found = find_variable(decl))
            result.listed.push_back(found);
        else
            error_at(source.location,
                     "%qs is not an HLS variable; give it a scope where it is declared, as in "
                     "%<!$hls node(%s)%>",
                     name.c_str(), name.c_str());
    }
    bool has_copied = take_private_items(position, number, true, &result);
    bool has_local = take_private_items(position, number, false, &result);
    if (!has_copied || !has_local || result.listed.size() < source.mentions.size())
        result.listed.clear();
    return result;
}

struct surroundings {
    int region = NONE;
    int of_case = NONE; // The region around the nearest SELECT.
    bool is_parallel = false;
};

struct jump {
    location_t location;
    tree label;
    int region;
};

class region_walk {
  public:
    void walk(tree *statement, surroundings inner);
    void check_gotos();

  private:
    surroundings around;
    location_t latest = UNKNOWN_LOCATION; // Some jumps have no location of their own.
    std::map<tree, int> label_regions;
    std::vector<jump> gotos;
    std::set<location_t> reported;

    bool visit(tree *statement);
    void visit_list(tree list);
    tree take_directive(tree_stmt_iterator *position, int number);
    void check_jump(location_t location, int from, int to);
};

void region_walk::walk(tree *statement, surroundings inner) {
    auto callback = [](tree *node, int *descend, void *self) {
        *descend = static_cast<region_walk *>(self)->visit(node);
        return NULL_TREE;
    };
    std::swap(around, inner);
    walk_tree_without_duplicates(statement, callback, this);
    around = inner;
}

void region_walk::check_jump(location_t location, int from, int to) {
    if (from == to || !reported.insert(location).second)
        return;
    // A region inside another has the higher index, and is the one to name.
    auto_diagnostic_group group;
    if (from > to)
        error_at(location, "this jumps out of a %<single%>; let it run to its %<end single%>");
    else
        error_at(location, "this jumps into a %<single%>; all ranks must pass its directive");
    inform(directives[MAX(from, to)].location, "the %<single%> is here");
}

// Returns what replaces the directive's statements, or null after an error.
tree region_walk::take_directive(tree_stmt_iterator *position, int number) {
    const directive &source = directives[number];
    synchronization listed = take_mentions(position, number);
    if (around.is_parallel)
        error_at(source.location, "this directive is inside an OpenMP parallel region, but only "
                                  "one thread of a rank may take part; move it outside");
    if (source.kind == directive::BARRIER)
        return listed.listed.empty() ? NULL_TREE : build_barrier(listed);
    tree body;
    if (!take_until(position, ends[number], &body)) {
        error_at(source.location, "this %<single%> and its %<end single%> must be in the same "
                                  "block of the same construct");
        return NULL_TREE;
    }
    surroundings inner = around;
    inner.region = number;
    walk(&body, inner);
    return !listed.listed.empty() && check_single(listed) ? build_single(listed, body) : NULL_TREE;
}

void region_walk::visit_list(tree list) {
    for (tree_stmt_iterator position = tsi_start(list); !tsi_end_p(position);) {
        int number = marker_number(tsi_stmt(position));
        if (number == NONE || directives[number].kind == directive::END_SINGLE) {
            walk(tsi_stmt_ptr(position), around);
            tsi_next(&position);
            continue;
        }
        tsi_delink(&position);
        if (tree replacement = take_directive(&position, number))
            tsi_link_before(&position, replacement, TSI_SAME_STMT);
    }
}

// Returns whether the statement's operands remain to be walked.
bool region_walk::visit(tree *statement) {
    tree node = *statement;
    surroundings inner = around;
    latest = EXPR_LOC_OR_LOC(node, latest);
    switch (TREE_CODE(node)) {
    case STATEMENT_LIST:
        visit_list(node);
        return false;
    case OMP_PARALLEL:
    case OMP_TEAMS:
        inner.is_parallel = true;
        walk(&OMP_BODY(node), inner);
        return false;
    case SWITCH_EXPR:
        inner.of_case = around.region;
        walk(&SWITCH_BODY(node), inner);
        return false;
    case CASE_LABEL_EXPR:
        check_jump(latest, around.of_case, around.region);
        return false;
    case RETURN_EXPR:
        check_jump(latest, around.region, NONE);
        return false;
    case LABEL_EXPR:
        label_regions[LABEL_EXPR_LABEL(node)] = around.region;
        return false;
    case GOTO_EXPR:
        gotos.push_back({latest, GOTO_DESTINATION(node), around.region});
        return false;
    case ADDR_EXPR:
        // An assigned GO TO may lead to any label that ASSIGN names.
        if (TREE_CODE(TREE_OPERAND(node, 0)) == LABEL_DECL)
            gotos.push_back({latest, TREE_OPERAND(node, 0), NONE});
        return false;
    case CALL_EXPR:
        // gfortran drops a branch whose condition is constant, and with it the opening marker.
        if (int number = marker_number(node); number != NONE && !seen_error())
            error_at(directives[number].location, "this %<end single%> and its %<single%> must be "
                                                  "in the same block of the same construct");
        return false;
    default:
        return true;
    }
}

void region_walk::check_gotos() {
    for (const jump &item : gotos) {
        auto target = label_regions.find(item.label);
        check_jump(item.location, item.region,
                   target == label_regions.end() ? NONE : target->second);
    }
}

} // namespace

void mark_synchronization(const directive &item) {
    int number = static_cast<int>(directives.size());
    directives.push_back(item);
    if (item.kind == directive::SINGLE) {
        open_singles.push_back(number);
    } else if (item.kind == directive::END_SINGLE) {
        if (open_singles.empty()) {
            error_at(item.location, "%<!$hls end single%> without %<!$hls single%>");
            return;
        }
        ends[open_singles.back()] = number;
        open_singles.pop_back();
    }
    std::string marker = "stop '" + marker_prefix + std::to_string(number) + "'";
    line *last = add_statement(item.last, marker);
    std::vector<mention> all = item.mentions;
    all.insert(all.end(), item.copied.begin(), item.copied.end());
    all.insert(all.end(), item.local.begin(), item.local.end());
    for (const mention &listed : all) {
        if (!listed.is_block) {
            last = add_statement(last, "associate (hls_listed => " + listed.name + ")");
            last = add_statement(last, "end associate");
        }
        last = add_statement(last, marker);
    }
}

void check_singles_end() {
    for (int number : open_singles)
        error_at(directives[number].location, "%<!$hls single%> without %<!$hls end single%>");
}

void build_regions() {
    if (directives.empty())
        return;
    // The parser has left these at odds.
    set_cfun(nullptr);
    current_function_decl = NULL_TREE;
    cgraph_node *node;
    FOR_EACH_FUNCTION(node) {
        if (!DECL_SAVED_TREE(node->decl))
            continue;
        push_cfun(DECL_STRUCT_FUNCTION(node->decl)); // Copying may need temporaries.
        region_walk regions;
        regions.walk(&DECL_SAVED_TREE(node->decl), {});
        regions.check_gotos();
        pop_cfun();
    }
}

} // namespace hls::fortran
