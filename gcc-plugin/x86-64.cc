// SPDX-License-Identifier: GPL-3.0-or-later
// The access sequence, which hls-relax recognises byte for byte:
//
//     lea var.hls(%rip),%rax       or    mov var.hls@GOTPCREL(%rip),%rax
//     lea -128(%rsp),%rsp                # GCC sees no call, and may be using the red zone
//     call hls_get_addr                  # changes only %rax, and returns with `ret $128`
#include "gcc-plugin/target.h"

#include <output.h>

namespace hls {

bool target_is_supported() {
    return TARGET_LP64;
}

// GCC's own answer is yes for any `extern` of an executable, because it counts on a copy
// relocation. A descriptor must not have one: the runtime knows a variable by its module.
static bool binds_locally(const variable &item) {
    return item.descriptor && (!TREE_PUBLIC(item.descriptor) || !flag_shlib ||
                               DECL_VISIBILITY(item.descriptor) >= VISIBILITY_HIDDEN);
}

static std::string load_descriptor(const variable &item) {
    return binds_locally(item) ? "lea (" + item.symbol + ")(%%rip),%%rax"
                               : "mov (" + item.symbol + "@GOTPCREL)(%%rip),%%rax";
}

static std::string in_att_syntax(const std::string &code) {
    return ASSEMBLER_DIALECT == ASM_ATT ? code
                                        : ".att_syntax\n\t" + code + "\n\t.intel_syntax noprefix";
}

static tree output_in_rax(tree result) {
    return build_tree_list(build_tree_list(NULL_TREE, build_string(sizeof "=a", "=a")), result);
}

gimple *build_access(const variable &item, tree result) {
    std::string code = in_att_syntax(load_descriptor(item) + "\n\tlea -128(%%rsp),%%rsp"
                                                             "\n\tcall hls_get_addr"
                                                             "\n\t.hidden hls_get_addr");
    vec<tree, va_gc> *outputs = nullptr;
    vec_safe_push(outputs, output_in_rax(result));
    gimple *access = gimple_build_asm_vec(code.c_str(), nullptr, outputs, nullptr, nullptr);
    SSA_NAME_DEF_STMT(result) = access;
    return access;
}

tree build_descriptor_address(const variable &item, tree result) {
    std::string code = in_att_syntax(load_descriptor(item));
    tree statement = build5(ASM_EXPR, void_type_node, build_string(code.size() + 1, code.c_str()),
                            output_in_rax(result), NULL_TREE, NULL_TREE, NULL_TREE);
    TREE_SIDE_EFFECTS(statement) = true;
    return statement;
}

void output_reserved_name(const char *name, const_tree model) {
    fprintf(asm_out_file, "\t.pushsection .tbss,\"awT\",@nobits\n\t%s %s\n",
            DECL_WEAK(model) ? ".weak" : ".globl", name);
    if (DECL_VISIBILITY(model) >= VISIBILITY_HIDDEN)
        fprintf(asm_out_file, "\t.hidden %s\n", name);
    fprintf(asm_out_file, "\t.type %s,@tls_object\n%s:\n\t.popsection\n", name, name);
}

} // namespace hls
