// SPDX-License-Identifier: GPL-3.0-or-later
// An HLS variable takes no room in the program. In its place stands a descriptor, `name.hls`,
// which a constructor hands to the runtime, and which then holds the address of the instance.
#include "gcc-plugin/calls.h"
#include "gcc-plugin/placement.h"
#include "gcc-plugin/plugin.h"
#include "gcc-plugin/target.h"

#include <debug.h>
#include <diagnostic-core.h>
#include <output.h>
#include <stor-layout.h>
#include <target.h>
#include <varasm.h>

namespace hls {

static const char *plain_symbol(tree decl) {
    return targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl)));
}

tree declare_data(const std::string &symbol, tree type, tree initial) {
    tree decl = build_decl(UNKNOWN_LOCATION, VAR_DECL, get_identifier(symbol.c_str()), type);
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    TREE_STATIC(decl) = TREE_USED(decl) = TREE_ADDRESSABLE(decl) = true;
    DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = DECL_PRESERVE_P(decl) = true;
    DECL_INITIAL(decl) = initial;
    return keep(decl);
}

// GCC has already analysed the file, and would drop a definition that was not.
void define_data(tree decl) {
    varpool_node::add(decl);
    varpool_node::get(decl)->analyze();
}

// Copies the initial value to read-only data, and returns its address.
static tree define_image(const variable &item) {
    tree initial = DECL_INITIAL(item.decl);
    if (!initial || initializer_zerop(initial))
        return null_pointer_node;
    tree image = declare_data(item.symbol + ".image", TREE_TYPE(item.decl), initial);
    TREE_READONLY(image) = true;
    // An initialised flexible array member makes a variable larger than its type.
    DECL_SIZE(image) = DECL_SIZE(item.decl);
    DECL_SIZE_UNIT(image) = DECL_SIZE_UNIT(item.decl);
    define_data(image);
    return build_fold_addr_expr(image);
}

// struct hls_variable, written as an array of words.
static tree build_descriptor_value(const variable &item) {
    hls_variable fields = {};
    fields.magic = HLS_VARIABLE_MAGIC;
    fields.version = HLS_ABI_VERSION;
    fields.size = tree_to_uhwi(DECL_SIZE_UNIT(item.decl));
    // The vectoriser may yet raise the alignment to that of the widest vector.
    fields.alignment = MAX(DECL_ALIGN_UNIT(item.decl), 64);
    fields.scope = item.scope;
    store_flags(item.flags, &fields);
    uint64_t numbers[sizeof fields / sizeof(uint64_t)];
    memcpy(numbers, &fields, sizeof numbers);

    vec<constructor_elt, va_gc> *words = nullptr;
    for (size_t index = 0; index < ARRAY_SIZE(numbers); index++)
        CONSTRUCTOR_APPEND_ELT(words, size_int(index),
                               build_int_cstu(ptr_type_node, numbers[index]));
    auto set_pointer = [&](size_t offset, tree value) {
        (*words)[offset / sizeof *numbers].value = fold_convert(ptr_type_node, value);
    };
    tree name = DECL_NAME(item.decl);
    set_pointer(offsetof(hls_variable, name),
                build_string_literal(IDENTIFIER_LENGTH(name) + 1, IDENTIFIER_POINTER(name)));
    set_pointer(offsetof(hls_variable, image), define_image(item));
    tree value = build_constructor(build_array_type_nelts(ptr_type_node, words->length()), words);
    TREE_STATIC(value) = true;
    return value;
}

static tree define_descriptor(const variable &item) {
    // Tentative definitions under -fcommon merge, and yield to one with an initialiser.
    bool is_weak = DECL_WEAK(item.decl) || (DECL_COMMON(item.decl) && !DECL_INITIAL(item.decl));
    tree value = build_descriptor_value(item);
    tree descriptor = declare_data(item.symbol, TREE_TYPE(value), value);
    TREE_PUBLIC(descriptor) = TREE_PUBLIC(item.decl);
    DECL_VISIBILITY(descriptor) = DECL_VISIBILITY(item.decl);
    DECL_VISIBILITY_SPECIFIED(descriptor) = DECL_VISIBILITY_SPECIFIED(item.decl);
    if (is_weak && TREE_PUBLIC(descriptor))
        declare_weak(descriptor);
    define_data(descriptor);
    return descriptor;
}

static void append_attach(const variable &item, tree *body) {
    tree address = create_tmp_var_raw(ptr_type_node);
    tree steps = NULL_TREE;
    append_to_statement_list(build_descriptor_address(item, address), &steps);
    append_to_statement_list(build_call_expr(runtime_function(entry::attach), 2, address,
                                             build_int_cst(uint32_type_node, item.scope)),
                             &steps);
    append_to_statement_list_force(build3(BIND_EXPR, void_type_node, address, steps, NULL_TREE),
                                   body);
}

void define_descriptors() {
    tree attachments = NULL_TREE;
    for (auto &[uid, item] : variables) {
        item.symbol = std::string(plain_symbol(item.decl)) + HLS_DESCRIPTOR_SUFFIX;
        varpool_node *node = varpool_node::get(item.decl);
        // C++ does not define the statics of a function or template that is never used.
        if (!DECL_EXTERNAL(item.decl) && node && node->definition)
            item.descriptor = define_descriptor(item);
        // As in plain C, a declaration that is never used needs no definition.
        if (item.descriptor || (node && node->referred_to_p()))
            append_attach(item, &attachments);
    }
    add_constructor(attachments, ATTACH_PRIORITY);
}

// Tells debuggers that the variable is where its descriptor points.
static void describe_location(const variable &item) {
    tree type = TREE_TYPE(item.decl);
    tree slot = build2(MEM_REF, build_pointer_type(type), build_fold_addr_expr(item.descriptor),
                       build_int_cst(ptr_type_node, offsetof(hls_variable, address)));
    make_decl_rtl(item.descriptor);
    // GCC would describe a scalar that has an initialiser and no storage as that constant.
    DECL_INITIAL(item.decl) = NULL_TREE;
    SET_DECL_VALUE_EXPR(item.decl, build1(INDIRECT_REF, type, slot));
    DECL_HAS_VALUE_EXPR_P(item.decl) = true;
    debug_hooks->late_global_decl(item.decl);
    DECL_HAS_VALUE_EXPR_P(item.decl) = false;
}

// Within one file the assembler would bind such a declaration to the reserved name, in silence.
static void refuse_other_declarations() {
    std::map<std::string, tree> shared;
    for (auto &[uid, item] : variables)
        shared[plain_symbol(item.decl)] = item.decl;
    varpool_node *node;
    FOR_EACH_VARIABLE(node) {
        if (!DECL_EXTERNAL(node->decl) || find_variable(node->decl) || !node->referred_to_p())
            continue;
        if (auto twin = shared.find(plain_symbol(node->decl)); twin != shared.end())
            error_at(DECL_SOURCE_LOCATION(node->decl),
                     "%qD is another name for the HLS variable %qD; give it the same scope",
                     node->decl, twin->second);
    }
}

// Definitions become declarations. Nothing is emitted for them, and an access that escaped
// lowering would fail to link.
void retire_variables() {
    if (!variables.empty())
        refuse_other_declarations();
    for (auto &[uid, item] : variables) {
        if (!item.descriptor)
            continue;
        describe_location(item);
        varpool_node *node = varpool_node::get(item.decl);
        node->definition = node->analyzed = node->force_output = false;
        DECL_EXTERNAL(item.decl) = TREE_PUBLIC(item.decl) = true;
        TREE_STATIC(item.decl) = DECL_COMMON(item.decl) = false;
    }
}

// A file that lacks the directive and defines the variable too would get its own, private one.
// Linkers refuse a second definition, and a symbol that is thread-local in only one file.
void reserve_plain_names() {
    for (auto &[uid, item] : variables)
        if (item.descriptor && TREE_PUBLIC(item.descriptor))
            output_reserved_name(plain_symbol(item.decl), item.descriptor);
}

} // namespace hls
