// SPDX-License-Identifier: GPL-3.0-or-later
// Puts the file's steps and the addresses of its globals in a struct hls_file for the runtime.
#include "gcc-plugin/flow/flow.h"
#include "gcc-plugin/plugin.h"

#include <stor-layout.h>

namespace hls::flow {
namespace {

struct global {
    tree decl;
    unsigned word; // Of the table, for its address.
};

std::vector<global> globals;
tree global_table;

class words {
  public:
    unsigned add(tree value) {
        unsigned index = vec_safe_length(items);
        CONSTRUCTOR_APPEND_ELT(items, size_int(index), fold_convert(ptr_type_node, value));
        return index;
    }
    unsigned add(uint64_t number) {
        return add(build_int_cstu(ptr_type_node, number));
    }
    unsigned count() const {
        return vec_safe_length(items);
    }
    tree define(const char *name) const {
        tree value = build_constructor(build_array_type_nelts(ptr_type_node, count()), items);
        TREE_STATIC(value) = true;
        tree decl = declare_data(name, TREE_TYPE(value), value);
        define_data(decl);
        return decl;
    }

  private:
    vec<constructor_elt, va_gc> *items = nullptr;
};

template <typename Item> tree define_bytes(const char *name, const std::vector<Item> &items) {
    if (items.empty())
        return null_pointer_node;
    int size = static_cast<int>(items.size() * sizeof(Item));
    tree value = build_string(size, reinterpret_cast<const char *>(items.data()));
    TREE_TYPE(value) = build_array_type_nelts(char_type_node, size);
    tree decl = declare_data(name, TREE_TYPE(value), value);
    TREE_READONLY(decl) = DECL_USER_ALIGN(decl) = true;
    SET_DECL_ALIGN(decl, alignof(Item) * BITS_PER_UNIT);
    define_data(decl);
    return build_fold_addr_expr(decl);
}

bool may_change(tree decl, const std::set<tree> &written) {
    return !DECL_EXTERNAL(decl) && !TREE_READONLY(decl) && !DECL_ARTIFICIAL(decl) &&
           !DECL_THREAD_LOCAL_P(decl) && !DECL_HARD_REGISTER(decl) && !find_variable(decl) &&
           !DECL_HAS_VALUE_EXPR_P(decl) &&
           (written.count(decl) || (TREE_PUBLIC(decl) && !DECL_IN_SYSTEM_HEADER(decl)));
}

void define_globals(const std::set<tree> &written) {
    words table;
    varpool_node *node;
    FOR_EACH_DEFINED_VARIABLE(node) {
        if (node->alias || !may_change(node->decl, written))
            continue;
        for (const member &each : members_of(node->decl)) {
            table.add(symbol_of(node->decl));
            table.add(each.offset);
            table.add(each.size);
            globals.push_back({keep(node->decl), table.add(null_pointer_node)});
            table.add(build_text(each.name));
        }
    }
    if (table.count() > 0)
        global_table = table.define("hls.globals");
}

tree call_if_linked(entry which, tree file) {
    tree function = runtime_function(which);
    tree is_linked =
        build2(NE_EXPR, boolean_type_node, build_fold_addr_expr(function), null_pointer_node);
    return build3(COND_EXPR, void_type_node, is_linked,
                  build_call_expr(function, 1, build_fold_addr_expr(file)), NULL_TREE);
}

} // namespace

std::vector<member> members_of(tree decl) {
    auto describe = [](tree item, uint64_t offset) {
        std::string name = name_of(item);
        tree size = DECL_SIZE_UNIT(item);
        return member{offset, size && tree_fits_uhwi_p(size) ? tree_to_uhwi(size) : 0,
                      name.empty() ? "the result" : name.substr(0, name.find('.'))};
    };
    tree type = TREE_TYPE(decl);
    bool is_common_block = lang_GNU_Fortran() && is_global_var(decl) && DECL_IGNORED_P(decl) &&
                           TREE_CODE(type) == RECORD_TYPE;
    if (!is_common_block && !startswith(name_of(decl), "FRAME."))
        return {describe(decl, 0)};
    std::vector<member> members;
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
        members.push_back(describe(field, int_byte_position(field)));
    return members;
}

void publish(const listing &file, const std::set<tree> &written_globals) {
    define_globals(written_globals);
    if (file.steps.empty() && globals.empty())
        return;
    words description;
    description.add(define_bytes("hls.steps", file.steps));
    description.add(file.steps.size());
    description.add(define_bytes("hls.places", file.places));
    description.add(global_table ? build_fold_addr_expr(global_table) : null_pointer_node);
    description.add(globals.size());
    tree decl = description.define("hls.file");
    if (flag_generate_lto) // No later step of the plugin comes before the file is written.
        locate_globals();
    add_constructor(call_if_linked(entry::add_file, decl), ATTACH_PRIORITY);
    cgraph_build_static_cdtor('D', call_if_linked(entry::remove_file, decl), ATTACH_PRIORITY);
    symtab->process_new_functions();
}

} // namespace hls::flow

// Late, so that the optimisers still find that no pointer can lead to a static variable.
void hls::locate_globals() {
    for (auto [decl, word] : flow::globals) {
        varpool_node *node = varpool_node::get(decl);
        if (!node || !node->definition)
            continue;
        CONSTRUCTOR_ELT(DECL_INITIAL(flow::global_table), word)->value =
            fold_convert(ptr_type_node, build_fold_addr_expr(decl));
        varpool_node::get(flow::global_table)->create_reference(node, IPA_REF_ADDR);
    }
    flow::globals.clear();
}
