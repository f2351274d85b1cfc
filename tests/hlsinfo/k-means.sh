#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Noisy figures of DRAM, HBM and NVM fall into three groups, the fastest first.
# shellcheck source=helpers.bash
source "$TESTS/hlsinfo/helpers.bash"

cat >groups.c <<'C'
#include "tools/common/k-means.h"
#include <stdio.h>
int main(void) {
    double figures[] = {4.6, 4.5, 4.65, 4.48, 6.0, 4.7, 3.0, 5.7, 5.95, 4.72, 3.04, 5.66};
    int groups[6];
    for (int run = 0; run < 3; run++) {
        group_by_k_means(&(struct points){run ? 6 : 2, 2, figures}, 0.1, run == 2 ? 2 : 6, groups);
        for (int i = 0; i < (run ? 6 : 2); i++)
            printf("%d", groups[i]);
        putchar('.');
    }
}
C
gcc -I"$SOURCE" groups.c "$BUILD"/obj/{tools/common/k-means.o,core.a} -lm -o groups
expect_equal 11.221313.111212. "$(./groups)"
