// SPDX-License-Identifier: LGPL-3.0-or-later
// Finds the chunks to merge, while the program runs. Nothing here needs to be right: what it
// queues is checked again when the program is stopped.
#pragma once

#include "runtime/share/protocol.h"

// Looks at the spans that are due, until that many bytes are queued.
void survey(int64_t enough);

void take_news(struct place place);
