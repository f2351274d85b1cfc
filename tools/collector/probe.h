// SPDX-License-Identifier: LGPL-3.0-or-later
// --latency where loads cannot be sampled: a thread times its own loads now and then.
#pragma once

// Measures the idle machine first.
void start_probe(void);
void stop_probe(void);
