// SPDX-License-Identifier: LGPL-3.0-or-later
// What could write to a page while the threads are stopped, in a way that the pin probe does not
// show. Such a writer needs an open descriptor, and any that is not known to be harmless counts.
#pragma once

#include <stdbool.h>

// The threads must be stopped. It complains of what it finds.
bool devices_are_safe(void);
