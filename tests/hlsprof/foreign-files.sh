#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A file that is not a run, or is a newer or damaged one, is refused by name and left as it was.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

build_main app <<<''
record -- hlsrun -n 2 ./app
echo 'my notes' >notes.txt
sqlite3 other.db 'CREATE TABLE run (command)'
cp run.db newer.db
sqlite3 newer.db 'PRAGMA user_version = 1000'
head -c 5000 run.db >cut.db
mkdir folder

for refusal in 'notes.txt is not a recorded run' 'other.db is not a recorded run' \
    'app is not a recorded run' 'newer.db has version 1000' 'cut.db is damaged'; do
    file=${refusal%% *}
    cp "$file" before
    expect_error "$refusal" hlsprof report "$file"
    expect_error "$refusal" hlsprof record -o "$file" -- touch started
    cmp before "$file"
done
expect_error 'folder is not a recorded run' hlsprof record -o folder -- touch started
expect_error 'cannot write no/run.db: No such' hlsprof record -o no/run.db -- touch started
expect_error 'cannot open missing.db: No such' hlsprof report missing.db
[[ ! -e started ]] || fail "the job ran before its output was refused"

# Names stay text, to SQLite, to JSON and to the terminal.
readonly ODD=$'it\'s "odd" \e[2J%s'
cp app "$ODD"
hlsprof record -o :memory: -- hlsrun -n 2 "./$ODD"
hlsprof report :memory: >text
expect_no_match $'\e' text
eval "set -- $(hlsprof report :memory: --json | jq -r .command)"
expect_equal "./$ODD" "$4"
