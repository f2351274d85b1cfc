// SPDX-License-Identifier: LGPL-3.0-or-later
// Events as the kernel describes them in /sys/bus/event_source/devices. Unlike libpfm4's tables,
// that is right for every processor that the kernel can drive.
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>

// These return false if the PMU, such as "cpu", lacks what is asked for.

// Starts `event` afresh, as one of that PMU.
bool choose_pmu(const char *pmu, struct perf_event_attr *event);

// Sets the fields of one of its named events, such as "mem-loads".
bool set_named_event(const char *pmu, const char *name, struct perf_event_attr *event);

// Sets one of its fields, such as "ldlat".
bool set_field(const char *pmu, const char *name, __u64 value, struct perf_event_attr *event);
