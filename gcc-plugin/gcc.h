// SPDX-License-Identifier: GPL-3.0-or-later
// GCC's headers, which include nothing themselves and so must come in this order.
#pragma once

#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR

// clang-format off
#include <gcc-plugin.h>
#include <bversion.h>
#include <tree.h>
#include <gimple.h>
#include <tree-pass.h>
#include <ssa.h>
#include <cgraph.h>
#include <fold-const.h>
#include <gimple-iterator.h>
#include <gimplify.h>
#include <langhooks.h>
#include <tree-iterator.h>
// clang-format on

#include "runtime/abi.h"

// Differences between versions of GCC. The plugin is written for GCC 12. What needs a header that
// not every file may include, such as a front end's or diagnostic.h, is a macro.

#if BUILDING_GCC_MAJOR < 11
inline bool endswith(const char *text, const char *suffix) {
    return strlen(text) >= strlen(suffix) &&
           strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

template <typename Item> Item *begin(vec<Item, va_gc> *items) {
    return vec_safe_address(items);
}

template <typename Item> Item *end(vec<Item, va_gc> *items) {
    return vec_safe_address(items) + vec_safe_length(items);
}

// Only C++ has them. c-family/goto-loops.cc builds such loops for C too.
#define WHILE_COND(NODE) TREE_OPERAND(WHILE_STMT_CHECK(NODE), 0)
#define WHILE_BODY(NODE) TREE_OPERAND(WHILE_STMT_CHECK(NODE), 1)

// In C++, what a variable stands for if it is a block's `extern` declaration.
#define OUTER_DECLARATION(decl)                                          \
    (DECL_EXTERNAL(decl) && DECL_NAMESPACE_SCOPE_P(decl)                 \
         ? get_namespace_binding(CP_DECL_CONTEXT(decl), DECL_NAME(decl)) \
         : NULL_TREE)
#else
#define OUTER_DECLARATION(decl) \
    (DECL_LOCAL_DECL_P(decl) && DECL_LANG_SPECIFIC(decl) ? DECL_LOCAL_DECL_ALIAS(decl) : NULL_TREE)
#endif

// Whether the C parser takes a pragma for the whole body of an `if` or a loop without braces.
constexpr bool C_PRAGMA_IS_A_STATEMENT = BUILDING_GCC_MAJOR < 12;

#if BUILDING_GCC_MAJOR < 12
inline bool startswith(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}
#endif

#if BUILDING_GCC_MAJOR >= 14
#define location_get_source_line global_dc->get_file_cache().get_source_line
#endif

#if BUILDING_GCC_MAJOR < 15
// The label in C's `break outer;`, or null.
#define LOOP_NAMED_BY(break_or_continue) NULL_TREE
#else
#define LOOP_NAMED_BY(break_or_continue) TREE_OPERAND(break_or_continue, 0)
#endif

#if BUILDING_GCC_MAJOR >= 16
#include <diagnostics/file-cache.h>
#endif
