#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# hlsrun knows each option of mpirun's manual by name, and the man page lists each that it takes.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# Those of Open MPI 4.1 and 5.0, by the number of values that they take.
readonly plain='q quiet v verbose display-map display-allocation output-proctable novm pernode
    bycore byslot nolocal nooversubscribe oversubscribe bynode bind-to-core bind-to-socket
    report-bindings merge-stderr-to-stdout tag-output timestamp-output xml noprefix s
    preload-binary set-cwd-to-session-dir get-stack-traces allow-run-as-root continuous
    disable-recovery do-not-launch do-not-resolve enable-recovery index-argv-by-rank
    leave-session-attached report-child-jobs-separately show-progress use-hwthread-cpus use-regexp
    d debug-devel debug-daemons debug-daemons-file display-devel-allocation display-devel-map
    display-diffable-map report-state-on-timeout hetero-nodes'
readonly with_value='N max-vm-size H host hostfile default-hostfile machinefile cpu-set c n np
    map-by npersocket npernode cpu-list rank-by bind-to cpus-per-proc cpus-per-rank rf rankfile
    output-filename stdin xml-file xterm path prefix preload-files wd wdir x am tune timeout app cf
    cartofile max-restarts ompi-server personality ppr report-events report-pid report-uri
    launch-agent add-host add-hostfile pmix-prefix set-env unset-env'
readonly with_two='gmca mca pmixmca prtemca gpmixmca gprtemca append-env prepend-env'
readonly refused='dvm hnp debug debugger tv terminate display-topo keepalive no-ready-msg set-sid
    singleton system-server'

# --help comes after the whole command line is read, so nothing starts. It would be missed if an
# option took too many words, and be the program's argument if it took too few.
expect_takes() {
    local name
    for name in $1; do
        expect_match '^Usage' <(hlsrun "-$name" "${@:2}" --help)
        expect_match "(^|[ ,])--?$name([ ,.;]|\$)" page
    done
}

sed 's/\\-/-/g; s/\\%//g; s/\\f.//g; s/"/ /g' "$SOURCE/docs/man/hlsrun.1" >page
expect_takes "$plain"
expect_takes "$with_value" value
expect_takes "$with_two" key value
for name in $refused; do
    expect_error "option '--$name' is not supported" hlsrun "--$name" true
done
