// SPDX-License-Identifier: GPL-3.0-or-later
// gfortran has no hook for directives, but it reads the whole source, preprocessed and with its
// included files, before it parses any. After each `!$hls` comment the plugin adds lines of plain
// Fortran, and afterwards finds in the trees what they became.
#pragma once

#include "gcc-plugin/calls.h"

#include <diagnostic-core.h>

namespace hls::fortran {

// lines.cc: gfortran's copy of the source.
struct line;

// A directive with its continuation lines joined, in lower case, without sentinels and comments.
struct directive_text {
    location_t location;
    std::string text;
    line *last;
};

std::vector<directive_text> read_directives();

// Returns the new line, which has the file and number of `previous`.
line *add_statement(line *previous, const std::string &statement);
line *add_attributes(line *previous, const std::string &attributes, const std::string &name);

// directives.cc
struct mention {
    std::string name; // Empty for blank COMMON.
    bool is_block;
};

struct directive {
    enum {
        SCOPE,
        SINGLE,
        END_SINGLE,
        BARRIER
    } kind;
    location_t location;
    line *last;
    std::vector<mention> mentions;
    unsigned scope;
    unsigned flags;
    bool nowait;
    bool is_all_local;
    std::vector<mention> copied;
    std::vector<mention> local;
};

// Returns false after reporting an error.
bool parse_directive(const directive_text &source, directive *result);

// Each of the rest has a step that adds lines before parsing, and one that follows it.

// data.cc
void watch_declarations();
void mark_variable(directive *scope, const std::string &name);
void declare_variables();

// common-blocks.cc
void mark_block(directive *scope, const std::string &name);
void declare_blocks();
tree find_block(const std::string &name);
void check_block_sizes();
void describe_blocks();

// regions.cc
void mark_synchronization(const directive &item);
void check_singles_end();
void build_regions();

} // namespace hls::fortran
