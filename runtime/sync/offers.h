// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

void hls_offers_start(void);
