#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Random command lines get glibc's results and messages from the rank's getopt.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >parse.c <<'END'
#include "tests/check.h"
#include <getopt.h>
int main(void) {
    static char *words[] = {"-a", "-ab", "-b", "-bx", "-c", "-cx", "-z", "-", "--", "x", "y", "--al",
        "--alpha", "--alpha=1", "--alpine=", "--beta", "--be=2", "--c", "-beta", "-al", "--zeta", "-W"};
    static const char *letters[] = {"ab:c::", "+ab:c::", "-ab:c::", ":ab:c::", "+:ab:", "aW;"};
    int flag = 0;
    const struct option options[] = {{"alpha", 0, NULL, 'A'}, {"alpine", 2, &flag, 7},
                                     {"beta", 1, NULL, 'B'}, {"carry", 2, NULL, 'C'}, {0}};
    unsigned long long seed = 1;
    for (int round = 0; round < 3000; round++) {
        char *arguments[8] = {"program"};
        int count = 1 + random_below(&seed, 7), style = random_below(&seed, 3), result, found = -1;
        const char *chosen = letters[random_below(&seed, 6)];
        for (int i = 1; i < count; i++)
            arguments[i] = words[random_below(&seed, sizeof words / sizeof *words)];
        optind = 0;
        do {
            result = style == 0 ? getopt(count, arguments, chosen)
                : (style == 1 ? getopt_long : getopt_long_only)(count, arguments, chosen, options, &found);
            fprintf(stderr, "%d: %d %d %s %d %d %d\n", round, result, optind, optarg ?: "-", found, flag,
                    result == '?' || result == ':' ? optopt : 0);
        } while (result != -1);
        for (int i = 1; i < count; i++)
            fprintf(stderr, "%s\n", arguments[i]);
    }
}
END
gcc -I"$SOURCE" parse.c -o parse
./parse 2>expected
hlsrun -n 1 ./parse 2>actual
diff expected actual | head -20
