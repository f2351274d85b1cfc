// SPDX-License-Identifier: GPL-3.0-or-later
// A value goes from rank to rank by way of a copy that all can read, so none touches another's
// variable. The front ends know how to copy their types, and tell OpenMP through hooks.
//
// What the statement has allocated for the variable is the instance's. So the rank that ran it
// makes its own variable anew from the copy too, in memory that it may go on writing.
#include "gcc-plugin/copyprivate.h"

#include "gcc-plugin/plugin.h"

namespace hls {
namespace {

void append(tree statement, tree *list) {
    append_to_statement_list_force(statement, list);
}

class value {
  public:
    value(const synchronization &single, const private_item &item, unsigned number)
        : single(single), item(item), number(number), type(TREE_TYPE(item.object)),
          clause(build_omp_clause(single.location, OMP_CLAUSE_FIRSTPRIVATE)) {
        OMP_CLAUSE_DECL(clause) = item.decl;
        is_plain = lang_GNU_CXX() ? !find_special_members(clause, type) : !destroy(own());
    }

    void add_to(copying *steps, tree *renewals) const {
        append(build_call(single.location, entry::offer_value, size()), &steps->offer);
        append(construct(offered(), own()), &steps->offer);
        append(renew_or_assign(), &steps->take);
        if (tree destruction = is_plain ? NULL_TREE : destroy(offered())) {
            append(destruction, &steps->withdraw);
            append(renew(), renewals);
        }
    }

  private:
    const synchronization &single;
    const private_item &item;
    unsigned number;
    tree type;
    tree clause;
    bool is_plain; // Its bytes are all that there is to copy.

    tree size() const {
        return fold_convert(uint64_type_node, unshare_expr(TYPE_SIZE_UNIT(type)));
    }

    tree own() const {
        return unshare_expr(item.object);
    }

    tree offered() const {
        tree address = build_call(single.location, entry::offered_value,
                                  build_int_cst(uint32_type_node, single.listed.front()->scope),
                                  build_int_cst(uint32_type_node, number), size(),
                                  build_text(get_name(item.decl)));
        return build1(INDIRECT_REF, type, fold_convert(build_pointer_type(type), address));
    }

    tree destroy(tree object) const {
        return lang_hooks.decls.omp_clause_dtor(clause, object);
    }

    tree construct(tree to, tree from) const {
        if (!is_plain)
            return lang_hooks.decls.omp_clause_copy_ctor(clause, to, from);
        return build_call_expr_loc(single.location, builtin_decl_explicit(BUILT_IN_MEMCPY), 3,
                                   address_of_object(to), address_of_object(from),
                                   fold_convert(size_type_node, size()));
    }

    tree renew() const {
        tree statements = NULL_TREE;
        append(is_plain ? NULL_TREE : destroy(own()), &statements);
        append(construct(own(), offered()), &statements);
        return statements;
    }

    tree renew_or_assign() const {
        if (is_plain || !lang_GNU_CXX())
            return renew();
        return lang_hooks.decls.omp_clause_assign_op(clause, own(), offered());
    }
};

const char *obstacle_in_fortran(const private_item &item) {
    tree type = TREE_TYPE(item.object);
    tree name = TYPE_IDENTIFIER(type);
    if (name && startswith(IDENTIFIER_POINTER(name), "__class"))
        return "it is polymorphic; copy it through a variable of a known type";
    if (DECL_ARTIFICIAL(item.decl) && TREE_CODE(type) == ARRAY_TYPE)
        return "it has an assumed shape; copy it through an allocatable array";
    if (POINTER_TYPE_P(type) && TYPE_SIZE(TREE_TYPE(type)) &&
        !TREE_CONSTANT(TYPE_SIZE(TREE_TYPE(type))))
        return "its length is deferred; make it a component of a derived type";
    return nullptr;
}

} // namespace

const char *obstacle_to_copying(const private_item &item) {
    tree type = TREE_TYPE(item.object);
    if (const char *reason = lang_GNU_Fortran() ? obstacle_in_fortran(item) : nullptr)
        return reason;
    if (!COMPLETE_TYPE_P(type))
        return "its size is not known here; declare it with its bounds";
    if (TYPE_READONLY(strip_array_types(type)))
        return "it is constant";
    return nullptr;
}

copying build_copying(const synchronization &single) {
    copying steps = {};
    tree renewals = NULL_TREE;
    unsigned count = 0;
    for (const private_item &item : single.private_items)
        if (item.is_copied)
            value(single, item, count++).add_to(&steps, &renewals);
    if (count > 0) {
        append(build_call(single.location, entry::allocate_outside), &steps.offer);
        append(renewals, &steps.offer);
        append(build_call(single.location, entry::withdraw_values), &steps.withdraw);
    }
    return steps;
}

} // namespace hls
