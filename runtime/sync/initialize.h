// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

// Stops the job if the calling thread, which is exiting, has left a variable half initialised.
void hls_abandon_initializations(int index);
