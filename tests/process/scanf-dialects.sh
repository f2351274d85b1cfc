#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# In each dialect of C, scanf and vscanf read the rank's own stdin, and parse as glibc does.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

cat >reader.c <<'END'
#include <stdarg.h>
#include <stdio.h>
static int scan(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    return vscanf(format, arguments);
}
int main(void) {
    int first = -1, second = -1;
    if (!freopen("numbers", "r", stdin) || scanf("%i%*[^\n]", &first) != 1 || scan("%i", &second) != 1)
        return 1;
    return printf("%d %d\n", first, second) < 0;
}
END
printf '0b101 ends\n0b11\n' >numbers
for dialect in '-std=gnu89 -D_GNU_SOURCE' -std=c99 -std=c2x -D_GNU_SOURCE; do
    # shellcheck disable=SC2086 # One dialect has two flags.
    gcc $dialect -fPIE -pie reader.c -o reader
    alone=$(./reader)
    expect_equal "$alone,$alone" "$(hlsrun -n 2 ./reader | paste -sd,)"
done
