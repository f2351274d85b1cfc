// SPDX-License-Identifier: GPL-3.0-or-later
// Objects that never live together can use the same memory. So a run is cut into *stages*: the
// largest sets of objects that live together.
#pragma once

#include "tools/hlsprof/advise/knapsack.h"
#include "tools/hlsprof/advise/plan.h"
#include "tools/hlsprof/database.h"

// Makes the table `absences`, with each heap `object` and the `bits` of the stages that it misses.
void find_stages(sqlite3 *run);

// Moves the candidates that are worth most together, as far as can be found, from `home` to
// `memory`. Their labels are the numbers of items. Returns what fill_knapsack does.
double fill_stages(struct plan *plan, struct candidate *candidates, int count, struct memory *home,
                   struct memory *memory);
