// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "runtime/kinds/calibration.h"

#include <hwloc.h>

// Times one memory from its nearest cores. Calls `advance` after each figure.
void measure_memory(hwloc_obj_t memory, double figures[HLS_FIGURE_COUNT], void (*advance)(void));
