// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

// Has each child of fork see the HLS data as they were when it was made, as that of a thread does.
void watch_forks(void);
