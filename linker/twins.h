// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "linker/file.h"

// Fails if the file defines one variable both as HLS and as an ordinary global.
void refuse_twins(const struct linked_file *file);
