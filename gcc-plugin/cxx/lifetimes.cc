// SPDX-License-Identifier: GPL-3.0-or-later
// Constructs and destroys HLS objects once per instance. Outside functions that is
//
//     if (hls_construct(&v)) { constructor; hls_construct_done(&v, true); }
//     hls_set_destructor(&v, destructor, argument);  __cxa_atexit(hls_release, &v, module);
//
// A function's static keeps its guard, which is private and so orders the threads of one rank.
// Whichever thread acquires it then asks the runtime whether another rank has done the work.
//
// The names that this file looks for are those of the Itanium C++ ABI. GCC's own may change.
#include "gcc-plugin/cxx/front-end.h"

namespace hls::cxx {
namespace {

std::set<unsigned> shared_constructors; // By DECL_UID.

template <typename Test> tree find_in(tree expression, Test test) {
    auto visit = [](tree *node, int *, void *data) {
        return (*static_cast<Test *>(data))(*node) ? *node : NULL_TREE;
    };
    return walk_tree_without_duplicates(&expression, visit, &test);
}

bool is_named(tree decl, const char *prefix) {
    return decl && DECL_NAME(decl) && startswith(IDENTIFIER_POINTER(DECL_NAME(decl)), prefix);
}

bool calls(tree node, const char *name) {
    tree callee = TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
    return callee && DECL_NAME(callee) && id_equal(DECL_NAME(callee), name);
}

tree sequence(tree first, tree second) {
    return build2(COMPOUND_EXPR, TREE_TYPE(second), first, second);
}

tree build_done(const variable &item, bool succeeded) {
    return build_call(item.location, entry::construct_done, address_of(item),
                      constant_boolean_node(succeeded, boolean_type_node));
}

tree build_release_at_exit(const variable &item) {
    static tree at_exit = declare_function(
        "__cxa_atexit", build_function_type_list(integer_type_node, const_ptr_type_node,
                                                 const_ptr_type_node, ptr_type_node, NULL_TREE));
    tree release = build_fold_addr_expr(runtime_function(entry::release));
    // Without its module, a library's object would outlive the ordinary ones that it may use.
    tree module = dso_handle_node ? build_fold_addr_expr(dso_handle_node) : null_pointer_node;
    return build_call_expr(at_exit, 3, fold_convert(const_ptr_type_node, release), address_of(item),
                           fold_convert(ptr_type_node, module));
}

// The variable that a call of __cxa_atexit destroys. For an array GCC makes a helper, which needs
// no argument.
const variable *destroyed_by(tree call) {
    tree helper = find_in(CALL_EXPR_ARG(call, 0), [](tree node) {
        return TREE_CODE(node) == FUNCTION_DECL && DECL_ARTIFICIAL(node) &&
               !DECL_DESTRUCTOR_P(node);
    });
    return find_variable(find_in(helper ? DECL_SAVED_TREE(helper) : CALL_EXPR_ARG(call, 1),
                                 [](tree node) { return find_variable(node) != nullptr; }));
}

tree share_destructor(const variable &item, tree call) {
    tree setter = build_call(item.location, entry::set_destructor, address_of(item),
                             fold_convert(const_ptr_type_node, CALL_EXPR_ARG(call, 0)),
                             fold_convert(const_ptr_type_node, CALL_EXPR_ARG(call, 1)));
    return sequence(setter, DECL_FUNCTION_SCOPE_P(item.decl) ? integer_zero_node
                                                             : build_release_at_exit(item));
}

// What a rank does once the object exists, before it releases its guard.
tree build_hold(const variable &item, tree release_guard) {
    return TYPE_HAS_TRIVIAL_DESTRUCTOR(strip_array_types(TREE_TYPE(item.decl)))
               ? release_guard
               : sequence(build_release_at_exit(item), release_guard);
}

tree share_acquisition(const variable &item, tree call) {
    static tree release = declare_function(
        "__cxa_guard_release", build_function_type_list(void_type_node, ptr_type_node, NULL_TREE));
    tree guard = fold_convert(ptr_type_node, unshare_expr(CALL_EXPR_ARG(call, 0)));
    tree skip = sequence(build_hold(item, build_call_expr(release, 1, guard)), integer_zero_node);
    tree ask = build3(COND_EXPR, integer_type_node,
                      build_call(item.location, entry::construct, address_of(item)),
                      integer_one_node, skip);
    return build3(COND_EXPR, integer_type_node,
                  build2(NE_EXPR, boolean_type_node, call, integer_zero_node), ask,
                  integer_zero_node);
}

// What only the constructing rank would have, or every rank would do.
void check_construction(const variable &item) {
    const char *option = nullptr;
    if (!flag_threadsafe_statics && DECL_FUNCTION_SCOPE_P(item.decl))
        option = "-fno-threadsafe-statics";
    if (!flag_use_cxa_atexit)
        option = "-fno-use-cxa-atexit";
    if (option)
        error_at(item.location, "HLS variable %qD cannot be constructed under %qs; remove that",
                 item.decl, option);
}

void check_temporaries(const variable &item, tree code) {
    // Such a temporary is named after its variable: _ZGR, then the same as after _ZGV.
    std::string prefix = IDENTIFIER_POINTER(mangle_guard_variable(item.decl));
    prefix[3] = 'R';
    auto is_extended = [&](tree node) { return VAR_P(node) && is_named(node, prefix.c_str()); };
    if (find_in(code, is_extended) || find_in(DECL_INITIAL(item.decl), is_extended))
        error_at(item.location,
                 "HLS variable %qD keeps a temporary alive, which would be private; make that an "
                 "HLS variable of its own",
                 item.decl);
}

struct lifetime_walk {
    std::map<tree, const variable *> guarded; // By the name of the guard.

    const variable *guarded_by(tree node) const {
        auto found = VAR_P(node) ? guarded.find(DECL_NAME(node)) : guarded.end();
        return found == guarded.end() ? nullptr : found->second;
    }
    void find_statics(tree function);
    tree rewrite(tree node) const;
};

void lifetime_walk::find_statics(tree function) {
    for (const auto &[uid, item] : variables) {
        if (DECL_CONTEXT(item.decl) != function)
            continue;
        tree guard = mangle_guard_variable(item.decl);
        tree body = DECL_SAVED_TREE(function);
        if (!find_in(body, [&](tree node) { return VAR_P(node) && DECL_NAME(node) == guard; }))
            continue;
        guarded[guard] = &item;
        check_construction(item);
        check_temporaries(item, body);
    }
}

tree lifetime_walk::rewrite(tree node) const {
    if (calls(node, "__cxa_atexit")) {
        const variable *item = destroyed_by(node);
        return item ? share_destructor(*item, node) : node;
    }
    bool acquires = calls(node, "__cxa_guard_acquire");
    bool releases = calls(node, "__cxa_guard_release");
    if (!acquires && !releases && !calls(node, "__cxa_guard_abort"))
        return node;
    tree guard = find_in(node, [&](tree part) { return guarded_by(part) != nullptr; });
    if (!guard)
        return node;
    const variable &item = *guarded_by(guard);
    if (acquires)
        return share_acquisition(item, node);
    return sequence(build_done(item, releases), releases ? build_hold(item, node) : node);
}

} // namespace

void share_pending_constructors() {
    for (tree pending = static_aggregates; pending; pending = TREE_CHAIN(pending)) {
        const variable *item = find_variable(TREE_VALUE(pending));
        if (!item || !shared_constructors.insert(DECL_UID(item->decl)).second)
            continue;
        check_construction(*item);
        tree work = build_done(*item, true);
        if (tree constructor = TREE_PURPOSE(pending)) {
            check_temporaries(*item, constructor);
            work = sequence(build1(CLEANUP_POINT_EXPR, void_type_node, constructor), work);
        }
        TREE_PURPOSE(pending) = build3(
            COND_EXPR, void_type_node,
            build_call(item->location, entry::construct, address_of(*item)), work, void_node);
    }
}

void share_lifetimes(tree function) {
    lifetime_walk walk;
    walk.find_statics(function);
    // Objects outside functions are constructed in a function of GCC's making.
    if (walk.guarded.empty() && !DECL_ARTIFICIAL(function))
        return;
    auto visit = [](tree *node, int *descend, void *data) {
        tree replacement = static_cast<lifetime_walk *>(data)->rewrite(*node);
        *descend = replacement == *node;
        *node = replacement;
        return NULL_TREE;
    };
    walk_tree_without_duplicates(&DECL_SAVED_TREE(function), visit, &walk);
}

} // namespace hls::cxx
