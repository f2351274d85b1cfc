// SPDX-License-Identifier: GPL-3.0-or-later
// hlsinfo describes the machine once, as JSON, and prints either that or tables made from it.
#pragma once

#include <jansson.h>
#include <stdbool.h>

// Needs the ranks placed. docs/hlsinfo.md lists the fields.
json_t *describe_machine(bool with_ranks);

void print_tables(json_t *machine);

// Measures the memories and stores the figures. Says so and returns false if it cannot store.
bool calibrate(void);
