// SPDX-License-Identifier: LGPL-3.0-or-later
// Logs how much memory a rank's objects take at its *moments*: when ranks are compared, and at each
// height from which memory is about to fall. Both need the ledger's lock.
#pragma once

#include "tools/collector/ledger.h"

// `collective` is the number of the next one that the rank will enter, or is entering.
void take_moment(struct ledger *ledger, long collective);

void measure_before_fall(struct ledger *ledger, const struct block *block);
