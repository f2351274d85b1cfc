// SPDX-License-Identifier: GPL-3.0-or-later
// Turns the marked loops of a parsed function into `single` regions, and rejects the jumps that
// would take a rank into or out of one unseen.
#include "gcc-plugin/c-family/c-family.h"
#include "gcc-plugin/plugin.h"

namespace hls {
namespace {

tree marker;
std::vector<synchronization> directives;

struct statement_start {
    location_t location;
    bool may_be_declaration;
};
std::map<int, statement_start> starts; // By directive.

// What surrounds a statement. Regions are indices in `directives`.
constexpr int NO_REGION = -1;
struct surroundings {
    int region = NO_REGION;
    // The regions around the targets of these statements.
    int of_return = NO_REGION;
    int of_break = NO_REGION;
    int of_continue = NO_REGION;
    int of_case = NO_REGION;
    bool is_parallel = false;
};

struct jump {
    location_t location;
    tree label; // Null for a computed goto.
    int region;
};

class region_walk {
  public:
    void walk(tree *statement, surroundings inner);
    void check_gotos() const;

  private:
    surroundings around;
    std::map<tree, int> label_regions;
    std::vector<tree> taken_labels;
    std::vector<jump> gotos;

    bool visit(tree *statement);
    void visit_loop_or_switch(tree statement);
    void visit_loop_exit(tree *statement) const;
    void visit_single(tree *loop, tree call);
    void visit_call(tree *call) const;
    void note_jumps(tree statement);
    void check_serial(location_t location, const char *name) const;
};

bool is_marker_call(tree node) {
    return marker && node && TREE_CODE(node) == CALL_EXPR && get_callee_fndecl(node) == marker;
}

// Adds the variables that the call passes. Returns false after an error.
bool complete_directive(synchronization *directive, tree call) {
    auto first_variable = [](tree *node, int *, void *) {
        return VAR_P(*node) ? *node : NULL_TREE;
    };
    int end = call_expr_nargs(call);
    if (c_dialect_cxx()) {
        end -= static_cast<int>(directive->private_items.size());
        for (int index = end; index < call_expr_nargs(call); index++)
            directive->private_items[index - end].object =
                build_fold_indirect_ref(CALL_EXPR_ARG(call, index));
    }
    for (int index = 1; index < end; index++) {
        tree decl = walk_tree(&CALL_EXPR_ARG(call, index), first_variable, nullptr, nullptr);
        directive->listed.push_back(find_variable(decl));
        if (directive->listed.back())
            continue;
        if (decl)
            report_not_shared({decl, directive->location});
        else
            error_at(directive->location, "%<#pragma hls%> lists a member that is not a variable");
        return false;
    }
    return true;
}

// The program's own variable that the statement begins by declaring, or null.
tree declared_by(tree statement) {
    switch (statement ? TREE_CODE(statement) : ERROR_MARK) {
    case BIND_EXPR:
        for (tree decl = BIND_EXPR_VARS(statement); decl; decl = DECL_CHAIN(decl))
            if (VAR_P(decl) && (!DECL_ARTIFICIAL(decl) || !DECL_NAME(decl)))
                return decl;
        return NULL_TREE;
    case STATEMENT_LIST:
        return declared_by(expr_first(statement));
    default:
        return NULL_TREE;
    }
}

void refuse_declaration(int region, tree body) {
    if (starts[region].may_be_declaration && declared_by(body))
        error_at(starts[region].location,
                 "%<#pragma hls single%> would guard only this declaration; put braces around all "
                 "that one rank is to run");
}

void refuse_split_macros(tree statements) {
    auto use_of = [](location_t place) {
        return get_pure_location(expansion_point_location(place));
    };
    tree call = NULL_TREE; // Of the previous statement, if that is a region.
    for (auto position = tsi_start(statements); !tsi_end_p(position); tsi_next(&position)) {
        tree statement = tsi_stmt(position);
        // GCC 10 ends a loop of C with a label.
        if (TREE_CODE(statement) == DEBUG_BEGIN_STMT || TREE_CODE(statement) == LABEL_EXPR)
            continue;
        location_t place = EXPR_LOCATION(statement);
        if (call && from_macro_expansion_at(place) && !IS_EMPTY_STMT(statement) &&
            use_of(place) == use_of(starts[marker_number(call)].location) &&
            LOCATION_LINE(place) != LOCATION_LINE(directives[marker_number(call)].location))
            error_at(use_of(place), "%<#pragma hls single%> would guard only the first statement "
                                    "of this macro; put braces around it");
        call = TREE_CODE(statement) == WHILE_STMT ? marker_call_in(WHILE_COND(statement)) : nullptr;
    }
}

// Returns whether the jump is allowed.
bool check_jump(location_t location, const char *what, int from, int to) {
    if (from == to)
        return true;
    // A region inside another has the higher index, and is the one to name.
    auto_diagnostic_group group;
    if (from > to)
        error_at(location, "%qs jumps out of a %<single%>; let the statement run to its end", what);
    else
        error_at(location, "%qs jumps into a %<single%>; all ranks must pass its pragma", what);
    inform(directives[MAX(from, to)].location, "the %<single%> is here");
    return false;
}

void region_walk::walk(tree *statement, surroundings inner) {
    auto callback = [](tree *node, int *descend, void *self) {
        *descend = static_cast<region_walk *>(self)->visit(node);
        return NULL_TREE;
    };
    std::swap(around, inner);
    walk_tree_without_duplicates(statement, callback, this);
    around = inner;
}

void region_walk::check_serial(location_t location, const char *name) const {
    if (around.is_parallel)
        error_at(location,
                 "%<#pragma hls %s%> is inside an OpenMP parallel region, but only one thread of a "
                 "rank may take part; move it outside",
                 name);
}

void region_walk::visit_single(tree *loop, tree call) {
    int region = marker_number(call);
    check_serial(directives[region].location, "single");
    surroundings inner = around;
    inner.region = region;
    tree body = WHILE_BODY(*loop) ? WHILE_BODY(*loop) : build_empty_stmt(EXPR_LOCATION(*loop));
    refuse_declaration(region, body);
    walk(&body, inner);
    synchronization single = directives[region];
    bool is_valid = complete_directive(&single, call) && check_single(single);
    *loop = is_valid ? build_single(single, body) : body;
}

void region_walk::visit_call(tree *call) const {
    if (is_marker_call(*call) && !c_dialect_cxx()) {
        refuse_lone_probe(*call);
    } else if (is_marker_call(*call)) {
        synchronization barrier = directives[marker_number(*call)];
        check_serial(barrier.location, "barrier");
        if (complete_directive(&barrier, *call))
            *call =
                build2(COMPOUND_EXPR, integer_type_node, build_barrier(barrier), integer_zero_node);
    } else if (is_runtime_function(get_callee_fndecl(*call), entry::barrier)) {
        check_serial(EXPR_LOCATION(*call), "barrier");
    }
}

void region_walk::visit_loop_or_switch(tree statement) {
    surroundings inner = around;
    inner.of_break = around.region;
    bool is_switch = TREE_CODE(statement) == SWITCH_STMT || TREE_CODE(statement) == SWITCH_EXPR;
    (is_switch ? inner.of_case : inner.of_continue) = around.region;
    for (int index = 0; index < TREE_OPERAND_LENGTH(statement); index++)
        walk(&TREE_OPERAND(statement, index), inner);
}

void region_walk::visit_loop_exit(tree *statement) const {
    location_t location = EXPR_LOCATION(*statement);
    bool is_break = TREE_CODE(*statement) == BREAK_STMT;
    int target = is_break ? around.of_break : around.of_continue;
    if (auto named = label_regions.find(LOOP_NAMED_BY(*statement)); named != label_regions.end())
        target = named->second;
    // The parser may have taken the marked loop for its target, and then it has none.
    if (!check_jump(location, is_break ? "break" : "continue", around.region, target))
        *statement = build_empty_stmt(location);
}

void region_walk::note_jumps(tree statement) {
    location_t location = EXPR_LOCATION(statement);
    switch (TREE_CODE(statement)) {
    case RETURN_EXPR:
        check_jump(location, "return", around.region, around.of_return);
        break;
    case CASE_LABEL_EXPR:
        check_jump(location, "switch", around.of_case, around.region);
        break;
    case LABEL_EXPR:
        label_regions[LABEL_EXPR_LABEL(statement)] = around.region;
        break;
    case ADDR_EXPR:
        if (TREE_CODE(TREE_OPERAND(statement, 0)) == LABEL_DECL)
            taken_labels.push_back(TREE_OPERAND(statement, 0));
        break;
    case GOTO_EXPR: {
        tree target = GOTO_DESTINATION(statement);
        gotos.push_back(
            {location, TREE_CODE(target) == LABEL_DECL ? target : NULL_TREE, around.region});
        break;
    }
    case ASM_EXPR:
        for (tree label = ASM_LABELS(statement); label; label = TREE_CHAIN(label))
            gotos.push_back({location, TREE_VALUE(label), around.region});
        break;
    default:
        break;
    }
}

// Returns whether the statement's operands remain to be walked.
bool region_walk::visit(tree *statement) {
    tree node = *statement;
    surroundings inner = around;
    switch (TREE_CODE(node)) {
    case STATEMENT_LIST:
        restore_marked_loops(node);
        remove_twin_probes(node);
        refuse_split_macros(node);
        return true;
    case WHILE_STMT:
        if (tree call = marker_call_in(WHILE_COND(node))) {
            visit_single(statement, call);
            return false;
        }
        [[fallthrough]];
    case DO_STMT:
    case FOR_STMT:
    case SWITCH_STMT:
    case SWITCH_EXPR:
        visit_loop_or_switch(node);
        return false;
    case BREAK_STMT:
    case CONTINUE_STMT:
        visit_loop_exit(statement);
        return false;
    case OMP_PARALLEL:
    case OMP_TEAMS:
        inner.is_parallel = true;
        walk(&OMP_BODY(node), inner);
        return false;
    case DECL_EXPR:
        // GCC announces only the outermost of nested functions.
        if (TREE_CODE(DECL_EXPR_DECL(node)) == FUNCTION_DECL) {
            inner.of_return = around.region;
            walk(&DECL_SAVED_TREE(DECL_EXPR_DECL(node)), inner);
        } else if (VAR_P(DECL_EXPR_DECL(node))) {
            walk(&DECL_INITIAL(DECL_EXPR_DECL(node)), inner);
        }
        return true;
    case BIND_EXPR:
        // Initialisers are walked where they are declared, which may be inside a loop.
        walk(&BIND_EXPR_BODY(node), inner);
        return false;
    case CALL_EXPR:
        visit_call(statement);
        return *statement == node;
    default:
        note_jumps(node);
        return true;
    }
}

void region_walk::check_gotos() const {
    for (const jump &item : gotos) {
        for (tree label : item.label ? std::vector<tree>{item.label} : taken_labels) {
            auto target = label_regions.find(label);
            if (target != label_regions.end() &&
                !check_jump(item.location, "goto", item.region, target->second))
                break;
        }
    }
}

} // namespace

// No library defines it, so a loop that finish_regions missed would fail to link.
tree single_marker() {
    if (!marker) {
        tree type =
            build_varargs_function_type_list(integer_type_node, integer_type_node, NULL_TREE);
        marker = keep(add_builtin_function_ext_scope("__builtin_hls_single", type, 0, NOT_BUILT_IN,
                                                     nullptr, NULL_TREE));
    }
    return marker;
}

tree marker_call_in(tree condition) {
    while (condition && (CONVERT_EXPR_P(condition) || TREE_CODE(condition) == NE_EXPR ||
                         TREE_CODE(condition) == CLEANUP_POINT_EXPR))
        condition = TREE_OPERAND(condition, 0);
    return is_marker_call(condition) ? condition : NULL_TREE;
}

int marker_number(tree call) {
    return static_cast<int>(tree_to_shwi(CALL_EXPR_ARG(call, 0)));
}

unsigned number_directive(const synchronization &directive) {
    directives.push_back(directive);
    return directives.size() - 1;
}

void note_statement(location_t location, bool may_be_declaration) {
    starts[static_cast<int>(directives.size()) - 1] = {location, may_be_declaration};
}

void finish_regions(tree function) {
    if (variables.empty() && directives.empty())
        return;
    region_walk regions;
    regions.walk(&DECL_SAVED_TREE(function), {});
    regions.check_gotos();
}

} // namespace hls
