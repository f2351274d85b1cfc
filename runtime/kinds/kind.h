// SPDX-License-Identifier: LGPL-3.0-or-later
#pragma once

enum hls_kind {
    HLS_KIND_DEFAULT,
    HLS_KIND_HIGH_BW,
    HLS_KIND_LOW_LAT,
    HLS_KIND_LARGE_CAP
};
