// SPDX-License-Identifier: GPL-3.0-or-later
// Calls to the runtime's functions in abi.h.
#pragma once

#include "gcc-plugin/variables.h"

namespace hls {

enum class entry {
    attach,
    initialize,
    initialize_done,
    construct,
    construct_done,
    set_destructor,
    release,
    single,
    statement_ends,
    single_done,
    offer_value,
    allocate_outside,
    offered_value,
    withdraw_values,
    add_file,
    remove_file,
    use_sequence,
    watch_local,
    watch_statement,
    leave_local,
    check_statement,
    barrier,
    own_function,
    type_for_object,
};

// Declares a library's function, which a front end's trees may then call.
tree declare_function(const char *name, tree type);

tree runtime_function(entry which);
bool is_runtime_function(const_tree decl);
bool is_runtime_function(const_tree decl, entry which);

template <typename... Trees> tree build_call(location_t location, entry which, Trees... values) {
    return build_call_expr_loc(location, runtime_function(which), sizeof...(values), values...);
}

tree address_of(const variable &item);

tree address_of_object(tree object);
tree build_text(const std::string &text);

// "file:line"
std::string site_of(location_t location);

// What `copyprivate` or `local` lists.
struct private_item {
    tree decl;
    tree object; // Differs where the language passes it by reference.
    bool is_copied;
};

// A `single` or `barrier` directive.
struct synchronization {
    location_t location;
    std::vector<const variable *> listed; // Not empty.
    bool nowait;
    bool is_all_local;
    std::vector<private_item> private_items;
};

// Reports what a `single` cannot have, such as variables of different scopes.
bool check_single(const synchronization &single);

tree build_single(const synchronization &single, tree body);
tree build_barrier(const synchronization &barrier);

// Runs `body` on the first rank of the variable's instance to get there.
tree build_once_per_instance(const variable &item, tree body);

// The priorities of the constructors that the plugin makes. A program's own start at 101.
enum {
    ATTACH_PRIORITY = 1,
    INITIALIZE_PRIORITY = 2
};

// Adds a constructor to the file, unless `body` is empty.
void add_constructor(tree body, int priority);

} // namespace hls
