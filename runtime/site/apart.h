// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

// For a rank that does not share with all that it should. Stops it where that may change the
// result.
void watch_rank_apart(void);
