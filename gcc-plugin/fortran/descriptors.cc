// SPDX-License-Identifier: GPL-3.0-or-later
// The descriptor of an allocatable or pointer array, whose `data` does not show its elements' type.
#include "gcc-plugin/shapes.h"

// From gfortran's trans-types.h, which is not among the plugin headers.
tree gfc_get_element_type(tree type);

namespace hls {

tree element_of_descriptor(tree type) {
    bool is_descriptor =
        lang_GNU_Fortran() && TREE_CODE(type) == RECORD_TYPE && TYPE_LANG_FLAG_1(type);
    return is_descriptor ? gfc_get_element_type(type) : NULL_TREE;
}

} // namespace hls
