// SPDX-License-Identifier: LGPL-3.0-or-later
#include "mpi-shim/collective/spread.h"

#include "mpi-shim/collective/plan.h"
#include "runtime/job/memory.h"
#include "runtime/network/nodes.h"
#include "runtime/transport/keyed-memory.h"

#include <stdlib.h>

int members_on_node(MPI_Comm comm) {
    if (!hls_spans_nodes())
        return team_size(comm);
    return group_count_on_node(comm->group) +
           (comm_is_inter(comm) ? group_count_on_node(comm->peers) : 0);
}

static int node_of_member(MPI_Group whole, int member) {
    return hls_node_of(group_world_rank(whole, member));
}

int position_of_member(const struct spread *spread, int member) {
    return spread->map->positions[node_of_member(spread->whole.group, member)];
}

// A counting sort.
static void draw_map(struct node_map *map, MPI_Group whole) {
    map->members = map->storage;
    map->positions = map->members + whole->size;
    map->starts = map->positions + hls_nodes.count;
    int *counts = hls_allocate(hls_nodes.count, sizeof *counts);
    for (int member = 0; member < whole->size; member++) {
        int node = node_of_member(whole, member);
        if (counts[node]++ == 0)
            map->positions[node] = map->count++;
        map->starts[map->positions[node] + 1]++;
    }
    for (int position = 0; position < map->count; position++)
        map->starts[position + 1] += map->starts[position];
    map->is_in_order = true;
    for (int member = 0; member < whole->size; member++) {
        int node = node_of_member(whole, member);
        int entry = map->starts[map->positions[node] + 1] - counts[node]--;
        map->members[entry] = member;
        map->is_in_order &= entry == member;
    }
    map->own = map->positions[hls_nodes.own];
    free(counts);
}

static const struct node_map *join_map(uint64_t context, MPI_Group whole) {
    size_t numbers = whole->size + 2 * (size_t)hls_nodes.count + 1;
    struct node_map *map =
        hls_keyed_memory_join(context + CONTEXT_CREATION, sizeof *map + numbers * sizeof(int));
    pthread_mutex_lock(&map->lock); // Zeroed memory is an unlocked one in glibc.
    if (map->count == 0)
        draw_map(map, whole);
    pthread_mutex_unlock(&map->lock);
    return map;
}

static MPI_Group whole_group(MPI_Comm comm) {
    if (!comm_is_inter(comm))
        return group_retain(comm->group);
    return team_first_local(comm) == 0 ? group_concatenate(comm->group, comm->peers)
                                       : group_concatenate(comm->peers, comm->group);
}

static void recite_local_members(const void *subject, struct listener *listener) {
    const struct spread *spread = subject;
    const struct node_map *map = spread->map;
    for (int i = map->starts[map->own]; i < map->starts[map->own + 1]; i++)
        recite(listener, group_world_rank(spread->whole.group, map->members[i]));
}

// Like a predefined one, it is not counted.
static struct ompi_communicator_t inner_comm(MPI_Group group, uint64_t context) {
    return (struct ompi_communicator_t){PREDEFINED_OBJECT(OBJECT_COMM, 0),
                                        group->rank,
                                        group->size,
                                        context,
                                        group,
                                        .peers = group};
}

struct team *spread_join(MPI_Comm comm) {
    MPI_Group whole = whole_group(comm);
    struct spread *spread = hls_allocate(1, sizeof *spread);
    spread->map = join_map(comm->context, whole);
    spread->whole = inner_comm(whole, comm->context);
    spread->local = inner_comm(group_create(recite_local_members, spread), comm->context);
    spread->plan = plan_create(spread);
    const struct team *local = team_join(&spread->local);
    comm->team = hls_allocate(1, sizeof *comm->team);
    *comm->team = (struct team){
        .size = whole->size,
        .member = whole->rank,
        .fills_node = local->fills_node,
        .groups = {whole},
        .spread = spread,
    };
    return comm->team;
}

void spread_leave(MPI_Comm comm) {
    int members = members_on_node(comm);
    hls_keyed_memory_leave(comm->context + CONTEXT_CREATION, members);
    if (!comm->team) {
        hls_keyed_memory_leave(comm->context + CONTEXT_COLLECTIVE, members);
        return;
    }
    struct spread *spread = comm->team->spread;
    team_leave(&spread->local);
    group_release(spread->local.group);
    group_release(spread->whole.group);
    plan_destroy(spread->plan);
    free(spread);
    free(comm->team);
}
