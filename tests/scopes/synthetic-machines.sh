#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Which ranks share each scope, on machines with and without each part, and under --map-by.
# shellcheck source=helpers.bash
source "$TESTS/scopes/helpers.bash"

build_sharing

# expect_sharing 'SCOPE=LETTERS...' MACHINE OPTION...
expect_sharing() {
    local pair
    expect_status 0 hlsrun --topology "${@:2}" ./sharing
    for pair in $1; do
        expect_match "^${pair%=*} [0-9]+ ${pair#*=}\$" out
    done
}

full='package:2 numa:2 l3:1 l2:2 l1:1 core:1 pu:2'
expect_sharing 'node=aaaaaaaa socket=aaaabbbb numa=aabbccdd numa2=aaaabbbb numa3=aaaaaaaa
    l1=abcdefgh l2=abcdefgh l3=aabbccdd llc=aabbccdd l4=aaaabbbb l5=aaaabbbb core=abcdefgh' "$full"
expect_sharing 'socket=aab numa=abc core=abc' "$full" -n 3
expect_sharing 'socket=aaaaaabbbbb numa=aaabbbcccdd core=aabccdeffgh' "$full" -n 11
expect_sharing 'node=a core=a' "$full" -n 1

# A missing cache is the next wider one, and then the socket.
expect_sharing 'l1=aabb l2=aabb l3=aabb l4=aaaa' 'package:1 l3:2 core:2 pu:1'
expect_sharing 'l1=aabb llc=aabb numa=aaaa numa2=aaaa' 'package:2 core:2 pu:1'
expect_sharing 'socket=aaa l1=aaa core=abc' 'pu:3'
# An L3 can be wider than a domain, and a domain wider than a socket.
expect_sharing 'l3=aaaa numa=aabb numa2=aaaa' 'package:1 l3:1 numa:2 core:2 pu:1'
expect_sharing 'socket=abcd numa=aabb numa2=aaaa' 'numa:2 package:2 core:1 pu:1'
# Memory beside the DRAM, or further up, adds no instance.
expect_sharing 'numa=aabb numa2=aaaa' 'package:2 [numa] [numa] core:2 pu:1'
expect_sharing 'numa=abcd numa2=aabb' 'package:2 [numa] group:2 [numa] core:1 pu:1'

expect_sharing 'socket=aaaa core=abcd' "$full" -n 4 --map-by core
expect_sharing 'socket=abab core=abcd' "$full" -n 4 --map-by socket
expect_sharing 'numa=abcda core=abcde' "$full" -n 5 --map-by numa
expect_sharing 'socket=aaabbb' "$full" -n 6 --map-by ppr:3:socket
expect_sharing 'numa=abc' "$full" -n 3 --map-by slot:PE=2
expect_sharing 'core=aabb' "$full" -n 4 --map-by hwthread
