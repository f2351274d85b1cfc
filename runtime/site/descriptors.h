// SPDX-License-Identifier: LGPL-3.0-or-later
// The launcher and the MPI leave each rank different descriptors open. What a `single` opens in one
// would then have the number of some other file in the next, and the checks would take a use of it
// for a use of that. So the ranks go on from the same number, as threads do.
#pragma once

// All of the group call the first, and once they have the second.
void offer_free_descriptor(void);
void take_lower_descriptors(void);
