// SPDX-License-Identifier: GPL-3.0-or-later
// Has many kinds of relocation, and no constructor that would run once it is damaged.
#include <stdio.h>

static char zeros[10000];
int exported = 1;
void *addresses[] = {zeros, zeros + 1, zeros + 2, &exported, &stdout, puts};
__thread char *cursor = zeros;

int print(void) {
    return printf("%s %d", cursor, exported);
}
