// SPDX-License-Identifier: LGPL-3.0-or-later
// Which chunks have been offered, and where in the pool those are that were offered twice.
#pragma once

#include "runtime/share/keeper/members.h"

struct entry;

struct verdict judge_offer(struct member *helper, const struct offer *offer);
void publish(struct member *helper, const struct offer *offer, const char *bytes);
void forget_offer(const struct member *helper, uint64_t fingerprint);

// Takes the entries of an extent.
void forget_entries(struct entry *first);
