// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

struct points {
    int count;
    int dimensions;
    const double *coordinates; // Point after point.
};

// Uses as few groups as bring every point within `radius` of its group's centre, but no more than
// `most`. Groups are numbered from 1, by their centres' first coordinates, highest first.
void group_by_k_means(const struct points *points, double radius, int most, int *groups);
