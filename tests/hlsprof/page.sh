#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The page works offline, at any width, and the program's words stay text.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"
# shellcheck source=browser.bash
source "$TESTS/hlsprof/browser.bash"

markup='</script><img src=x onerror=alert(1)><!--'
hlscc -O1 --profile -I"$SOURCE" -D_GNU_SOURCE "$SOURCE/apps/mesh.c" -o shared -lm
hlscc -O1 --profile -I"$SOURCE" -D_GNU_SOURCE -o private -lm -x c - \
    < <(sed "/pragma hls/d; s|\"app.h\"|\"apps/app.h\"|" "$SOURCE/apps/mesh.c")
record --share --cache-size 1M --latency --counters sde:::HLS::WAIT_TIME -- \
    env "WORDS=$markup" hlsrun -n 2 ./private 2048 0 4
sqlite3 run.db "UPDATE objects SET name = '$markup' WHERE name = 'mesh'"
hlsprof report run.db --html private.html
record -o run.db -- hlsrun -n 2 ./shared 2048 0 4
hlsprof report run.db --html shared.html
sqlite3 old.db <"$TESTS/hlsprof/format-0.1.0.sql"
hlsprof report old.db --html old.html
expect_error 'old.db is not a web page' hlsprof report run.db --html old.db

texts() {
    evaluate "[...document.querySelectorAll('$1')].map(element => element.textContent).join('|')"
}

open_browser
show private.html 1200 light
expect_equal 'What to do|Memory|Topology|Cache misses|Timeline|Contention' "$(texts h2)"
expect_match '^saves 2.0 MiB' <(texts '#advice .gain')
expect_match '#pragma hls node\(table\)' <(texts '#advice pre')
[[ $(texts 'header code') == *"$markup"* && $(texts '#memory td') == *"$markup"* ]] ||
    fail "the program's words are not on the page as they were"
expect_equal 0 "$(evaluate 'document.images.length')"
expect_equal true "$(evaluate 'document.querySelectorAll("#misses rect").length > 20')"

sizes=$(texts '#memory td:nth-child(2)')
evaluate 'for (const _ of "ab") document.querySelectorAll("#memory th button")[1].click()' >/dev/null
expect_equal "$(tr '|' '\n' <<<"$sizes" | tac | paste -sd'|')" "$(texts '#memory td:nth-child(2)')"

light=$(evaluate 'getComputedStyle(document.body).backgroundColor')
show private.html 360 dark
[[ $(evaluate 'getComputedStyle(document.body).backgroundColor') != "$light" ]] || fail "not dark"
expect_equal true "$(evaluate 'document.documentElement.scrollWidth <= innerWidth')"

show shared.html 1200 light
expect_match '2 MiB, 1 node instance' <(texts '#topology p')
show old.html 1200 light
expect_equal 'What to do|Memory|Cache misses' "$(texts h2)"

expect_no_match '"(Runtime.(exceptionThrown|consoleAPICalled)|Log.entryAdded)"' events
expect_equal 'old.html private.html shared.html' "$(jq -r '.params.request.url // empty' events |
    sed "/^data:,$/d; s|^file://$PWD/||" | sort -u | xargs)"
