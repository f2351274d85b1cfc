#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A bad option gets one line with the cause, and nothing runs.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

refused() {
    expect_error "^hlsrun: .*$1" hlsrun "${@:2}"
    expect_equal 1 "$(cat out err | grep -cv '^hwloc/')"
}

refused "unknown option '--frobnicate'" --frobnicate echo ran
refused "'-n' needs a value" -n
refused 'no program' -n 2
for count in 0 -1 2x '' 99999999999999999999; do
    refused "-n must be a number from 1 to 2147483647, not '$count'" -n "$count" echo ran
done
refused 'at most 65536' -n 65537 echo ran
refused '--timeout must be' --timeout soon echo ran
refused "topology 'nonsense'" --topology nonsense echo ran
echo '<topology' >broken.xml
refused "topology 'broken.xml'" --topology broken.xml echo ran
refused 'bad --bind-to' --bind-to mast echo ran
refused 'bad --map-by' --map-by hand echo ran
refused 'cannot enter --wdir absent' --wdir absent echo ran
refused "'' is not the name of a host" --host localhost, echo ran
refused 'need 2 hosts, but the list has 1' --host localhost -n 3 --ranks-per-node 2 echo ran
refused 'need 2 nodes, but the job has 1' -n 3 --ranks-per-node 2 echo ran
refused 'cannot read --hostfile absent' --hostfile absent echo ran
refused 'no program' -n 1 echo ran :
refused "unknown option '--tag'" --tag echo ran
refused "unknown option '-xmll'" -xmll echo ran
refused "'--report' takes no value" --report=all echo ran
refused "'--mca' needs a value" --mca btl
refused "'--dvm' is not supported" --dvm echo ran
refused "'echo' cannot follow" --app list echo ran
refused 'cannot read --app absent' --app absent
refused '--gdb needs ranks that are threads, but only mpirun does --xml' --gdb --xml echo ran
printf '# nodes\nlocalhost slot=5\n' >typo
refused "typo:2: unknown word 'slot'; write 'HOST slots=N'" --hostfile typo echo ran
build_main program </dev/null
refused 'libmpi cannot be shared' --share-lib libmpi ./program

expect_status 0 hlsrun --help
expect_match '^Usage: hlsrun' out
expect_status 0 hlsrun --version
expect_match '^hlsrun \(HLS\) [0-9]' out
