// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/mpi/operands.h"

#include "runtime/site/mpi/mixed.h"

#include <stdlib.h>
#include <sys/param.h>

static MPI_Count item_of(struct numbers numbers, int i) {
    return numbers.item_size == sizeof(int) ? ((const int *)numbers.items)[i]
                                            : ((const MPI_Count *)numbers.items)[i];
}

static void add_piece(struct piece piece, void *context) {
    struct operand *operand = context;
    if (piece.span == 0)
        return;
    char *end = operand->count ? MAX(operand->first + operand->span, piece.first + piece.span)
                               : piece.first + piece.span;
    operand->first = operand->count ? MIN(operand->first, piece.first) : piece.first;
    operand->span = end - operand->first;
    struct piece *last = operand->count ? &operand->pieces[operand->count - 1] : NULL;
    if (last && last->is_dense && piece.is_dense && last->first + last->span == piece.first) {
        last->span += piece.span;
        return;
    }
    if (powerof2(operand->count))
        operand->pieces = hls_resize(operand->pieces, 2 * operand->count + 1, sizeof piece);
    operand->pieces[operand->count++] = piece;
}

static struct operand if_shared(struct operand whole) {
    if (is_shared_piece(&(struct piece){.first = whole.first, .span = whole.span}))
        return whole;
    struct operand shared = {0};
    for (int i = 0; i < whole.count; i++)
        visit_shared_parts(&whole.pieces[i], add_piece, &shared);
    shared.is_mixed = shared.pieces;
    free(whole.pieces);
    return shared;
}

static struct operand one_block(const void *address, MPI_Count count, MPI_Datatype type) {
    struct operand operand = {0};
    add_piece(measure(address, count, type), &operand);
    return if_shared(operand);
}

struct piece block_of(const struct call *call, char *address, int peer) {
    MPI_Count count = call->places.items ? item_of(call->counts, peer) : call->count;
    MPI_Count place = call->places.items ? item_of(call->places, peer) : peer * count;
    if (call->types)
        return measure((char *)((uintptr_t)address + place), count, call->types[peer]);
    struct piece one = measure(address, count > 0, call->type);
    return piece_at(&one, place, count);
}

static struct operand varying_blocks(const struct call *call, int peers, char *address) {
    struct operand operand = {0};
    for (int peer = 0; peer < peers; peer++)
        add_piece(block_of(call, address, peer), &operand);
    return if_shared(operand);
}

bool is_root(const struct call *call, const struct party *party) {
    return call->root == (party->is_inter ? MPI_ROOT : party->rank);
}

static bool has_output(const struct call *call, const struct party *party) {
    if (call->kind == GATHER || call->kind == REDUCE)
        return is_root(call, party);
    if (call->kind == EXSCAN)
        return party->rank > 0;
    return call->root != MPI_PROC_NULL && (call->kind != SCATTER || call->root != MPI_ROOT);
}

struct operand output_of(const struct call *call, const struct party *party, void *address) {
    if (!may_be_shared(address) || address == MPI_IN_PLACE || !has_output(call, party))
        return (struct operand){0};
    if (call->places.items)
        return varying_blocks(call, party->peers, address);
    bool has_block_per_peer =
        call->kind == GATHER || call->kind == ALLGATHER || call->kind == ALLTOALL;
    MPI_Count count = call->counts.items ? item_of(call->counts, party->rank) : call->count;
    return one_block(address, count * (has_block_per_peer ? party->peers : 1), call->type);
}

struct operand input_of(const struct call *call, const struct party *party, const void *address) {
    if (!may_be_shared(address) || call->kind < REDUCE || call->root < 0)
        return (struct operand){0};
    MPI_Count count = call->count * (call->kind == REDUCE_SCATTER ? party->size : 1);
    for (int rank = 0; call->counts.items && rank < party->size; rank++)
        count += item_of(call->counts, rank);
    return one_block(address, count, call->type);
}

void hold_types(struct operand *operand) {
    for (int i = 0; i < operand->count; i++)
        if (!operand->pieces[i].is_dense)
            PMPI_Type_dup(operand->pieces[i].type, &operand->pieces[i].type);
}

void release_types(struct operand *operand) {
    for (int i = 0; i < operand->count; i++)
        if (!operand->pieces[i].is_dense)
            PMPI_Type_free(&operand->pieces[i].type);
}

void copy_operand(const struct operand *operand, ptrdiff_t from, ptrdiff_t to) {
    for (int i = 0; i < operand->count; i++)
        copy_piece(&operand->pieces[i], from, to);
}
