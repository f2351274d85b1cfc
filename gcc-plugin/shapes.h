// SPDX-License-Identifier: GPL-3.0-or-later
// Describes where the pointers of a type are, in the lists of `struct hls_field` of abi.h.
#pragma once

#include "gcc-plugin/gcc.h"

namespace hls {

// What the functions of this file do with fields.
class field_uses {
  public:
    field_uses();
    bool may_be_unset(tree field) const;

  private:
    std::set<tree> assigned;
    std::set<tree> copied;

    void note(gimple *statement, bool copies_by_field);
    void note_copy(tree type);
};

class shape_table {
  public:
    // These return the index of a list, which is 0 if there are no pointers.
    unsigned shape_of(tree type);
    // Of a std::function that has this function as its manager. It is 0 for any other function.
    unsigned shape_of_closure(tree function);

    // Whether any list so far has a member whose type is known only at run time.
    bool has_dynamic_types() const {
        return is_dynamic;
    }

    // The lists refer to each other by the same indices as above.
    const std::vector<hls_field> &members();

  private:
    using list = std::vector<hls_field>;

    field_uses uses;
    list table = {{}};
    std::map<tree, unsigned> shapes;
    // A type may point to itself, so targets are described once their pointers' lists are in place.
    std::vector<std::pair<tree, unsigned>> targets;
    bool is_dynamic = false;

    unsigned add(const list &members);
    unsigned add_node(tree container, uint64_t header, std::vector<uint64_t> links);
    hls_field pointer_to(tree target, hls_field_kind kind, uint64_t offset);
    void describe(tree type, uint64_t offset, list *members);
    void describe_field(tree field, uint64_t offset, list *members);
    void describe_pointer(tree type, uint64_t offset, list *members);
    bool describe_library_type(tree type, uint64_t offset, list *members);
};

uint64_t size_of(tree type); // Or 0 if it is not constant.

// Returns null unless the type is gfortran's descriptor of an array.
tree element_of_descriptor(tree type);

} // namespace hls
