// SPDX-License-Identifier: GPL-3.0-or-later
// Only what is sure to be a pointer in use is described, so unions and raw storage are left out.
// The containers of libstdc++ keep their elements in such storage, and are known by name.
#include "gcc-plugin/shapes.h"

namespace hls {

static bool is_named(tree type, const char *name) {
    tree identifier = TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type));
    return identifier && id_equal(identifier, name);
}

static bool has_name(tree decl, const char *name) {
    return DECL_NAME(decl) && id_equal(DECL_NAME(decl), name);
}

uint64_t size_of(tree type) {
    return std::max<HOST_WIDE_INT>(int_size_in_bytes(type), 0);
}

static std::vector<tree> fields_of(tree record) {
    std::vector<tree> fields;
    for (tree field = TYPE_FIELDS(record); field; field = DECL_CHAIN(field))
        if (TREE_CODE(field) == FIELD_DECL && DECL_FIELD_OFFSET(field) &&
            tree_fits_uhwi_p(byte_position(field)))
            fields.push_back(field);
    return fields;
}

static tree member_named(tree record, const char *name) {
    tree member = TYPE_FIELDS(TYPE_MAIN_VARIANT(record));
    while (member && !has_name(member, name))
        member = DECL_CHAIN(member);
    return member;
}

// The offset of the first field of that name at any depth, or -1.
static HOST_WIDE_INT offset_of(tree type, const char *name) {
    if (TREE_CODE(type) != RECORD_TYPE)
        return -1;
    for (tree field : fields_of(type)) {
        HOST_WIDE_INT inner = has_name(field, name) ? 0 : offset_of(TREE_TYPE(field), name);
        if (inner >= 0)
            return int_byte_position(field) + inner;
    }
    return -1;
}

static bool is_polymorphic(tree type) {
    return TREE_CODE(type) == RECORD_TYPE && TYPE_BINFO(type) && BINFO_VTABLE(TYPE_BINFO(type));
}

static bool has_virtual_base(tree binfo) {
    for (unsigned index = 0; index < BINFO_N_BASE_BINFOS(binfo); index++)
        if (BINFO_VIRTUAL_P(BINFO_BASE_BINFO(binfo, index)) ||
            has_virtual_base(BINFO_BASE_BINFO(binfo, index)))
            return true;
    return false;
}

// A link, or a record with an open end, is likely to be the head of something larger.
static bool may_be_array_element(tree type) {
    if (TREE_CODE(type) != RECORD_TYPE)
        return true;
    std::vector<tree> fields = fields_of(type);
    for (tree field : fields)
        if (POINTER_TYPE_P(TREE_TYPE(field)) &&
            TYPE_MAIN_VARIANT(TREE_TYPE(TREE_TYPE(field))) == type)
            return false;
    tree last = fields.empty() ? void_type_node : TREE_TYPE(fields.back());
    return TREE_CODE(last) != ARRAY_TYPE || size_of(last) > size_of(TREE_TYPE(last));
}

static bool may_have_pointers(tree type) {
    if (POINTER_TYPE_P(type))
        return true;
    if (TREE_CODE(type) == ARRAY_TYPE)
        return size_of(type) > 0 && may_have_pointers(TREE_TYPE(type));
    if (TREE_CODE(type) != RECORD_TYPE || size_of(type) == 0)
        return false;
    std::vector<tree> fields = fields_of(type);
    return std::any_of(fields.begin(), fields.end(),
                       [](tree field) { return may_have_pointers(TREE_TYPE(field)); });
}

static hls_field make_field(hls_field_kind kind, uint64_t offset, uint64_t count = 0,
                            uint64_t size = 0, uint64_t inner = 0) {
    return {kind, offset, count, size, inner, false};
}

unsigned shape_table::add(const list &members) {
    if (members.empty())
        return 0;
    unsigned first = table.size();
    table.insert(table.end(), members.begin(), members.end());
    table.push_back({});
    return first;
}

// The list that it refers to has one member, which members() fills in.
hls_field shape_table::pointer_to(tree target, hls_field_kind kind, uint64_t offset) {
    hls_field member = make_field(kind, offset, 0, size_of(target));
    if (may_have_pointers(target)) {
        member.inner = add({make_field(HLS_FIELD_INLINE, 0, 1, member.size)});
        targets.emplace_back(target, member.inner);
    }
    return member;
}

// A node has `header` bytes, with links to other nodes at these offsets, and then the value.
unsigned shape_table::add_node(tree container, uint64_t header, std::vector<uint64_t> links) {
    tree value = TREE_TYPE(member_named(container, "value_type"));
    if (!may_have_pointers(value))
        return 0;
    uint64_t offset = ROUND_UP(header, TYPE_ALIGN_UNIT(value));
    unsigned first = table.size();
    list members = {make_field(HLS_FIELD_INLINE, offset, 1, size_of(value))};
    for (uint64_t link : links)
        members.push_back(make_field(HLS_FIELD_NODE, link, 0, offset + size_of(value), first));
    targets.emplace_back(value, add(members));
    return first;
}

void shape_table::describe_pointer(tree type, uint64_t offset, list *members) {
    tree target = TYPE_MAIN_VARIANT(TREE_TYPE(type));
    if (FUNC_OR_METHOD_TYPE_P(target)) {
        members->push_back(make_field(HLS_FIELD_FUNCTION, offset));
    } else if (is_named(target, "error_category")) {
        members->push_back(make_field(HLS_FIELD_ERROR_CATEGORY, offset));
    } else if (is_named(target, "_IO_FILE") || is_named(target, "__dirstream") ||
               is_named(target, "__locale_struct") || is_named(target, "type_info")) {
        // The C library takes these from the private heap even inside a region.
    } else if (!is_polymorphic(target)) {
        bool is_array = TREE_CODE(type) == POINTER_TYPE && may_be_array_element(target);
        members->push_back(
            pointer_to(target, is_array ? HLS_FIELD_ELEMENTS : HLS_FIELD_POINTER, offset));
    } else if (has_virtual_base(TYPE_BINFO(target))) { // Where that is depends on the whole object.
        is_dynamic = true;
        members->push_back(make_field(HLS_FIELD_BASE, offset, 0, sizeof(void *),
                                      add({make_field(HLS_FIELD_VIRTUAL_TABLE, 0)})));
    } else {
        is_dynamic = true;
        members->push_back(pointer_to(target, HLS_FIELD_BASE, offset));
    }
}

// Returns false if the type's fields are to be described as well.
bool shape_table::describe_library_type(tree type, uint64_t offset, list *members) {
    struct linked {
        const char *name;
        const char *entry; // The field that points to the first node.
        uint64_t header;
        std::vector<uint64_t> links;
    };
    static const linked containers[] = {
        {"_Rb_tree", "_M_parent", 32, {16, 24}},
        {"_Hashtable", "_M_nxt", 8, {0}},
        {"list", "_M_next", 16, {0}},
        {"forward_list", "_M_next", 8, {0}},
    };
    for (const linked &each : containers) {
        if (!is_named(type, each.name) || !member_named(type, "value_type") ||
            offset_of(type, each.entry) < 0)
            continue;
        unsigned node = add_node(type, each.header, each.links);
        members->push_back(make_field(HLS_FIELD_NODE, offset + offset_of(type, each.entry), 0,
                                      node ? table[node + 1].size : 0, node));
        return true;
    }
    tree start = is_named(type, "_Vector_impl_data") ? member_named(type, "_M_start") : NULL_TREE;
    if (start && POINTER_TYPE_P(TREE_TYPE(start))) {
        members->push_back(pointer_to(TREE_TYPE(TREE_TYPE(start)), HLS_FIELD_RANGE, offset));
        return true;
    }
    if (is_named(type, "_Function_base")) {
        is_dynamic = true;
        members->push_back(make_field(HLS_FIELD_CLOSURE, offset));
    }
    if (tree element = element_of_descriptor(type)) {
        tree bounds = member_named(type, "dim");
        members->push_back(pointer_to(element, HLS_FIELD_DESCRIPTOR, offset));
        members->back().count =
            bounds ? size_of(TREE_TYPE(bounds)) / size_of(TREE_TYPE(TREE_TYPE(bounds))) : 0;
        return true;
    }
    // These point to the ends of blocks, and in debug mode to iterators.
    return is_named(type, "_Deque_iterator") || is_named(type, "_Safe_sequence_base");
}

// The field's own pointers may be unset. Those of a record within it are judged as its fields.
void shape_table::describe_field(tree field, uint64_t offset, list *members) {
    if (DECL_VIRTUAL_P(field)) {
        members->push_back(make_field(HLS_FIELD_VIRTUAL_TABLE, offset));
        return;
    }
    if (has_name(field, "_vptr")) // gfortran's is to a constant.
        return;
    tree type = TREE_TYPE(field);
    tree element = strip_array_types(type);
    if (!uses.may_be_unset(field) || !(POINTER_TYPE_P(element) || element_of_descriptor(element))) {
        describe(type, offset, members);
        return;
    }
    list pointers;
    describe(element, 0, &pointers);
    for (hls_field &pointer : pointers)
        pointer.may_be_unset = true;
    if (unsigned inner = add(pointers))
        members->push_back(make_field(HLS_FIELD_INLINE, offset, size_of(type) / size_of(element),
                                      size_of(element), inner));
}

void shape_table::describe(tree type, uint64_t offset, list *members) {
    if (!may_have_pointers(type))
        return;
    if (POINTER_TYPE_P(type)) {
        describe_pointer(type, offset, members);
    } else if (TREE_CODE(type) == ARRAY_TYPE) {
        uint64_t size = size_of(TREE_TYPE(type));
        if (unsigned inner = shape_of(TREE_TYPE(type)))
            members->push_back(
                make_field(HLS_FIELD_INLINE, offset, size_of(type) / size, size, inner));
    } else if (!describe_library_type(type, offset, members)) {
        for (tree field : fields_of(type))
            describe_field(field, offset + int_byte_position(field), members);
    }
}

unsigned shape_table::shape_of(tree type) {
    type = TYPE_MAIN_VARIANT(type);
    if (!shapes.count(type)) {
        list members;
        describe(type, 0, &members);
        shapes[type] = add(members);
    }
    return shapes[type];
}

// A small closure is inside the std::function, and a large one is where that points.
unsigned shape_table::shape_of_closure(tree function) {
    tree owner = DECL_CONTEXT(function);
    if (!has_name(function, "_M_manager") || !owner || TREE_CODE(owner) != RECORD_TYPE)
        return 0;
    if (TYPE_BINFO(owner) && BINFO_N_BASE_BINFOS(TYPE_BINFO(owner)) == 1)
        owner = BINFO_TYPE(BINFO_BASE_BINFO(TYPE_BINFO(owner), 0));
    tree getter = member_named(owner, "_M_get_pointer");
    tree is_inside = member_named(owner, "__stored_locally");
    if (!getter || !is_inside || !DECL_INITIAL(is_inside))
        return 0;
    tree closure = TREE_TYPE(TREE_TYPE(TREE_TYPE(getter)));
    if (integer_onep(DECL_INITIAL(is_inside)))
        return shape_of(closure);
    return add({pointer_to(closure, HLS_FIELD_POINTER, 0)});
}

const std::vector<hls_field> &shape_table::members() {
    while (!targets.empty()) {
        auto [type, index] = targets.back();
        targets.pop_back();
        unsigned inner = shape_of(type);
        table[index].inner = inner;
    }
    return table;
}

} // namespace hls
