// SPDX-License-Identifier: GPL-3.0-or-later
// What the plugin does before and after gfortran parses a file.
#include "gcc-plugin/fortran/fortran.h"
#include "gcc-plugin/plugin.h"

#include <options.h>

namespace hls {
namespace fortran {
namespace {

void (*gfortran_parse_file)();

void mark_directives() {
    std::vector<directive> directives;
    for (const directive_text &text : read_directives())
        if (directive item; parse_directive(text, &item))
            directives.push_back(item);
    // A directive that was not understood would make others look wrong.
    if (seen_error())
        return;
    for (directive &item : directives) {
        if (item.kind != directive::SCOPE) {
            mark_synchronization(item);
            continue;
        }
        for (const mention &listed : item.mentions)
            (listed.is_block ? mark_block : mark_variable)(&item, listed.name);
    }
    check_singles_end();
}

void parse_file() {
    mark_directives();
    watch_declarations();
    gfortran_parse_file();
    if (seen_error())
        return;
    declare_variables();
    declare_blocks();
    if (!seen_error())
        build_regions();
}

void finish_blocks(void *, void *) {
    if (variables.empty() || seen_error())
        return;
    check_block_sizes();
    describe_blocks();
}

} // namespace
} // namespace fortran

void register_fortran(const char *plugin) {
    lang_hooks.handle_option(OPT_D, "_HLS=1", true, 0, UNKNOWN_LOCATION, nullptr);
    fortran::gfortran_parse_file = lang_hooks.parse_file;
    lang_hooks.parse_file = fortran::parse_file;
    // An event's callbacks run last to first, so this one finds the descriptors defined.
    register_callback(plugin, PLUGIN_ALL_IPA_PASSES_START, fortran::finish_blocks, nullptr);
}

} // namespace hls
