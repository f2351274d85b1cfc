#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each way to start a job on hosts divides the ranks as promised, and passes the options on.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"
need_hosts

build_main where <<'END'
    char host[MPI_MAX_PROCESSOR_NAME];
    int length, local_size;
    MPI_Comm node;
    MPI_Get_processor_name(host, &length);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &local_size);
    assert(atoi(getenv("OMPI_COMM_WORLD_RANK")) == rank);
    assert(atoi(getenv("OMPI_COMM_WORLD_SIZE")) == size);
    assert(atoi(getenv("OMPI_COMM_WORLD_LOCAL_SIZE")) == local_size);
    printf("%d%s%s\n", rank, host + strlen("node"), getenv("MARK") ?: "");
END

places() {
    expect_status 0 "$TESTS/two-nodes" "${@:2}"
    # On a busy machine mpirun loses a harmless race with its own child, and says so.
    expect_equal "$1" "$(sort out | paste -sd' ')$(sed '/plm:.sh: Warning: setpgid/d' err)"
}

HOSTS=3 SLOTS=4 places '0A 1A 2B 3B 4C' --map-by ppr:1:node hlsrun -n 5 ./where
places '0A 1A 2B 3B' hlsrun --ranks-per-node 2 ./where
places '0A! 1A! 2B!' --shell hlsrun -n 3 --host nodeA,nodeB -x MARK=! ./where
printf '\xef\xbb\xbfnodeA slots=1\r\n\r\nnodeB slots=3 # big\r\nnodeC slots=2\r\n' >hosts
places '0A 1B 2B' --shell hlsrun -n 3 --hostfile hosts ./where
expect_error '-n 1 is fewer ranks than the 2 copies' "$TESTS/two-nodes" hlsrun -n 1 ./where

# mpirun must not take any of these for its own.
expect_status 0 on_hosts 1+1 --bind-to none --map-by core printf '[%s]' '' --map-by --mca plm x
expect_equal '[][--map-by][--mca][plm][x][][--map-by][--mca][plm][x]' "$(tr -d '\n' <out)"
places '0A 1B' --shell env -u OMPI_MCA_plm_rsh_agent -u PRTE_MCA_plm_ssh_agent \
    hlsrun --mca plm_rsh_agent "$TESTS/two-nodes --agent" --host nodeA,nodeB -n 2 ./where

expect_status 0 on_hosts 1+2 --tag-output cat <<<'for rank 0'
expect_equal '[1,0]<stdout>:for rank 0' "$(cat out)"

build_main maps <<'END'
    char line[4096];
    for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
        fputs(line, stdout);
END
expect_status 0 hlsrun --host localhost:2 ./maps
expect_no_match 'libopen-pal' out
expect_status 0 on_hosts 1+1 ./maps
expect_match 'libopen-pal' out

# Some toolchains write the old kind of run path, which applies to libraries too.
hlscc where.c -o old-run-path -Wl,--disable-new-dtags
places '0A 1B' --layout 1+1 hlsrun ./old-run-path

# Our libmpi must not hide Open MPI's from the carrier.
LD_LIBRARY_PATH=/none:$BUILD/lib/hls/ places '0A 1B' --layout 1+1 hlsrun ./where
