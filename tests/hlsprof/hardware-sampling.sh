#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Against a model of the kernel's drivers, PEBS and IBS are opened rightly and give the idle latency.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

gcc -D_GNU_SOURCE -shared -fPIC "$TESTS/hlsprof/pretend-pmu.c" -o pretend.so -ldl
build_main app </dev/null

# describe PMU FILE=TEXT...
describe() {
    mkdir -p "devices/$1"/{events,format}
    for file in "${@:2}"; do
        echo "${file#*=}" >"devices/$1/${file%%=*}"
    done
}

# run TRAITS: libpfm4 knows no processor here.
run() {
    : >opened
    record --latency -- env TRAITS="$1" LD_PRELOAD="$PWD/pretend.so" LIBPFM_FORCE_PMU=perf \
        hlsrun -n 1 ./app
}

# expect_sampled TRAITS EVENT...
expect_sampled() {
    run "$1"
    expect_equal "$(printf '%s\n' "${@:2}")" "$(sort -u opened)"
    expect_equal sampled "$(query "SELECT method FROM measurements WHERE name = 'latency'")"
    expect_equal local:234.0 "$(query 'SELECT source, latency FROM idle_latencies')"
}

# expect_probed TRAITS REASON
expect_probed() {
    run "$1"
    expect_match "could not be sampled: $2" text
}

expect_probed '' 'the kernel offers neither PEBS nor IBS'
describe cpu type=4 format/event=config:0-7 format/umask=config:8-15 format/ldlat=config1:0-15 \
    events/mem-loads=event=0xcd,umask=0x1,ldlat=3
expect_sampled paranoid=2 'type 4 config 1cd 40 0 precise 2 process 0'
expect_sampled golden-cove 'type 4 config '{'1cd 40','8203 0'}' 0 precise 2 process 0'

rm -r devices
describe ibs_op type=11 format/cnt_ctl=config:19
expect_sampled paranoid=1 'type 11 config 80000 0 0 precise 0 process 0'
expect_sampled per-processor 'type 11 config 80000 0 0 precise 0 process -1'
expect_probed 'per-processor paranoid=1' 'this kernel has IBS only for whole processors; use Linux 6.2'
expect_probed 'per-processor no-source' "the kernel does not say which of IBS's samples are loads"
describe ibs_op format/swfilt=config2:0
expect_sampled paranoid=2 'type 11 config 80000 0 1 precise 0 process 0'
