// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

#include "runtime/loader/module.h"

// Maps and constructs the calling rank's clone of `module`, and of all that it needs, if it has
// none.
void hls_image_add(struct hls_module *module);
