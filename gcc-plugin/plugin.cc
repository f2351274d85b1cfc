// SPDX-License-Identifier: GPL-3.0-or-later
// The entry point: hangs the steps of plugin.h on GCC's events.
#include "gcc-plugin/plugin.h"

#include "runtime/marks.h"

#include <context.h>
#include <diagnostic-core.h>
#include <plugin-version.h>
#include <target.h>

int plugin_is_GPL_compatible;

namespace hls {
namespace {

tree kept;
const ggc_root_tab roots[] = {
    {&kept, 1, sizeof(void *), gt_ggc_mx_tree_node, gt_pch_nx_tree_node},
    LAST_GGC_ROOT_TAB,
};

bool refuses_private_changes = true;
bool profiles, analyzes;
void (*front_end_parse_file)();

// A link with -flto gets none, since its objects may have been compiled without the plugin.
void leave_mark() {
    if (!in_lto_p)
        targetm.asm_out.output_ident(lang_GNU_Fortran() ? HLS_FORTRAN_MARK : HLS_C_FAMILY_MARK);
}

// No event marks the end of parsing.
void parse_file() {
    front_end_parse_file();
    if (lang_GNU_CXX())
        finish_cxx();
    pin_variables();
    check_initializers();
    refuse_private_initializers();
    leave_mark();
}

// GCC does not expect an error this late, and would run passes that need those which it skips.
void skip_all_passes() {
    auto close = [](void *gate, void *) { *static_cast<bool *>(gate) = false; };
    register_callback("hls", PLUGIN_OVERRIDE_GATE, close, nullptr);
}

void before_interprocedural_passes(void *, void *) {
    check_private_state(refuses_private_changes);
    if (seen_error())
        return skip_all_passes();
    describe_pointers();
    move_initializers();
    define_descriptors();
}

void after_interprocedural_passes(void *, void *) {
    retire_variables();
    locate_globals();
}

const pass_data lowering_data = {
    GIMPLE_PASS, "hls", OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0,
};

struct lowering_pass : gimple_opt_pass {
    lowering_pass() : gimple_opt_pass(lowering_data, g) {
    }

    unsigned execute(function *body) override {
        guard_function_pointers(body);
        show_atomic_stores(body);
        lower_accesses(body);
        return 0;
    }
};

bool read_arguments(const plugin_name_args &plugin) {
    for (int index = 0; index < plugin.argc; index++) {
        const plugin_argument &argument = plugin.argv[index];
        if (!argument.value && strcmp(argument.key, "no-warn-private") == 0) {
            refuses_private_changes = false;
        } else if (!argument.value && strcmp(argument.key, "profile") == 0) {
            profiles = true;
        } else if (!argument.value && strcmp(argument.key, "analyze") == 0) {
            analyzes = true;
        } else {
            error("unknown argument %qs of the HLS plugin; it takes %qs, %qs and %qs", argument.key,
                  "no-warn-private", "profile", "analyze");
            return false;
        }
    }
    return true;
}

void register_steps(const char *name) {
    register_callback(name, PLUGIN_REGISTER_GGC_ROOTS, nullptr, const_cast<ggc_root_tab *>(roots));
    if (lang_GNU_C() || lang_GNU_CXX())
        register_c_family(name);
    else if (lang_GNU_Fortran())
        register_fortran(name);
    front_end_parse_file = lang_hooks.parse_file;
    lang_hooks.parse_file = parse_file;
    register_callback(name, PLUGIN_ALL_IPA_PASSES_START, before_interprocedural_passes, nullptr);
    register_callback(name, PLUGIN_ALL_IPA_PASSES_END, after_interprocedural_passes, nullptr);
    // The last place that every optimisation level reaches, and after the sanitizers' passes.
    register_pass_info pass = {new lowering_pass, "optimized", 1, PASS_POS_INSERT_BEFORE};
    register_callback(name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &pass);
    if (profiles)
        register_profile(name);
    if (analyzes)
        register_analysis(name);
    register_callback(
        name, PLUGIN_FINISH_UNIT, [](void *, void *) { reserve_plain_names(); }, nullptr);
}

} // namespace

tree keep(tree node) {
    kept = tree_cons(NULL_TREE, node, kept);
    return node;
}

} // namespace hls

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version) {
    // GCC's own check also compares the options of `configure`, in which conda rewrites paths.
    if (strcmp(version->basever, gcc_version.basever) != 0 ||
        strcmp(version->datestamp, gcc_version.datestamp) != 0) {
        error("the HLS plugin was built for GCC %s (%s), but this is %s (%s); use that compiler, "
              "or rebuild HLS with %<make GCC=/path/to/gcc%>",
              gcc_version.basever, gcc_version.datestamp, version->basever, version->datestamp);
        return 1;
    }
    if (!hls::read_arguments(*plugin))
        return 1;
    static plugin_info about = {HLS_VERSION, "Hierarchical Local Storage: #pragma hls"};
    register_callback(plugin->base_name, PLUGIN_INFO, nullptr, &about);
    hls::register_steps(plugin->base_name);
    return 0;
}
