// SPDX-License-Identifier: GPL-3.0-or-later
// Debian 11 leaves this out of GCC's plugin headers, which need only the name of one type from it.
#pragma once

enum feature_priority {
};
