// SPDX-License-Identifier: GPL-3.0-or-later
// Shared data must not lead to one rank's private data or code. Few stores show at compile time
// where they go, so a constructor tells the runtime where the pointers of each HLS variable are,
// and that follows them when a region ends.
#include "gcc-plugin/calls.h"
#include "gcc-plugin/plugin.h"
#include "gcc-plugin/shapes.h"

#include <diagnostic-core.h>

namespace hls {

// Pointers and 64-bit numbers are passed alike.
static void append_call(const char *name, std::vector<tree> arguments, tree *body) {
    static std::map<std::string, tree> declared;
    int count = static_cast<int>(arguments.size());
    std::vector<tree> types(count, const_ptr_type_node);
    tree &function = declared[name];
    if (!function)
        function =
            declare_function(name, build_function_type_array(void_type_node, count, types.data()));
    for (tree &argument : arguments)
        argument = fold_convert(const_ptr_type_node, argument);
    append_to_statement_list(
        build_call_expr_loc_array(UNKNOWN_LOCATION, function, count, arguments.data()), body);
}

static tree define_table(const std::vector<hls_field> &members) {
    vec<constructor_elt, va_gc> *words = nullptr;
    for (const hls_field &member : members)
        for (uint64_t word : {member.kind, member.offset, member.count, member.size, member.inner,
                              member.may_be_unset})
            CONSTRUCTOR_APPEND_ELT(words, NULL_TREE, build_int_cstu(uint64_type_node, word));
    tree table = build_decl(UNKNOWN_LOCATION, VAR_DECL, get_identifier("hls.shapes"),
                            build_array_type_nelts(uint64_type_node, words->length()));
    SET_DECL_ASSEMBLER_NAME(table, DECL_NAME(table));
    TREE_STATIC(table) = TREE_READONLY(table) = TREE_ADDRESSABLE(table) = true;
    DECL_ARTIFICIAL(table) = DECL_IGNORED_P(table) = true;
    DECL_INITIAL(table) = build_constructor(TREE_TYPE(table), words);
    TREE_STATIC(DECL_INITIAL(table)) = TREE_CONSTANT(DECL_INITIAL(table)) = true;
    varpool_node::add(keep(table));
    varpool_node::get(table)->analyze();
    return table;
}

// A constructor has to write some constants, and an object may have nothing but its virtual table.
static bool is_unchanging(tree decl) {
    tree type = strip_array_types(TREE_TYPE(decl));
    return TYPE_READONLY(type) ||
           (TREE_CODE(type) == RECORD_TYPE && TYPE_BINFO(type) && size_of(type) == sizeof(void *) &&
            BINFO_VTABLE(TYPE_BINFO(type)));
}

static void append_constants(tree *body) {
    varpool_node *node;
    FOR_EACH_DEFINED_VARIABLE(node) {
        tree decl = node->decl;
        if (!TREE_READONLY(decl) && TREE_ADDRESSABLE(decl) && !DECL_THREAD_LOCAL_P(decl) &&
            !DECL_EXTERNAL(decl) && !find_variable(decl) && is_unchanging(decl))
            append_call("hls_add_constant", {build_fold_addr_expr(decl), DECL_SIZE_UNIT(decl)},
                        body);
    }
}

struct dynamic_type {
    tree key;
    unsigned shape;
    uint64_t size;
};

static std::vector<dynamic_type> find_dynamic_types(shape_table *shapes) {
    std::vector<dynamic_type> types;
    varpool_node *table;
    FOR_EACH_DEFINED_VARIABLE(table) {
        if (!DECL_VIRTUAL_P(table->decl) || DECL_EXTERNAL(table->decl) ||
            !startswith(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(table->decl)), "_ZTV"))
            continue;
        tree type = DECL_CONTEXT(table->decl);
        types.push_back(
            {unshare_expr(BINFO_VTABLE(TYPE_BINFO(type))), shapes->shape_of(type), size_of(type)});
    }
    cgraph_node *function;
    FOR_EACH_DEFINED_FUNCTION(function) {
        if (unsigned shape = shapes->shape_of_closure(function->decl))
            types.push_back({build_fold_addr_expr(function->decl), shape, 0});
    }
    return types;
}

static tree declaration_site(const variable &item) {
    expanded_location place = expand_location(DECL_SOURCE_LOCATION(item.decl));
    std::string text = lbasename(place.file ?: "") + (":" + std::to_string(place.line));
    return build_string_literal(text.size() + 1, text.c_str());
}

// The runtime judges the variables of other files, which may be MPI's handles.
static void refuse_private_initializer(const variable &item) {
    auto find_private = [](tree *node, int *, void *) {
        tree base =
            TREE_CODE(*node) == ADDR_EXPR ? get_base_address(TREE_OPERAND(*node, 0)) : NULL_TREE;
        bool is_private = base && VAR_P(base) && !find_variable(base) && !DECL_EXTERNAL(base) &&
                          !DECL_ARTIFICIAL(base) && !TREE_READONLY(base) && !is_unchanging(base);
        return is_private ? base : NULL_TREE;
    };
    if (tree target = walk_tree(&DECL_INITIAL(item.decl), find_private, nullptr, nullptr))
        error_at(DECL_SOURCE_LOCATION(item.decl),
                 "HLS variable %qD gets the address of %qD, which is private, so all ranks would "
                 "use the copy of one; make that an HLS variable too, or a constant",
                 item.decl, target);
}

void refuse_private_initializers() {
    for (auto &[uid, item] : variables)
        refuse_private_initializer(item);
}

void describe_pointers() {
    if (variables.empty())
        return;
    shape_table shapes;
    std::vector<std::pair<const variable *, unsigned>> holders;
    for (auto &[uid, item] : variables) {
        varpool_node *node = varpool_node::get(item.decl);
        bool is_attached = node && (node->definition || node->referred_to_p());
        if (unsigned shape = is_attached ? shapes.shape_of(TREE_TYPE(item.decl)) : 0)
            holders.emplace_back(&item, shape);
    }
    if (holders.empty())
        return;
    shapes.members();
    std::vector<dynamic_type> types;
    if (shapes.has_dynamic_types())
        types = find_dynamic_types(&shapes);
    tree body = NULL_TREE;
    append_constants(&body);
    tree table = define_table(shapes.members());
    for (const dynamic_type &type : types)
        append_call(
            "hls_add_dynamic_type",
            {type.key, build_fold_addr_expr(table), size_int(type.shape), size_int(type.size)},
            &body);
    for (auto [item, shape] : holders)
        append_call("hls_set_shape",
                    {address_of(*item), build_fold_addr_expr(table), size_int(shape),
                     declaration_site(*item)},
                    &body);
    add_constructor(body, INITIALIZE_PRIORITY);
}

} // namespace hls
