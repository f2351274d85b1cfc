// SPDX-License-Identifier: GPL-3.0-or-later
// What gfortran's library does. An I/O statement fills a structure with its specifiers and passes
// that to a call such as st_read. Each item then has a call of its own.
#include "gcc-plugin/flow/flow.h"

namespace hls::flow {
namespace {

bool is_descriptor(tree pointer) {
    tree type = TREE_TYPE(TREE_TYPE(pointer));
    return TREE_CODE(type) == RECORD_TYPE && !strcmp(name_of(TYPE_FIELDS(type)), "data");
}

void use_item(recorder &out, tree pointer, hls_step_kind kind) {
    if (!POINTER_TYPE_P(TREE_TYPE(pointer)))
        return;
    place where = out.names.pointee_of(pointer);
    if (!is_descriptor(pointer))
        return out.add(kind, where);
    for (const stored_pointer &data : out.names.pointers_in(pointer))
        out.add(kind, out.names.pointee_of(data.value));
    out.add(HLS_STEP_READ, where);
    out.add(kind, where.pointee());
}

void use_specifiers(recorder &out, const char *name) {
    for (const stored_pointer &each : out.names.pointers_in(gimple_call_arg(out.statement, 0))) {
        const char *specifier = name_of(each.field);
        bool is_output = is_one_of(specifier, {"iostat", "iomsg", "newunit", "size", "id"}) ||
                         (!strcmp(name, "st_inquire") && strcmp(specifier, "file") != 0) ||
                         (!strcmp(name, "st_write") && !strcmp(specifier, "internal_unit"));
        out.add(is_output ? HLS_STEP_WRITE : HLS_STEP_READ, out.names.pointee_of(each.value));
    }
}

// The members of a namelist are named before it is known which way they go.
bool is_before_read(gimple *statement) {
    for (auto each = gsi_for_stmt(statement); !gsi_end_p(each); gsi_next(&each)) {
        tree callee = is_gimple_call(gsi_stmt(each)) ? gimple_call_fndecl(gsi_stmt(each)) : nullptr;
        if (is_one_of(name_of(callee), {"_gfortran_st_read", "_gfortran_st_write"}))
            return endswith(name_of(callee), "read");
    }
    return false;
}

bool gives_values(const char *name) {
    for (const char *part : {"random_r", "clock", "time", "get", "matmul", "reshape"})
        if (strstr(name, part))
            return true;
    return false;
}

} // namespace

void record_libgfortran_call(recorder &out, const char *name) {
    gimple *call = out.statement;
    if (startswith(name, "transfer_")) {
        use_item(out, gimple_call_arg(call, 1),
                 endswith(name, "_write") ? HLS_STEP_READ : HLS_STEP_WRITE);
    } else if (startswith(name, "st_set_nml")) {
        use_item(out, gimple_call_arg(call, 1),
                 is_before_read(call) ? HLS_STEP_WRITE : HLS_STEP_READ);
    } else if (startswith(name, "st_")) {
        if (!endswith(name, "_done"))
            use_specifiers(out, name);
    } else if (!startswith(name, "internal_")) {
        bool has_one_result = strstr(name, "matmul") || strstr(name, "reshape");
        for (unsigned index = 0; index < gimple_call_num_args(call); index++)
            use_item(out, gimple_call_arg(call, index),
                     gives_values(name) && (index == 0 || !has_one_result) ? HLS_STEP_WRITE
                                                                           : HLS_STEP_READ);
    }
}

} // namespace hls::flow
