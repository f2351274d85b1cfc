#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Job scripts written for Open MPI's mpirun carry over.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

build_main show <<'END'
    char folder[4096];
    printf("%d/%d %s %s [%s]\n", rank, size, basename(getcwd(folder, sizeof folder)),
           getenv("COLOR") ?: "-", argv[argc - 1]);
    assert(atoi(getenv("OMPI_COMM_WORLD_RANK")) == rank);
    assert(atoi(getenv("OMPI_COMM_WORLD_LOCAL_RANK")) == rank);
    assert(atoi(getenv("OMPI_COMM_WORLD_SIZE")) == size);
    assert(!getenv("LD_PRELOAD") && !getenv("LD_AUDIT") && !getenv("HLSRUN_RANKS"));
END

prints() {
    expect_status 0 hlsrun "${@:2}"
    expect_equal "$1" "$(sort out | paste -sd,)"
}

prints '0/2 work - [-n],1/2 work - [-n]' -np 2 --oversubscribe --allow-run-as-root \
    --mca btl self,vader ./show -n
prints '0/1 work a=b c [x]' -n 1 -x 'COLOR=a=b c' -x HOME show x
prints '0/1 work a=b [x]' -n 1 --mca mca_base_env_list 'HOME;COLOR=a=b' show x
expect_error 'only mpirun does --mca orte_tag_output' hlsrun --threads --mca orte_tag_output 1 show
mkdir inner
prints '0/1 inner - [./show]' -n 1 -wdir inner "$PWD/show" ./show
prints '0/1 inner - [x]' -n 1 --wdir inner ./show x
prints '[1,0]<stdout>:0/2 work - [x],[1,1]<stdout>:1/2 work - [x]' -n 2 --tag-output ./show x
prints '0/3 work - [x],1/3 work - [x],2/3 work - [x]' --host "localhost:2,$(uname -n)" ./show x
printf '\xef\xbb\xbf# nodes\r\n\r\nLOCALHOST  Slots = 2 max_slots=4\r\n' >hosts
prints '0/2 work - [x],1/2 work - [x]' --hostfile hosts ./show x
printf '/* one\nhost */ localhost max-slots=2 // slots=3\n' >hosts
prints '0/2 work - [x],1/2 work - [x]' --hostfile hosts ./show x
prints '0/2 work - [x],1/2 work - [x]' -v -c 2 --prefix /opt --rank-by core --stdin 0 ./show x
prints '0/2 work red [x],1/2 work red [x]' -n2 -xCOLOR=red --timeout=60 -- ./show x
prints '0/1 work - [x]' -pernode ./show x
prints "0/1 work - [x],$(hlsrun --version)" -V -n 1 ./show x
expect_no_output hlsrun -n 1 --stdin none cat <<<unread
expect_match 'absent' <(hlsrun -n 1 --merge-stderr-to-stdout cat absent || true)

# The old spellings of --map-by and --bind-to.
bindings() {
    hlsrun --topology 'package:2 core:2 pu:2' "$@" true 2>&1
}
for pair in '--npersocket 1|--map-by ppr:1:socket' '--ppr 1:core|--map-by ppr:1:core' \
    '-n 2 --bycore|-n 2 --map-by core' '-n 4 --bind-to-socket|-n 4 --bind-to socket' \
    '-n 2 --mca hwloc_base_binding_policy none|-n 2 --bind-to none' \
    '-n 2 --mca rmaps_base_mapping_policy socket|-n 2 --map-by socket'; do
    read -ra old <<<"${pair%|*}"
    read -ra new <<<"${pair#*|}"
    expect_equal "$(bindings --report-bindings "${new[@]}")" "$(bindings --display-map "${old[@]}")"
done

expect_status 0 hlsrun --topology 'package:3 core:2 pu:2' ./show
expect_equal 6 "$(wc -l <out)"

expect_status 110 hlsrun -n 2 --timeout 1 sleep 100
expect_match 'the 1 s that --timeout allows' err
