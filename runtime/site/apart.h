// SPDX-License-Identifier: LGPL-3.0-or-later
// A rank that is apart computes what it would without the pragmas. That is wrong for a program
// that counts on seeing the others' parts of `concurrent` data, which must then stop.
#pragma once

// For a rank that has a segment to itself, and no checks. It stops only where the parts matter.
void watch_own_parts(void);

// Called as such a rank exits.
void check_parts_were_passed(void);

// For any other. It stops as soon as there is `concurrent` data.
void refuse_concurrent_data(void);
