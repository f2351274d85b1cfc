#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# hlsshare passes everything on, refuses bad options, and reports.
# shellcheck source=helpers.bash
source "$TESTS/share/helpers.bash"
need_sharing

# shellcheck disable=SC2016 # The new shell expands it.
expect_equal 'in a b' "$(echo in | hlsshare sh -c 'echo $(cat) "$@"' - a b)"
expect_status 7 hlsshare sh -c 'exit 7'
expect_no_output cat err
# shellcheck disable=SC2016 # The new shell expands it.
expect_status 143 hlsshare sh -c 'kill $$'
expect_equal "$(ls /proc/self/fd)" "$(hlsshare ls /proc/self/fd)"
expect_equal "$(grep '^Sig[BI]' /proc/self/status)" "$(hlsshare grep '^Sig[BI]' /proc/self/status)"
expect_status 127 hlsshare ./missing
expect_match '^hlsshare: cannot run ./missing: No such file' err
expect_status 126 hlsshare "$PWD"
expect_error 'no program was given' hlsshare --report
expect_error "unknown option '--repot'" hlsshare --repot true
expect_error "option '--scope' needs a value" hlsshare --scope
expect_error "^hlsshare: --scope takes node, socket or numa, not 'core'" hlsshare --scope core true
expect_error "^hlsrun: --auto-share takes node, socket or numa, not 'x'" hlsrun --auto-share=x true

build_plain steps
expect_status 0 hlsshare --report --scope node ./steps share await
expect_match '^Automatic sharing on .*, scope node: peak [0-9]+ MiB, final [0-9]+ MiB, saved [12] MiB$' err
expect_match '^  heap blocks of 2.00 MiB: [12]\.[0-9] MiB in the pool saved [12]\.[0-9] MiB$' err

# A table of 32 MiB on three ranks, through each way that hlsrun has to start them.
mpicc.openmpi -O2 "$SOURCE/apps/eos.c" -o eos -lm
checksum=$(hlsrun -n 3 ./eos 32 100 | grep '^checksum')
for kind in --threads --processes; do
    expect_status 0 hlsrun $kind --auto-share --report -n 3 ./eos 32 100
    expect_match "^$checksum\$" out
    expect_match 'scope numa: .* saved (5[0-9]|6[0-4]) MiB$' err
    expect_equal 1 "$(grep -c '^Automatic sharing' err)"
done
