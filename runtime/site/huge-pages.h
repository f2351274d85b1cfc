// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

// Called before the segment is shared.
void watch_for_huge_pages(void);
