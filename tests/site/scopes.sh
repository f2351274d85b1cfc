#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Every scope has the instances that it has with threads.
# shellcheck source=helpers.bash
source "$TESTS/site/helpers.bash"

declare -a machine=(-n 8 --topology 'package:2 numa:2 l3:1 l2:2 l1:1 core:1 pu:1')
hlscc -I"$SOURCE" "$TESTS/scopes/sharing.c" -o sharing
hlsrun "${machine[@]}" ./sharing >threads
expect_match '^socket 2 aaaabbbb$' threads
SITE=plain OMPI_MCA_pml=ob1 OMPI_MCA_mpi_yield_when_idle=1 \
    hlsrun --processes "${machine[@]}" ./sharing >processes
diff threads processes
