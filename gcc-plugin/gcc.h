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

// Differences between versions of GCC. The plugin is written for GCC 12.
#if BUILDING_GCC_MAJOR >= 14
// A macro, because it needs diagnostic.h, which may not precede a front end's headers.
#define location_get_source_line global_dc->get_file_cache().get_source_line
#endif
