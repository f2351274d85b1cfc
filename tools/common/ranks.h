// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The value of -n, within hlsrun's limits.
int parse_rank_count(const char *text);
