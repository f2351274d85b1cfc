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
