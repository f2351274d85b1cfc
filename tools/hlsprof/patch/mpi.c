// SPDX-License-Identifier: GPL-3.0-or-later
// What the calls of MPI do to their arguments.
#include "tools/hlsprof/patch/program.h"

#include <ctype.h>
#include <strings.h>
#include <sys/param.h>

#define AT(position) (1U << (position))

static const struct entry {
    const char *name;
    unsigned outputs;
    unsigned deciders; // If there are any, the outputs differ between ranks only where these do.
    bool replicates;
} entries[] = {
    {"bcast", AT(0), AT(4), true},
    {"allreduce", AT(1), AT(5), true},
    {"allgather", AT(3), AT(6), true},
    {"allgatherv", AT(3), AT(7), true},
    {"comm_size", AT(1), AT(0), false},
    {"comm_dup", AT(1), AT(0), false},
    {"comm_split", AT(3), AT(0) | AT(1), false},
    {"cart_create", AT(5), AT(0), false},
    {"cart_rank", AT(2), AT(0) | AT(1), false},
    {"type_size", AT(1), AT(0), false},
    {"recv", .outputs = AT(0) | AT(6)},
    {"sendrecv", .outputs = AT(5) | AT(11)},
    {"probe", .outputs = AT(3) | AT(4)},
    {"get sendrecv_replace mrecv", .outputs = AT(0)},
    {"comm_rank group_rank reduce reduce_scatter* scan exscan fetch_and_op", .outputs = AT(1)},
    {"file_read file_read_all file_read_shared file_read_ordered", .outputs = AT(1)},
    {"file_read_at* get_count comm_create compare_and_swap", .outputs = AT(2)},
    {"gather* scatter alltoall cart_coords comm_create_group get_accumulate", .outputs = AT(3)},
    {"neighbor_allgather* neighbor_alltoall", .outputs = AT(3)},
    {"scatterv alltoallv alltoallw neighbor_alltoall* comm_split_type cart_get", .outputs = AT(4)},
    {"cart_sub", .outputs = AT(2)},
    {"cart_shift", .outputs = AT(3) | AT(4)},
    {"get_processor_name", .outputs = AT(0) | AT(1)},
    {"test wait", .outputs = AT(1) | AT(2)},
    {"testa* testsome waitany waitsome", .outputs = AT(2) | AT(3) | AT(4)},
};

// What follows "MPI_" or "PMPI_" in a call, or NULL.
static const char *name_of(const struct token *word) {
    const char *text = word->text + (tolower((unsigned char)*word->text) == 'p');
    return word->kind == WORD && strncasecmp(text, "mpi_", 4) == 0 && is(word + 1, "(") ? text + 4
                                                                                        : NULL;
}

bool is_mpi_call(const struct token *word) {
    return name_of(word) != NULL;
}

// `names` are in lower case.
static bool is_named(const char *name, const char *names) {
    char lower[40] = "";
    for (size_t i = 0; name && name[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)name[i]);
    return is_among(lower, names);
}

static struct entry entry_for(const struct token *word) {
    const char *name = name_of(word);
    for (size_t i = 0; name && i < sizeof entries / sizeof *entries; i++) {
        if (is_named(name, entries[i].name))
            return entries[i];
        // Until a nonblocking call completes, ranks may differ.
        if (tolower((unsigned char)*name) == 'i' && is_named(name + 1, entries[i].name))
            return (struct entry){.outputs = entries[i].outputs};
    }
    return (struct entry){0};
}

bool communicates(const struct token *word) {
    if (is(word, "MPI mpi") && is(word + 1, "::"))
        return true;
    return is_mpi_call(word) && !is_named(name_of(word), "abort wtime comm_rank comm_size");
}

bool replicates(const struct token *word) {
    return entry_for(word).replicates;
}

bool sends(const struct token *word) {
    return is_named(name_of(word), "send ssend rsend bsend isend issend");
}

bool receives(const struct token *word) {
    return is_named(name_of(word), "recv irecv");
}

bool is_output_of_mpi(const struct token *call, int position) {
    return position < 32 && entry_for(call).outputs & AT(position);
}

enum variation variation_of_outputs(struct token *call) {
    if (is_named(name_of(call), "comm_rank"))
        return RANK;
    unsigned deciders = entry_for(call).deciders;
    enum variation most = deciders ? UNIFORM : VARYING;
    for (int position = 0; deciders >> position; position++) {
        struct token *first = deciders & AT(position) ? argument_at(call, position) : NULL;
        for (struct token *token = first; first && token < end_of_value(first); token++)
            most = MAX(most, variation_of(token));
    }
    return most;
}

bool may_reduce_in_place(struct token *call) {
    if (!is_named(name_of(call), "allreduce"))
        return false;
    const struct variable *mark =
        variable_named("MPI_IN_PLACE", call) ?: variable_named("mpi_in_place", call);
    for (size_t i = 0; mark && i < mark->mention_count; i++)
        if (!is_mpi_call(mark->mentions[i] - 2)) // So it may get here as a value.
            return true;
    return has_word(call, call[1].match, "MPI_IN_PLACE mpi_in_place");
}
