#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Files from another system's editor work for processes too, and mpirun learns a hostfile's logins.
# shellcheck source=processes.bash
source "$TESTS/launcher/processes.bash"

mpicc.openmpi world.c -o world
printf '\xef\xbb\xbflocalhost SLOTS = 2\r\n\r\n' >hosts
runs '0/2:0 1/2:0' 'env starts' --hostfile hosts env ./world
printf '\xef\xbb\xbf-n 1 ./world\r\n\r\n-n 1 ./world\r\n' >programs
runs '0/2:0 1/2:1' 'the job has several programs' --app programs

need_hosts
# In place of ssh, this notes its options and passes the rest to the pretend hosts' agent.
# shellcheck disable=SC2016 # They are the script's variables.
script agent 'echo "$1 $2 $3" >>logins
host=${1#*@} && shift
[ "$1" != -p ] || shift 2
exec "$TESTS/two-nodes" --agent "$host" "$@"'
printf 'ann@nodeA slots=1\r\nnodeB slots=1 username=bob port=2222\r\nnodeC slots=1\r\n' >hosts
expect_status 0 "$TESTS/two-nodes" --shell env OMPI_MCA_plm_rsh_agent="$PWD/agent" \
    PRTE_MCA_plm_ssh_agent="$PWD/agent" hlsrun --hostfile hosts -n 2 ./world
expect_equal '0/2 1/2' "$(cut -d: -f1 out | sort | xargs)"
expect_no_match processes err
expect_match '^ann@nodeA ' logins
expect_match '^bob@nodeB -p 2222' logins
expect_equal 2 "$(wc -l <logins)"
