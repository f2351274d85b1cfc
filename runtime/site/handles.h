// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

// Called before the rank starts, unless the checks are off.
void watch_handles(void);
