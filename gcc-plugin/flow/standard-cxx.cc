// SPDX-License-Identifier: GPL-3.0-or-later
// What the C++ library does, by the names that the standard gives. Its templates are not followed:
// inside, `clear` reads a vector just as `size` does.
#include "gcc-plugin/flow/flow.h"

namespace hls::flow {
namespace {

// A stream's first bytes hold the count of its last read, and its places in its buffer.
constexpr unsigned STREAM_POSITION_BYTES = 56;

const char *class_at(tree pointer_type) {
    tree name = POINTER_TYPE_P(pointer_type)
                    ? TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(TREE_TYPE(pointer_type)))
                    : NULL_TREE;
    return name ? IDENTIFIER_POINTER(name) : "";
}

tree parameter_type(tree function, unsigned position) {
    tree declared = chain_index((int)position, TYPE_ARG_TYPES(TREE_TYPE(function)));
    return declared ? TREE_VALUE(declared) : void_type_node;
}

bool is_method(tree function) {
    return TREE_CODE(TREE_TYPE(function)) == METHOD_TYPE;
}

// These keep the address of their elements in their first word.
bool holds_pointer(const char *type) {
    return is_one_of(type, {"vector", "basic_string", "unique_ptr", "shared_ptr", "__shared_ptr",
                            "__shared_ptr_access", "span", "__normal_iterator"});
}

bool is_linked(const char *type) {
    return is_one_of(type, {"map", "multimap", "unordered_map", "unordered_multimap", "list",
                            "forward_list", "deque"});
}

bool is_linked_iterator(const char *type) {
    return is_one_of(type, {"_Rb_tree_iterator", "_Rb_tree_const_iterator", "_Node_iterator",
                            "_Node_const_iterator", "_List_iterator", "_List_const_iterator",
                            "_Fwd_list_iterator", "_Fwd_list_const_iterator", "_Deque_iterator"});
}

place elements_of(const place &container, tree pointer_type) {
    return container.any_element(int_size_in_bytes(TREE_TYPE(pointer_type)));
}

// The element that the call's result, a reference or an iterator, leads to.
place element_from(resolver &names, gimple *call) {
    tree function = gimple_call_fndecl(call);
    tree object = gimple_call_arg(call, 0), declared = parameter_type(function, 0);
    const char *name = name_of(function), *type = class_at(declared);
    if (is_linked(type) && is_one_of(name, {"operator[]", "at", "front", "back", "begin", "cbegin",
                                            "end", "find", "lower_bound", "upper_bound"}))
        return elements_of(names.pointee_of(object), declared);
    place found = {};
    if (is_linked_iterator(type) && is_one_of(name, {"operator*", "operator->"}) &&
        TREE_CODE(object) == ADDR_EXPR)
        found = names.pointee_of(TREE_OPERAND(object, 0));
    else if (!strcmp(type, "pair") && !strcmp(name, "get")) // A structured binding.
        found = names.pointee_of(object);
    return found.is_element() ? found : place{};
}

bool is_cast(const char *name) {
    return is_one_of(name, {"move", "forward", "addressof", "__addressof"});
}

bool is_accessor(tree function) {
    const char *type = class_at(parameter_type(function, 0));
    return (holds_pointer(type) || !strcmp(type, "array")) &&
           is_one_of(name_of(function), {"operator[]", "at", "data", "c_str", "front", "back",
                                         "begin", "end", "get", "operator*", "operator->"});
}

void use_stream(recorder &out, const char *name, const char *type, place stream) {
    stream = stream.with_size(STREAM_POSITION_BYTES);
    bool is_input = strstr(type, "istream") || strstr(type, "istringstream");
    if (is_one_of(name, {"seekg", "open", "close"}) || startswith(name, "__ct"))
        out.add(HLS_STEP_FORGET, stream);
    else if (!strcmp(name, "str"))
        out.add(gimple_call_num_args(out.statement) > 1 ? HLS_STEP_WRITE : HLS_STEP_READ, stream);
    else if (is_input && !is_one_of(name, {"tellg", "gcount", "sync"}))
        out.update(stream);
    else if (!strcmp(type, "basic_ostream"))
        out.add(HLS_STEP_CHANGE, stream);
}

bool is_output(tree function, unsigned position) {
    const char *name = name_of(function);
    if (position == 0 && is_method(function))
        return DECL_CXX_CONSTRUCTOR_P(function) ||
               is_one_of(name, {"operator=", "assign", "clear", "resize", "reset", "seed", "fill",
                                "store"});
    return is_one_of(name, {"operator>>", "getline", "read", "get", "fill", "fill_n", "iota",
                            "generate", "generate_n"}) ||
           (position == 2 && is_one_of(name, {"copy", "copy_n", "transform", "partial_sum"}));
}

void use_argument(recorder &out, tree function, unsigned position) {
    tree argument = gimple_call_arg(out.statement, position);
    tree declared = parameter_type(function, position);
    const char *type = class_at(declared);
    place where = out.names.pointee_of(argument);
    if (strstr(type, "stream") || strstr(type, "ios"))
        return use_stream(out, name_of(function), type, where);
    if (strstr(type, "mutex"))
        return;
    bool is_object =
        TREE_CODE(declared) == REFERENCE_TYPE || (position == 0 && is_method(function));
    if (is_object && !where.is_vague)
        where = where.with_size(int_size_in_bytes(TREE_TYPE(declared)));
    if (is_linked(type) && !strcmp(name_of(function), "insert_or_assign"))
        out.add(HLS_STEP_WRITE, elements_of(where, declared));
    if (is_linked(type) && points_to_const(out.statement, position) &&
        (position > 0 || !is_method(function)))
        out.add(HLS_STEP_READ, elements_of(where, declared));
    if (points_to_const(out.statement, position) || (position == 0 && is_accessor(function))) {
        out.add(HLS_STEP_READ, where);
        if (holds_pointer(type) && (position > 0 || !is_method(function)))
            out.add(HLS_STEP_READ, where.pointee());
    } else if (is_output(function, position)) {
        out.add(HLS_STEP_WRITE, where);
        if (holds_pointer(type) && strcmp(name_of(function), "resize") != 0)
            out.add(HLS_STEP_WRITE, where.pointee().with_size(sizeof(void *)));
    } else if (is_object || strstr(name_of(function), "sort") ||
               is_one_of(name_of(function), {"reverse", "shuffle", "rotate"})) {
        out.update(where);
    } else {
        out.add(HLS_STEP_READ, where);
    }
}

} // namespace

bool is_standard_cxx(tree function) {
    tree scope = lang_GNU_CXX() ? DECL_CONTEXT(function) : NULL_TREE;
    return scope && DECL_IN_SYSTEM_HEADER(function) &&
           (TYPE_P(scope) ||
            (TREE_CODE(scope) == NAMESPACE_DECL && strcmp(name_of(scope), "::") != 0));
}

void record_standard_cxx_call(recorder &out, tree function) {
    unsigned count = gimple_call_num_args(out.statement);
    if (count == 1 && is_cast(name_of(function)))
        return;
    // The object comes last, so that what is assigned to it is read first.
    while (count-- > 0)
        use_argument(out, function, count);
}

place result_of_standard_cxx_call(resolver &names, gimple *call) {
    tree function = gimple_call_fndecl(call);
    tree object = gimple_call_arg(call, 0);
    if (gimple_call_num_args(call) == 1 && is_cast(name_of(function)))
        return names.pointee_of(object);
    if (place element = element_from(names, call))
        return element;
    if (!is_accessor(function))
        return {};
    const char *type = class_at(parameter_type(function, 0));
    if (!strcmp(type, "__normal_iterator"))
        return TREE_CODE(object) == ADDR_EXPR ? names.pointee_of(TREE_OPERAND(object, 0)) : place{};
    place container = names.pointee_of(object);
    if (!strcmp(type, "array"))
        return container.with_size(int_size_in_bytes(TREE_TYPE(TREE_TYPE(object)))).any_part();
    bool is_one = strstr(type, "_ptr") && strcmp(name_of(function), "operator[]") != 0;
    return is_one ? container.pointee() : container.pointee().any_part();
}

} // namespace hls::flow
