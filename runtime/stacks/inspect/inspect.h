// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "runtime/stacks/inspect/debug-info.h"
#include "runtime/stacks/inspector.h"

// Prints the frames at an offset, or only the line that best stands for them.
void print_location(Dwfl_Module *module, struct hls_location location, bool is_backtrace);

void answer_question(Dwfl_Module *module, const struct hls_question *question);
