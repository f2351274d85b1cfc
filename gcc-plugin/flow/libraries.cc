// SPDX-License-Identifier: GPL-3.0-or-later
// What the functions of the system's headers and of MPI do with what they are handed. They touch
// none of the program's own globals, so their calls become plain reads and writes.
#include "gcc-plugin/flow/flow.h"

namespace hls::flow {
namespace {

bool contains_any(const char *name, std::initializer_list<const char *> parts) {
    return std::any_of(parts.begin(), parts.end(),
                       [&](const char *part) { return strcasestr(name, part); });
}

bool is_mpi(const char *name) {
    return !strncasecmp(name, "mpi_", 4) || !strncasecmp(name, "pmpi_", 5);
}

// Fortran's interfaces to MPI have no const.
bool is_input_in_fortran(const char *name, unsigned argument, unsigned count) {
    bool sends = contains_any(name, {"send", "reduce", "gather", "alltoall", "scan"});
    bool moves_data = sends || contains_any(name, {"bcast", "recv"});
    bool counts_second = moves_data && !contains_any(name, {"reduce", "scan"});
    return argument + 1 < count && ((argument == 0 && sends) || (argument == 1 && counts_second));
}

bool is_input(gimple *call, const char *name, unsigned argument) {
    if (lang_GNU_Fortran() && is_mpi(name))
        return is_input_in_fortran(name, argument, gimple_call_num_args(call));
    tree declared = chain_index((int)argument, TYPE_ARG_TYPES(gimple_call_fntype(call)));
    return declared ? points_to_const(call, argument) : !strstr(name, "scanf");
}

// A pointer to a structure leads to one, but that to a number may lead to many.
place object_at(resolver &names, tree pointer) {
    place where = names.pointee_of(pointer);
    tree type = TREE_TYPE(TREE_TYPE(pointer));
    bool is_one = RECORD_OR_UNION_TYPE_P(type) && where.size == HLS_UNKNOWN_SIZE;
    return is_one ? where.with_size(int_size_in_bytes(type)) : where;
}

void record_c_call(recorder &out, const char *name) {
    bool updates = is_one_of(name, {"rand_r", "erand48", "nrand48", "jrand48", "strcat", "strncat",
                                    "qsort", "drand48_r", "lrand48_r", "mrand48_r", "random_r"});
    if (is_one_of(name, {"getopt", "getopt_long", "getopt_long_only"}))
        out.update(place_named(symbol_from("optind")).with_size(sizeof(int)));
    std::vector<place> outputs;
    for (unsigned index = 0; index < gimple_call_num_args(out.statement); index++) {
        tree argument = gimple_call_arg(out.statement, index);
        if (!POINTER_TYPE_P(TREE_TYPE(argument)))
            continue;
        place where = object_at(out.names, argument);
        if (is_input(out.statement, name, index))
            out.add(HLS_STEP_READ, where);
        else if (updates && index == 0)
            out.update(where);
        else if (contains_any(name, {"__atomic_", "__sync_"}))
            out.add(HLS_STEP_CHANGE, where);
        else
            outputs.push_back(where);
    }
    tree length = contains_any(name, {"memset", "memcpy", "memmove"}) &&
                          gimple_call_num_args(out.statement) > 2
                      ? gimple_call_arg(out.statement, 2)
                      : NULL_TREE;
    bool has_length = length && tree_fits_uhwi_p(length);
    for (const place &where : outputs)
        out.add(HLS_STEP_WRITE, has_length && !where.is_vague
                                    ? where.with_size(tree_to_uhwi(length))
                                    : where.any_part());
}

using functions = std::vector<tree>;

// The program's own functions that a template of a library calls, such as a lambda.
const functions &callbacks_of(cgraph_node *node) {
    static std::map<cgraph_node *, functions> known;
    auto [entry, is_new] = known.try_emplace(node);
    functions &found = entry->second;
    auto add = [&](tree function) {
        if (!DECL_CXX_DESTRUCTOR_P(function) && !std::count(found.begin(), found.end(), function))
            found.push_back(function);
    };
    auto visit = [&](cgraph_node *callee) {
        callee = callee->ultimate_alias_target();
        if (!is_library_function(callee->decl))
            add(callee->decl);
        else
            for (tree function : functions(callbacks_of(callee)))
                add(function);
    };
    for (cgraph_edge *call = is_new ? node->callees : nullptr; call; call = call->next_callee)
        visit(call->callee);
    ipa_ref *reference;
    for (unsigned index = 0; is_new && node->iterate_reference(index, reference); index++)
        if (auto *callee = dyn_cast<cgraph_node *>(reference->referred))
            visit(callee);
    return found;
}

void record_callbacks(recorder &out, tree function) {
    for (unsigned index = 0; index < gimple_call_num_args(out.statement); index++) {
        tree argument = gimple_call_arg(out.statement, index);
        tree callback = TREE_CODE(argument) == ADDR_EXPR ? TREE_OPERAND(argument, 0) : argument;
        if (TREE_CODE(callback) == FUNCTION_DECL && !is_library_function(callback) &&
            !DECL_CXX_DESTRUCTOR_P(callback))
            out.call_back(callback);
    }
    if (cgraph_node *node = cgraph_node::get(function))
        for (tree callback : callbacks_of(node->ultimate_alias_target()))
            out.call_back(callback);
}

} // namespace

bool is_library_function(tree function) {
    const char *name = name_of(function);
    return fndecl_built_in_p(function) || DECL_IN_SYSTEM_HEADER(function) || is_mpi(name) ||
           DECL_IS_OPERATOR_NEW_P(function) || startswith(name, "_gfortran_") ||
           startswith(name, "__cxa_") || is_runtime_function(function);
}

bool only_releases(gimple *call) {
    tree function = is_gimple_call(call) ? gimple_call_fndecl(call) : NULL_TREE;
    return function && gimple_call_num_args(call) > 0 &&
           (DECL_IS_OPERATOR_DELETE_P(function) ||
            is_one_of(name_of(function), {"free", "__builtin_free", "hls_free"}));
}

void record_library_call(recorder &out, tree function) {
    const char *name = name_of(function);
    bool only_synchronizes =
        strstr(name, "GOMP_") || startswith(name, "pthread_") || startswith(name, "__cxa_") ||
        is_runtime_function(function) || is_one_of(name, {"call_once", "realloc"}) ||
        contains_any(name, {"__builtin_object_size", "__builtin_dynamic_object_size", "prefetch",
                            "__builtin_stack_", "assume_aligned"});
    if (startswith(name, "_gfortran_"))
        record_libgfortran_call(out, name + strlen("_gfortran_"));
    else if (!only_synchronizes && is_standard_cxx(function))
        record_standard_cxx_call(out, function);
    else if (!only_synchronizes)
        record_c_call(out, name);
    record_callbacks(out, function);
}

place result_of_library_call(resolver &names, gimple *call) {
    tree function = gimple_call_fndecl(call);
    if (!function || gimple_call_num_args(call) == 0)
        return {};
    if (is_standard_cxx(function))
        return result_of_standard_cxx_call(names, call);
    if (strcmp(name_of(function), "_gfortran_internal_pack") != 0)
        return {};
    tree descriptor = gimple_call_arg(call, 0);
    const std::vector<stored_pointer> &data = names.pointers_in(descriptor);
    return data.empty() ? names.pointee_of(descriptor).pointee()
                        : names.pointee_of(data.back().value);
}

} // namespace hls::flow
