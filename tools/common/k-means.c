// SPDX-License-Identifier: GPL-3.0-or-later
// Lloyd's algorithm. Each new centre starts at the point that the others serve worst, so the
// result needs no random numbers and is the same every time.
#include "tools/common/k-means.h"

#include "runtime/job/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define MOST_STEPS 100

struct clustering {
    const struct points *points;
    int count;
    double *centres;
    int *nearest; // Each point's centre.
};

static double distance(const struct clustering *clustering, int point, int centre) {
    int dimensions = clustering->points->dimensions;
    double sum = 0;
    for (int axis = 0; axis < dimensions; axis++)
        sum += pow(clustering->points->coordinates[point * dimensions + axis] -
                       clustering->centres[centre * dimensions + axis],
                   2);
    return sqrt(sum);
}

static bool assign_points(struct clustering *clustering) {
    bool changed = false;
    for (int point = 0; point < clustering->points->count; point++)
        for (int centre = 0; centre < clustering->count; centre++)
            if (distance(clustering, point, centre) <
                distance(clustering, point, clustering->nearest[point])) {
                clustering->nearest[point] = centre;
                changed = true;
            }
    return changed;
}

static void move_centres(struct clustering *clustering) {
    const struct points *points = clustering->points;
    for (int centre = 0; centre < clustering->count; centre++) {
        double *mean = &clustering->centres[centre * points->dimensions];
        int members = 0;
        for (int point = 0; point < points->count; point++) {
            if (clustering->nearest[point] != centre)
                continue;
            members++;
            for (int axis = 0; axis < points->dimensions; axis++)
                mean[axis] +=
                    (points->coordinates[point * points->dimensions + axis] - mean[axis]) / members;
        }
    }
}

// Returns -1 if all are within `radius`.
static int worst_served(const struct clustering *clustering, double radius) {
    int worst = -1;
    for (int point = 0; point < clustering->points->count; point++) {
        double length = distance(clustering, point, clustering->nearest[point]);
        if (length > radius) {
            radius = length;
            worst = point;
        }
    }
    return worst;
}

void group_by_k_means(const struct points *points, double radius, int most, int *groups) {
    int dimensions = points->dimensions;
    struct clustering clustering = {
        .points = points,
        .centres = hls_allocate(most, dimensions * sizeof(double)),
        .nearest = hls_allocate(points->count, sizeof(int)),
    };
    for (int seed = points->count ? 0 : -1; seed >= 0 && clustering.count < most;
         seed = worst_served(&clustering, radius)) {
        memcpy(&clustering.centres[clustering.count++ * dimensions],
               &points->coordinates[seed * dimensions], dimensions * sizeof(double));
        assign_points(&clustering);
        int steps = 0;
        do
            move_centres(&clustering);
        while (++steps < MOST_STEPS && assign_points(&clustering));
    }
    for (int point = 0; point < points->count; point++) {
        int own = clustering.nearest[point];
        groups[point] = 1;
        for (int other = 0; other < clustering.count; other++) {
            double lead =
                clustering.centres[other * dimensions] - clustering.centres[own * dimensions];
            groups[point] += lead > 0 || (lead == 0 && other < own);
        }
    }
    free(clustering.nearest);
    free(clustering.centres);
}
