// SPDX-License-Identifier: GPL-3.0-or-later
// A COMMON block is one HLS variable. It takes no attributes, but `use` brings in all the blocks
// of a module, even with `only`. So its scope travels in the name of a small block beside it:
//
//     !$hls socket(/mesh/)    =>    common /hls_scope_b_mesh/ hls_unused_1
#include "gcc-plugin/fortran/fortran.h"
#include "gcc-plugin/target.h"

#include <debug.h>

namespace hls::fortran {
namespace {

const std::string prefix = "hls_scope_";
constexpr size_t LONGEST_NAME = 63;

std::multimap<std::string, directive> requests;
const gcc_debug_hooks *plain_debug_hooks;

std::string companion_name(const std::string &block, unsigned scope) {
    return prefix + static_cast<char>('a' + scope) + "_" + block;
}

// GFC_DECL_COMMON_OR_EQUIV
bool is_block(tree decl) {
    return VAR_P(decl) && DECL_LANG_FLAG_3(decl) && TREE_PUBLIC(decl);
}

std::vector<tree> all_blocks() {
    std::vector<tree> blocks;
    for (tree decl = lang_hooks.decls.getdecls(); decl; decl = DECL_CHAIN(decl))
        if (is_block(decl) && !DECL_HAS_VALUE_EXPR_P(decl))
            blocks.push_back(decl);
    return blocks;
}

void declare_imported(tree companion) {
    std::string name = IDENTIFIER_POINTER(DECL_NAME(companion));
    if (name.rfind(prefix, 0) != 0 || name.size() < prefix.size() + 2)
        return;
    unsigned scope = name[prefix.size()] - 'a';
    name.erase(0, prefix.size() + 2);
    auto [first, last] = requests.equal_range(name);
    auto has_scope = [&](const auto &request) { return request.second.scope == scope; };
    tree block = find_block(name);
    if (block && scope < HLS_SCOPE_COUNT && std::none_of(first, last, has_scope))
        declare_scope(DECL_SOURCE_LOCATION(block), block, scope, 0);
}

// if (descriptor->size < size) runtime_error(...);
tree build_size_check(const variable &item) {
    tree address = create_tmp_var_raw(ptr_type_node);
    tree offset = build_int_cst(build_pointer_type(char_type_node), offsetof(hls_variable, size));
    tree is_larger =
        build2(LT_EXPR, boolean_type_node, build2(MEM_REF, uint64_type_node, address, offset),
               fold_convert(uint64_type_node, DECL_SIZE_UNIT(item.decl)));
    std::string text = "the HLS block /" + std::string(get_name(item.decl)) +
                       "/ is larger in %s than in another file; give it one size everywhere";
    tree type = build_varargs_function_type_list(void_type_node, const_ptr_type_node, NULL_TREE);
    const char *file = lbasename(main_input_filename);
    tree stop = build_call_expr(build_fn_decl("_gfortran_runtime_error", type), 2,
                                build_string_literal(text.size() + 1, text.c_str()),
                                build_string_literal(strlen(file) + 1, file));
    tree steps = NULL_TREE;
    append_to_statement_list(build_descriptor_address(item, address), &steps);
    append_to_statement_list_force(build3(COND_EXPR, void_type_node, is_larger, stop, NULL_TREE),
                                   &steps);
    return build3(BIND_EXPR, void_type_node, address, steps, NULL_TREE);
}

// storage.cc has left each block's true place in its value expression, but switched that off.
void reveal_places(bool is_revealed) {
    for (const auto &[uid, item] : variables)
        if (is_block(item.decl))
            DECL_HAS_VALUE_EXPR_P(item.decl) = is_revealed;
}

void describe_function(tree function) {
    reveal_places(true);
    plain_debug_hooks->function_decl(function);
    reveal_places(false);
}

} // namespace

void mark_block(directive *scope, const std::string &name) {
    std::string companion = companion_name(name, scope->scope);
    if (companion.size() > LONGEST_NAME) {
        error_at(scope->location, "the name of an HLS block can have at most %d characters",
                 static_cast<int>(LONGEST_NAME - companion_name("", 0).size()));
        return;
    }
    // It must differ from those that `use` brings in.
    std::string member = "hls_unused_" + std::to_string(requests.size()) + "_" +
                         std::to_string(htab_hash_string(lbasename(main_input_filename)));
    scope->last = add_statement(scope->last, "integer(4) " + member);
    scope->last = add_statement(scope->last, "common /" + companion + "/ " + member);
    requests.insert({name, *scope});
}

tree find_block(const std::string &name) {
    for (tree decl : all_blocks())
        if (id_equal(DECL_NAME(decl), name.empty() ? "__BLNK__" : name.c_str()))
            return decl;
    return NULL_TREE;
}

void declare_blocks() {
    for (tree decl : all_blocks())
        declare_imported(decl);
    for (const auto &[name, source] : requests) {
        if (tree block = find_block(name))
            declare_scope(source.location, block, source.scope, source.flags);
        else
            error_at(source.location, "there is no COMMON block %</%s/%>", name.c_str());
    }
}

// The linker would give an ordinary block its largest size, but it keeps any one descriptor.
void check_block_sizes() {
    tree checks = NULL_TREE;
    for (const auto &[uid, item] : variables)
        if (is_block(item.decl))
            append_to_statement_list_force(build_size_check(item), &checks);
    add_constructor(checks, INITIALIZE_PRIORITY);
}

// GCC describes the members of a block to debuggers with each function that declares it.
void describe_blocks() {
    static gcc_debug_hooks hooks = *debug_hooks;
    hooks.function_decl = describe_function;
    plain_debug_hooks = debug_hooks;
    debug_hooks = &hooks;
}

} // namespace hls::fortran
