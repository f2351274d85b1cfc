#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A counter that is missing or forbidden gives its remedy, and never a zero.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

build_main app </dev/null
refused() {
    expect_status 1 "${@:2}" -- hlsrun -n 2 ./app
    expect_match "$1" err
    [[ ! -e run.db ]] || fail "${*:2} left a run"
}

refused "cannot count NO_SUCH_EVENT: .*" hlsprof record --counters NO_SUCH_EVENT
refused 'cannot count sde:::HLS::wait_time: .*spelled' hlsprof record --counters sde:::HLS::wait_time
refused 'cannot sample no-such-event: event not found' hlsprof record --sample-event no-such-event
hlsprof counters >listed
if grep -q '^  PAPI_TOT_CYC ' listed; then
    hlsprof record -o cycles.db --counters PAPI_TOT_CYC -- hlsrun -n 2 ./app
else
    expect_match 'cannot be added|PAPI can add none' <(sed '/^$/q' listed)
    refused 'cannot count PAPI_TOT_CYC: ' hlsprof record --counters PAPI_TOT_CYC
fi

# On a processor that libpfm4 does not know, PAPI has no events, but the kernel's own still count.
need_perf_events
unknown=(env LIBPFM_FORCE_PMU=perf hlsprof)
expect_status 0 "${unknown[@]}" record -o unknown.db --counters default -- hlsrun -n 2 ./app
expect_match 'TASK-CLOCK +[0-9.]+ s ' <(hlsprof report unknown.db)
expect_match '^  perf::PAGE-FAULTS' <("${unknown[@]}" counters)
refused 'PAPI_TOT_CYC: .*libpfm4 does not know this processor' "${unknown[@]}" record --counters PAPI_TOT_CYC

build_paranoid
remedy='have kernel.perf_event_paranoid set to 2'
refused "cannot count perf::PAGE-FAULTS: .*$remedy" ./paranoid hlsprof record --counters default
refused "cannot sample page-faults: .*$remedy" ./paranoid hlsprof record --sample-event page-faults
./paranoid hlsprof counters >listed
expect_match "$remedy" listed
expect_no_match '^  perf::' listed
expect_match "$remedy" <(./paranoid "${unknown[@]}" counters)

expect_status 0 ./paranoid hlsprof record --latency -- hlsrun -n 2 ./app
expect_match 'a probe thread estimated the latency, since loads could not be sampled' err
