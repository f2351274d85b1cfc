// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/mpi/parties.h"

#include "runtime/check/collectives.h"
#include "runtime/job/job.h"
#include "runtime/job/tree.h"
#include "runtime/site/mpi/environment.h"
#include "runtime/site/mpi/objects.h"
#include "runtime/site/mpi/requests.h"
#include "runtime/site/site.h"
#include "runtime/stacks/source.h"
#include "runtime/sync/initialize.h"
#include "runtime/sync/region.h"

#include <string.h>

static struct party nobody = {.comm = NO_COMM};
struct party *_Atomic cached_parties[] = {[0 ...(1 << CACHE_BITS) - 1] = &nobody};

static bool has_started;
static int key;

// Guards the next two.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct party *spare_parties; // None is freed, as a thread may just have it from the cache.
static void *lineages;

// How many communicators that have no parent were made with one name.
struct lineage {
    uint64_t name;
    uint64_t children;
};

static uint64_t mix(uint64_t name, uint64_t number) {
    name = (name + number + 1) * 0x9e3779b97f4a7c15u;
    name = (name ^ name >> 32) * 0xd6e8feb86659fd93u;
    return name ^ name >> 32;
}

static int compare_names(const void *left, const void *right) {
    return HLS_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void join_board(struct party *party, uint64_t name) {
    pthread_mutex_lock(&hls_site_boards.lock);
    party->board = hls_find(&name, &hls_site_boards.tree, compare_names);
    if (!party->board) {
        party->board =
            hls_allocate_common(1, sizeof *party->board + party->count * sizeof(struct seat));
        *party->board =
            (struct board){.lock = HLS_COMMON_LOCK, .name = name, .users = party->count};
        hls_insert_common(party->board, &hls_site_boards.tree, compare_names);
    }
    pthread_mutex_unlock(&hls_site_boards.lock);
    party->seat = &party->board->seats[party->position];
}

static void leave_board(struct board *board) {
    pthread_mutex_lock(&hls_site_boards.lock);
    if (--board->users == 0) {
        tdelete(board, &hls_site_boards.tree, compare_names);
        free(board);
    }
    pthread_mutex_unlock(&hls_site_boards.lock);
}

static struct party *new_party(void) {
    pthread_mutex_lock(&lock);
    struct party *party = spare_parties ?: hls_allocate(1, sizeof *party);
    spare_parties = party->next_spare;
    pthread_mutex_unlock(&lock);
    *party = (struct party){NO_COMM, .index = hls_current_index(), .users = 1};
    party->members = hls_allocate(hls_job->node_size, sizeof *party->members);
    return party;
}

void retain_party(struct party *party) {
    party->users++;
}

void release_party(struct party *party) {
    if (--party->users > 0)
        return;
    leave_board(party->board);
    free(party->members);
    pthread_mutex_lock(&lock);
    party->next_spare = spare_parties;
    spare_parties = party;
    pthread_mutex_unlock(&lock);
}

// The caller frees the ranks that the node's have in it.
static int *ranks_in(MPI_Comm comm, int (*get_group)(MPI_Comm, MPI_Group *)) {
    MPI_Group group;
    int *ranks = hls_allocate(hls_job->node_size, sizeof *ranks);
    get_group(comm, &group);
    PMPI_Group_translate_ranks(world_group(), hls_job->node_size, hls_job->ranks, group, ranks);
    PMPI_Group_free(&group);
    return ranks;
}

// Returns a name for the members, which is the same for all of them.
static uint64_t find_members(struct party *party, MPI_Comm comm) {
    int is_inter;
    PMPI_Comm_test_inter(comm, &is_inter);
    PMPI_Comm_rank(comm, &party->rank);
    PMPI_Comm_size(comm, &party->size);
    (is_inter ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &party->peers);
    party->is_inter = is_inter;
    int *local = ranks_in(comm, PMPI_Comm_group);
    int *remote = is_inter ? ranks_in(comm, PMPI_Comm_remote_group) : NULL;
    uint64_t name = party->size + party->peers;
    for (int index = 0; index < hls_job->node_size; index++) {
        bool is_remote = remote && remote[index] != MPI_UNDEFINED;
        if (local[index] == MPI_UNDEFINED && !is_remote)
            continue;
        if (index == party->index)
            party->position = party->count;
        party->members[party->count++] = (struct member){index, is_remote};
        name = mix(name, index);
    }
    party->is_whole = party->count == hls_job->node_size;
    free(local);
    free(remote);
    return name;
}

static uint64_t name_of_child(struct party *parent) {
    return mix(parent->board->name, parent->children++);
}

static uint64_t name_of_orphan(uint64_t name) {
    HLS_OWN_BLOCKS;
    pthread_mutex_lock(&lock);
    struct lineage *lineage = hls_find(&name, &lineages, compare_names);
    if (!lineage) {
        lineage = hls_allocate(1, sizeof *lineage);
        lineage->name = name;
        hls_insert(lineage, &lineages, compare_names);
    }
    name = mix(name, lineage->children++);
    pthread_mutex_unlock(&lock);
    return name;
}

// `origin` is the same for all members.
static struct party *adopt(MPI_Comm comm, uint64_t origin, bool is_unique) {
    if (!has_started || comm == MPI_COMM_NULL)
        return NULL;
    struct party *party = new_party();
    uint64_t name = mix(find_members(party, comm), origin);
    join_board(party, is_unique ? name : name_of_orphan(name));
    PMPI_Comm_set_attr(comm, key, party);
    return party;
}

struct party *look_up_party(MPI_Comm comm) {
    if (!has_started || comm == MPI_COMM_NULL)
        return NULL;
    struct party *party;
    int is_known;
    if (PMPI_Comm_get_attr(comm, key, &party, &is_known) != MPI_SUCCESS)
        return NULL;
    party = is_known ? party : adopt(comm, 0, false);
    party->comm = comm;
    *cache_entry_of(comm) = party;
    return party;
}

struct party *duplicate_party(struct party *parent) {
    struct party *party = new_party();
    struct member *members = party->members;
    *party = *parent;
    party->comm = NO_COMM;
    party->members = memcpy(members, parent->members, parent->count * sizeof *members);
    party->children = 0;
    party->users = 1;
    party->postponed_count = 0;
    join_board(party, name_of_child(parent));
    return party;
}

// The MPI calls these two as it duplicates and frees a communicator.
static int copy_party(MPI_Comm comm, int keyval, void *context, void *value, void *result,
                      int *is_copied) {
    (void)comm, (void)keyval, (void)context;
    *(struct party **)result = duplicate_party(value);
    *is_copied = true;
    return MPI_SUCCESS;
}

static int forget_party(MPI_Comm comm, int keyval, void *value, void *context) {
    (void)comm, (void)keyval, (void)context;
    struct party *party = value;
    party->comm = NO_COMM;
    release_party(party);
    return MPI_SUCCESS;
}

void start_parties(void) {
    PMPI_Comm_create_keyval(copy_party, forget_party, &key, NULL);
    has_started = true;
}

void stop_parties(void) {
    has_started = false;
    for (size_t i = 0; i < 1 << CACHE_BITS; i++) // A later session may use the same handles.
        cached_parties[i] = &nobody;
}

static void stop_if_members_are_parked(const struct party *party, const char *call) {
    const struct hls_instance *instance = hls_current_heap->instance;
    for (const struct member *each = party->members; each < party->members + party->count; each++) {
        hls_stop_if_parked(call, hls_rank_of(each->index), each->index);
        if (each->index != party->index && !hls_region_site(party->index) &&
            hls_instance_of(each->index, instance->scope) == instance->number)
            hls_check_not_initializing(party->index, call, hls_source_line(hls_users_code(NULL)));
    }
}

void enter_collective(const struct party *party, const char *call) {
    if (call && hls_current_heap)
        stop_if_members_are_parked(party, call);
    announce_collective(party);
    (call ? await_launches_before : await_launches)(party);
}

void announce_collective(const struct party *party) {
    HLS_IF_APART(hls_site_note_meeting());
    count_collective(party->is_whole);
    HLS_IF_CHECKING(hls_check_collective(hls_process_epochs.begun));
    take_seat(party->seat);
}

void pass_collective(MPI_Comm comm, const char *call) {
    const struct party *party = party_of(comm);
    if (party)
        enter_collective(party, call);
}

INTERCEPT_UNLESS(Barrier, (MPI_Comm comm), (comm), !postponed_count && pass_quickly(comm)) {
    pass_collective(comm, "MPI_Barrier");
    return real_Barrier(comm);
}

INTERCEPT_UNLESS(Ibarrier, (MPI_Comm comm, MPI_Request *request), (comm, request),
                 !postponed_count && pass_quickly(comm)) {
    pass_collective(comm, NULL);
    return real_Ibarrier(comm, request);
}

INTERCEPT(Comm_dup, (MPI_Comm comm, MPI_Comm *result), (comm, result)) {
    pass_collective(comm, "MPI_Comm_dup");
    return note_handle(real_Comm_dup(comm, result), result, "MPI_Comm_dup");
}

// All members of `comm` call it, in one order.
#define MAKES_CHILD(Name, parameters, arguments)                         \
    INTERCEPT(Name, (MPI_Comm comm, LIST parameters, MPI_Comm * result), \
              (comm, LIST arguments, result)) {                          \
        struct party *parent = party_of(comm);                           \
        uint64_t origin = parent ? name_of_child(parent) : 0;            \
        pass_collective(comm, "MPI_" #Name);                             \
        int error = real_##Name(comm, LIST arguments, result);           \
        if (error == MPI_SUCCESS)                                        \
            adopt(*result, origin, true);                                \
        return note_handle(error, result, "MPI_" #Name);                 \
    }

MAKES_CHILD(Comm_create, (MPI_Group group), (group))
MAKES_CHILD(Comm_split, (int colour, int order), (colour, order))
MAKES_CHILD(Comm_split_type, (int type, int order, MPI_Info info), (type, order, info))
MAKES_CHILD(Intercomm_merge, (int is_high), (is_high))
MAKES_CHILD(Cart_sub, (const int kept[]), (kept))
MAKES_CHILD(Cart_create, (int count, const int sizes[], const int periods[], int reorders),
            (count, sizes, periods, reorders))
MAKES_CHILD(Graph_create, (int count, const int ends[], const int edges[], int reorders),
            (count, ends, edges, reorders))
MAKES_CHILD(Dist_graph_create,
            (int count, const int sources[], const int degrees[], const int targets[],
             const int *weights, MPI_Info info, int reorders),
            (count, sources, degrees, targets, weights, info, reorders))
MAKES_CHILD(Dist_graph_create_adjacent,
            (int source_count, const int sources[], const int *source_weights, int target_count,
             const int targets[], const int *target_weights, MPI_Info info, int reorders),
            (source_count, sources, source_weights, target_count, targets, target_weights, info,
             reorders))

INTERCEPT(Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *result),
          (comm, group, tag, result)) {
    const struct party *parent = party_of(comm);
    await_launches(NULL);
    int error = real_Comm_create_group(comm, group, tag, result);
    if (error == MPI_SUCCESS && parent)
        adopt(*result, mix(parent->board->name, tag), false);
    return error;
}

INTERCEPT(Intercomm_create,
          (MPI_Comm comm, int leader, MPI_Comm bridge, int remote_leader, int tag,
           MPI_Comm *result),
          (comm, leader, bridge, remote_leader, tag, result)) {
    pass_collective(comm, "MPI_Intercomm_create");
    int error = real_Intercomm_create(comm, leader, bridge, remote_leader, tag, result);
    if (error == MPI_SUCCESS)
        adopt(*result, 0, false);
    return error;
}

static int adopt_by_tag(int error, const MPI_Comm *comm, const char *tag) {
    uint64_t origin = 0;
    for (; !error && *tag; tag++)
        origin = mix(origin, (unsigned char)*tag);
    if (!error)
        adopt(*comm, origin, false);
    return error;
}

INTERCEPT(Comm_create_from_group,
          (MPI_Group group, const char *tag, MPI_Info info, MPI_Errhandler handler,
           MPI_Comm *result),
          (group, tag, info, handler, result)) {
    await_launches(NULL);
    return adopt_by_tag(real_Comm_create_from_group(group, tag, info, handler, result), result,
                        tag);
}

INTERCEPT(Intercomm_create_from_groups,
          (MPI_Group group, int leader, MPI_Group remote, int remote_leader, const char *tag,
           MPI_Info info, MPI_Errhandler handler, MPI_Comm *result),
          (group, leader, remote, remote_leader, tag, info, handler, result)) {
    await_launches(NULL);
    return adopt_by_tag(real_Intercomm_create_from_groups(group, leader, remote, remote_leader, tag,
                                                          info, handler, result),
                        result, tag);
}
