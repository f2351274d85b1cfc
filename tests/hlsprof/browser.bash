#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Drives headless Chromium over its DevTools pipe. What it reports unasked goes to the file `events`.

open_browser() {
    local -a flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --remote-debugging-pipe
        "--user-data-dir=$PWD/profile")
    ((EUID != 0)) || flags+=(--no-sandbox)
    mkfifo commands replies
    chromium "${flags[@]}" 3<commands 4>replies &>browser.log &
    exec 7>commands 8<replies
    trap 'exec 7>&-; wait' EXIT
    : >events
    ask Target.createTarget '{"url": "about:blank"}'
    ask Target.attachToTarget "$(jq -c '{targetId, flatten: true}' <<<"$answer")"
    session=$(jq .sessionId <<<"$answer")
    for domain in Log Network Page Runtime; do
        ask $domain.enable '{}'
    done
}

# ask METHOD PARAMETERS: leaves the result in `answer`.
ask() {
    printf '{"id": 1, "method": "%s", "params": %s%s}\0' "$1" "$2" "${session:+, \"sessionId\": $session}" >&7
    while IFS= read -r -d '' answer <&8; do
        [[ $answer != '{"id":1,'* ]] || break
        printf '%s\n' "$answer" >>events
    done
    answer=$(jq -ce .result <<<"$answer") || fail "the browser refused $1: $(cat browser.log)"
}

# evaluate SCRIPT: prints its value.
evaluate() {
    ask Runtime.evaluate "$(jq -nc --arg expression "$1" '{$expression, awaitPromise: true}')"
    jq -r .result.value <<<"$answer"
}

# show FILE WIDTH light|dark
show() {
    ask Emulation.setDeviceMetricsOverride \
        "{\"width\": $2, \"height\": 800, \"deviceScaleFactor\": 1, \"mobile\": false}"
    ask Emulation.setEmulatedMedia \
        "{\"features\": [{\"name\": \"prefers-color-scheme\", \"value\": \"$3\"}]}"
    ask Page.navigate "{\"url\": \"file://$PWD/$1\"}"
    evaluate 'new Promise(done => document.readyState === "complete" ? done() : onload = done)' >/dev/null
}
