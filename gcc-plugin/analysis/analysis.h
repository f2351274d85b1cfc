// SPDX-License-Identifier: GPL-3.0-or-later
// What the files of `hlscc --analyze` share.
#pragma once

#include "gcc-plugin/gcc.h"

#include "gcc-plugin/analysis/format.h"

#include <cfgloop.h>

namespace hls::analysis {

// The entries of one function, and the values that they name.
class description {
  public:
    void add(hls_entry kind, std::initializer_list<long> numbers, const std::string &text = "");
    // Hands the entries to the assembler.
    void publish() const;

    long new_value();
    long value_of(tree pointer);
    long address_of(tree reference);
    // To a structure, this assigns the pointers in the one that `value` points at.
    void assign(tree target, long value);
    void initialize(long address, tree value);

  private:
    long value_of_name(tree name);
    long address_of_declaration(tree decl);
    long field_of(long value, long offset);
    long load(long address);
    void copy_pointers(long to, long from, tree type);

    std::string entries;
    long value_count = 0;
    std::map<tree, long> values;
};

std::string symbol_of(tree decl);

// Of a parameter of the current function, as format.h counts.
long position_of(tree parameter);

struct movement {
    hls_pattern pattern;
    long parameters;
    loop_p mover; // The function's root loop if no real one.
};

// Finds how addresses and numbers change from one iteration to the next, in the current function.
class motion_finder {
  public:
    motion_finder();
    movement of_reference(tree reference, loop_p loop);
    movement of_value(tree value, loop_p loop);

  private:
    struct motion {
        enum {
            still,
            known_step,
            unknown_step,
            erratic
        } kind;
        long step;       // If it is known.
        long parameters; // That it depends on, in the root loop.
    };

    static motion sum(motion first, motion second, int sign = 1);
    static motion scrambled(motion input);
    template <typename Find> static movement search(loop_p loop, long unit, Find find);
    motion of_tree(tree value, loop_p loop);
    motion of_name(tree name, loop_p loop);
    motion of_definition(gimple *statement, loop_p loop);
    motion of_operation(tree_code code, tree first, tree second, loop_p loop);
    motion of_address(tree reference, loop_p loop);
    motion of_load(tree reference, loop_p loop);
    motion of_call(gcall *call, loop_p loop);
    motion of_cycle(tree value, gphi *start, loop_p loop, int steps_left);

    std::map<std::pair<tree, loop_p>, motion> known;
    std::set<std::pair<tree, loop_p>> assigned; // Variables in memory, and loops that set them.
    int depth = 0;
};

} // namespace hls::analysis
