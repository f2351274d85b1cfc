// SPDX-License-Identifier: GPL-3.0-or-later
#include "tools/common/ranks.h"

#include "runtime/launcher/launcher.h"

#include <err.h>
#include <stdlib.h>

int parse_rank_count(const char *text) {
    char *end;
    long ranks = strtol(text, &end, 10);
    if (*end || ranks < 1 || ranks > MOST_RANKS)
        errx(USAGE_STATUS, "-n must be a number from 1 to %d, not '%s'", MOST_RANKS, text);
    return (int)ranks;
}
