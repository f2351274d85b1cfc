#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The checks hear of what packing, atomics, dynamic windows and neighbourhood collectives write.
# shellcheck source=helpers.bash
source "$TESTS/check/helpers.bash"

build -O1 <<'EOF'
enum { N = 2 };
static int table[N], parts[N], own[N], sums[N];
#pragma hls node(table)
#pragma hls node(parts) concurrent
static void write_with(const char *call, int *output, int *base) {
    int value = 5, old, position = (int)((char *)output - (char *)base);
    MPI_Win window;
    MPI_Comm ring;
    MPI_Aint places[2] = {(MPI_Aint)output, (MPI_Aint)own};
    MPI_Datatype mixed;
    if (strcmp(call, "Pack") == 0) {
        MPI_Pack(&value, 1, MPI_INT, base, sizeof table, &position, MPI_COMM_WORLD);
    } else if (strcmp(call, "Unpack_external") == 0) {
        MPI_Unpack_external("external32", "\0\0\0\5", 4, &(MPI_Aint){0}, output, 1, MPI_INT);
    } else if (strcmp(call, "Neighbor_allgather") == 0) {
        MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, (int[]){!rank}, (int[]){1}, 1,
                                       (int[]){!rank}, (int[]){1}, MPI_INFO_NULL, 0, &ring);
        MPI_Neighbor_allgather(&value, 1, MPI_INT, output, 1, MPI_INT, ring);
    } else if (strcmp(call, "Sendrecv") == 0) {
        MPI_Type_create_hindexed_block(2, 1, places, MPI_INT, &mixed);
        MPI_Type_commit(&mixed);
        MPI_Sendrecv((int[]){5, 5}, 2, MPI_INT, !rank, 0, MPI_BOTTOM, 1, mixed, !rank, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
        if (strcmp(call, "Put") == 0) {
            MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
            MPI_Win_attach(window, base, sizeof table);
        } else {
            MPI_Win_create(base, sizeof table, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
        }
        MPI_Win_fence(0, window);
        if (strcmp(call, "Put") == 0)
            MPI_Put(&value, 1, MPI_INT, !rank, places[0], 1, MPI_INT, window);
        else if (strcmp(call, "Fetch_and_op") == 0)
            MPI_Fetch_and_op(&value, &old, MPI_INT, !rank, position, MPI_SUM, window);
        else
            MPI_Compare_and_swap(&value, &sums[0], &old, MPI_INT, !rank, position, window);
        MPI_Win_fence(0, window);
        MPI_Win_free(&window);
    }
}
static void run(void) {
    CASE(same) write_with(getenv("CALL"), table, table);
    // Parts that the checks had missed would count once for each rank.
    CASE(parts) {
        write_with(getenv("CALL"), &parts[rank], parts);
        MPI_Allreduce(parts, sums, N, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        assert(sums[0] == 5 && sums[1] == 5);
    }
}
EOF

for call in Pack Unpack_external Fetch_and_op Compare_and_swap Put Sendrecv Neighbor_allgather; do
    CALL=$call CASE=same expect_error "had MPI_$call write to the same bytes of 'table'" \
        hlsrun -n 2 ./program
    CALL=$call CASE=parts expect_status 0 hlsrun -n 2 ./program
done
