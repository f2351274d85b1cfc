// SPDX-License-Identifier: GPL-3.0-or-later
// Boils each function down to the steps of runtime/flow/steps.h, while it has a flow graph but no
// SSA form. All that is declared here works on the current function.
#pragma once

#include "gcc-plugin/calls.h"
#include "runtime/flow/flow.h"

#include <diagnostic-core.h>

namespace hls::flow {

// Data that is HLS, or of which too little is known, has the depth 0.
struct place : hls_place {
    tree root;

    explicit operator bool() const {
        return depth > 0;
    }
    place with_size(uint64_t bytes) const;
    place pointee() const; // What the pointer at its start leads to.
    place any_part() const;
    place any_element(uint64_t container_size) const; // Of the linked container at its start.
    bool is_element() const {
        return is_vague == HLS_IN_LINKED_BLOCKS;
    }
};

// places.cc
uint64_t symbol_of(tree global_or_function);
uint64_t symbol_from(const std::string &text);
uint64_t symbol_in_file(const std::string &text);
place place_named(uint64_t symbol);
place parameter(unsigned position);

// The position of a nested function's hidden parameter.
constexpr unsigned CHAIN_POSITION = HLS_FIRST_LOCAL - 1;

struct stored_pointer {
    tree field;
    unsigned offset;
    tree value;
};

class resolver {
  public:
    resolver();

    place place_of(tree reference);
    place pointee_of(tree pointer);
    // The one statement that sets a temporary or a local, or null.
    gimple *definition_of(tree value) const;
    bool is_used_once(tree temporary) const;
    // What the function puts in a structure of its own, such as a closure or an array descriptor.
    const std::vector<stored_pointer> &pointers_in(tree structure_or_address);

  private:
    std::map<tree, gimple *> definitions;
    std::set<tree> advanced; // Pointers that also step through what they point to.
    std::map<tree, int> uses;
    std::map<tree, std::vector<stored_pointer>> stored;
    std::map<tree, uint64_t> symbols;
    int nesting = 0;

    void note_statement(gimple *statement);
    place place_of_variable(tree decl);
    place pointee_by_definition(gimple *definition);
};

struct event {
    hls_step_kind kind;
    place where;
    place other;
    gimple *statement;
};

using events = std::vector<event>;

// events.cc
class recorder {
  public:
    recorder(resolver &names, gimple *statement, events &list)
        : names(names), statement(statement), list(list) {
    }

    resolver &names;
    gimple *const statement;

    void record();
    void add(hls_step_kind kind, const place &where, const place &other = {});
    void update(const place &where);
    // A call by a library, which hands the function what the current call's structures point to.
    void call_back(tree function);

  private:
    events &list;

    void read_address_of(tree reference);
    void read(tree value);
    void record_assignment();
    void record_call();
    void pass(tree argument, unsigned position, bool is_const);
};

const char *name_of(tree decl); // "" if there is none.
bool is_one_of(const char *name, std::initializer_list<const char *> names);
bool calls(gimple *statement, entry which);
bool points_to_const(gimple *call, unsigned argument);

// The symbols by which calls that do not name a function reach it.
std::vector<uint64_t> aliases_of(cgraph_node *function);

// libraries.cc: what the system's, MPI's and the languages' own functions do is known by name.
bool is_library_function(tree function);
bool only_releases(gimple *call);
void record_library_call(recorder &out, tree function);
place result_of_library_call(resolver &names, gimple *call);

// standard-cxx.cc and libgfortran.cc
bool is_standard_cxx(tree function);
void record_standard_cxx_call(recorder &out, tree function);
place result_of_standard_cxx_call(resolver &names, gimple *call);
void record_libgfortran_call(recorder &out, const char *name);

struct region {
    gimple *entry;
    basic_block test; // Ends by branching to the next two.
    basic_block body;
    basic_block after;
    std::set<basic_block> blocks;
    gimple *end; // Null if the statement never ends.
    uint64_t symbol;

    unsigned flags() const {
        return tree_to_uhwi(gimple_call_arg(entry, 1));
    }
};

struct outline {
    cgraph_node *node;
    std::vector<events> blocks; // By index.
    std::vector<region> regions;
};

// lazy.cc: adds the steps for code that sets data up when it first runs.
void find_lazy_setups(outline &function, const std::map<uint64_t, const outline *> &file);

// layout.cc
struct listing {
    std::vector<hls_step> steps;
    std::vector<gimple *> statements; // One for each step, or null.
    std::vector<hls_place> places;
    std::map<std::string, uint32_t> place_numbers;
};

void lay_out(const outline &function, listing *file);

// Lets calls through pointers reach another file's function, whose address this file takes.
void lay_out_detour(cgraph_node *function, listing *file);

// regions.cc
std::vector<region> find_regions();
void check_region(const outline &function, const region &single, const listing &file,
                  const hls_program *program, bool refuses);

// sequences.cc: returns whether it has added any call.
bool report_sequences();

// tables.cc
struct member {
    uint64_t offset;
    uint64_t size;
    std::string name;
};

// The variables of the source that GCC has put in this one, or else the variable itself.
std::vector<member> members_of(tree decl);
void publish(const listing &file, const std::set<tree> &written_globals);

} // namespace hls::flow
