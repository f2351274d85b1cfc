#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A full disk is named, with the path, and what was there stays.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

if [[ ${1-} != inside ]]; then
    flags=(--mount)
    ((EUID == 0)) || flags+=(--map-root-user) # A chroot may not.
    unshare "${flags[@]}" true || skip "this user may not make a namespace for mounts"
    exec unshare "${flags[@]}" bash "$0" inside
fi
mkdir disk
mount -t tmpfs -o size=4M none disk
fill() {
    ! cat /dev/zero >disk/filler 2>/dev/null
}

# Given an argument, it fills the disk while it runs.
cat >app.c <<'C'
#include <stdlib.h>
volatile char table[1 << 20];
int main(int argc, char **argv) {
    for (int i = 0; i < sizeof table; i++)
        table[i] = 1;
    if (argc > 1)
        system("cat /dev/zero >disk/filler 2>/dev/null");
}
C
hlscc -g -O1 -w --profile app.c -o app
printf '%s\n' high_bw,1,1,1G default,4,4,1G >memories.csv
record=(hlsprof record --cache -o disk/run.db -- hlsrun -n 1 ./app)
report=(hlsprof report disk/run.db --html disk/run.html)
advise=(hlsprof advise disk/run.db --memory memories.csv -o disk/app.place)
"${record[@]}"
"${report[@]}"
"${advise[@]}"
before=$(cksum disk/*)

expect_error "cannot write $PWD/disk/run.db.*: the disk is full" "${record[@]}" fill
fill
expect_error 'cannot write disk/run.db: No space left' "${record[@]}"
expect_error 'cannot write disk/run.html: No space left' "${report[@]}"
expect_error 'cannot write disk/app.place: No space left' "${advise[@]}"
truncate -s -16K disk/filler
expect_error 'cannot write disk/run.db: the disk is full' "${record[@]}"
expect_no_match 'started no ranks' err
rm disk/filler
expect_equal "$before" "$(cksum disk/*)"

# SQLite spills large temporary tables, and the run is then not to blame.
cp disk/run.db large.db
sqlite3 large.db "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
                  INSERT INTO samples SELECT printf('%2000d', i), 1, 0, 0, 'local', 1, 99, 9, 9 FROM n"
fill
TMPDIR=$PWD/disk expect_error "temporary files in $PWD/disk: the disk is full" hlsprof report large.db
