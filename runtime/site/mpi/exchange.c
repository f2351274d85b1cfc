// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/mpi/exchange.h"

#include "runtime/check/collectives.h"
#include "runtime/job/job.h"
#include "runtime/registry/shared.h"
#include "runtime/site/mpi/steps.h"
#include "runtime/site/site.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    REDUCED_AT_ONCE = 1 << 20
};

enum method {
    STAGED,
    DIRECT,
    WITHOUT_MPI,
};

struct exchange {
    struct call call; // Its arrays and handles may be gone once a call that does not block returns.
    struct party *party;
    struct step *step;
    struct note *note;
    struct operand input;
    struct operand output;
    enum method method;
    char *input_stage;
    char *output_stage;
    ptrdiff_t to_output_stage;
    bool may_have_parts;
    int error;
    // The rest is known once all have entered.
    bool knows_sharers;
    int sharers;
    int position; // Among them.
    struct note *first_sharer;
    bool is_written; // One of them is the root of a broadcast.
};

#define FOR_EACH_NOTE(note, exchange)                 \
    for (struct note *note = (exchange)->step->notes; \
         note < (exchange)->step->notes + (exchange)->party->count; note++)

// The two groups of an intercommunicator get different results.
static bool has_same_result(enum kind kind, struct member other) {
    return kind == BCAST || ((kind == ALLGATHER || kind == ALLREDUCE) && !other.is_remote);
}

static bool is_sharer(const struct exchange *exchange, const struct note *note) {
    return note->output && note->output == exchange->note->output;
}

static bool find_sharers(struct exchange *exchange) {
    if (exchange->knows_sharers || !all_have_entered(exchange->party, exchange->step))
        return exchange->knows_sharers;
    FOR_EACH_NOTE (note, exchange) {
        struct member member = exchange->party->members[note - exchange->step->notes];
        if (!is_sharer(exchange, note))
            continue;
        if (note == exchange->note)
            exchange->position = exchange->sharers;
        else if (!has_same_result(exchange->call.kind, member))
            hls_stop_for_same_output(exchange->call.name, hls_rank_of(member.index), note->output);
        exchange->first_sharer = exchange->first_sharer ?: note;
        exchange->is_written |= note->has_result;
        exchange->sharers++;
    }
    return exchange->knows_sharers = true;
}

static void await_party(struct exchange *exchange) {
    for (unsigned polls = 0; !find_sharers(exchange);)
        wait_in_call(&polls);
}

static void check_reduced_in_place(const struct exchange *exchange) {
    const struct party *party = exchange->party;
    int covered = 0;
    for (int position = 0; position < party->count; position++)
        covered += hls_is_sharer(exchange->output.first, party->members[position].index);
    hls_check_reduced_in_place(exchange->call.name, exchange->output.first, covered);
}

// An input with parts holds those of all its ranks. If their own copies would hold zeros besides,
// the result is that of the first of them giving all the parts, and the others zeros.
static bool has_parts(const struct exchange *exchange, bool *gives_zeros) {
    const struct operand *input = &exchange->input;
    int count = 0;
    bool is_first = true;
    FOR_EACH_NOTE (note, exchange) {
        count += note->input == input->first;
        is_first &= note->input != input->first || note >= exchange->note;
    }
    if (count == 1 || !hls_check_has_parts(input->first, input->span))
        return false;
    hls_check_reduced_parts(exchange->call.name, input->first, count,
                            hls_check_was_zeros(input->first, input->span),
                            exchange->call.kind >= SCAN);
    *gives_zeros = !is_first;
    return true;
}

// A member that went on before could write its next parts into what they have yet to read.
static bool have_readers_reached(const struct exchange *exchange, enum progress progress) {
    FOR_EACH_NOTE (note, exchange)
        if (exchange->may_have_parts && note->input == exchange->input.first &&
            note->progress < progress)
            return false;
    return true;
}

static bool is_any_output_shared(const struct exchange *exchange) {
    FOR_EACH_NOTE (note, exchange)
        if (note->output)
            return true;
    return false;
}

// Returns the distance to the operand's stage, which holds zeros or else a copy.
static ptrdiff_t make_stage(const struct operand *operand, char **stage, bool is_copy) {
    size_t skew = (uintptr_t)operand->first % _Alignof(max_align_t);
    *stage = hls_allocate(operand->span + skew, 1);
    ptrdiff_t distance = *stage + skew - operand->first;
    if (is_copy)
        copy_operand(operand, hls_segment.to_open_view, distance);
    return distance;
}

// A piece's result needs all members' inputs, so they have read those before it is written.
static int reduce_in_pieces(const struct exchange *exchange, const void *input, void *output,
                            bool gives_zeros) {
    static int (*_Atomic reduce)(const void *, void *, int, MPI_Datatype, MPI_Op, MPI_Comm);
    reduce = reduce ?: find_real("PMPI_Allreduce");
    const struct call *call = &exchange->call;
    struct piece one = measure(output, 1, call->type);
    MPI_Count at_once = MIN(call->count, howmany(REDUCED_AT_ONCE, labs(one.extent) ?: 1));
    size_t room = piece_at(&one, 0, at_once).span;
    char *stage = hls_resize(NULL, room, 1);
    int error = MPI_SUCCESS;
    for (MPI_Count done = 0, turn = 0; done < call->count && !error; done += at_once) {
        struct piece piece = piece_at(&one, done, MIN(at_once, call->count - done));
        ptrdiff_t to_stage = stage - piece.first;
        if (gives_zeros)
            memset(stage, 0, room);
        else
            copy_piece(&piece, (const char *)input - (char *)output, to_stage);
        error = reduce(MPI_IN_PLACE, piece.address + to_stage, (int)piece.count, call->type,
                       call->op, call->comm);
        if (turn == exchange->position)
            copy_piece(&piece, to_stage, hls_segment.to_open_view);
        turn = turn + 1 < exchange->sharers ? turn + 1 : 0;
    }
    free(stage);
    return error;
}

static enum method choose_method(const struct exchange *exchange, bool is_in_place) {
    const struct call *call = &exchange->call;
    if (!call->blocks)
        return exchange->note->has_result ? DIRECT : STAGED;
    bool are_all_sharers = !exchange->party->is_inter && exchange->sharers == exchange->party->size;
    if (are_all_sharers && (call->kind == BCAST || call->kind == ALLREDUCE ||
                            (call->kind == ALLGATHER && is_in_place)))
        return WITHOUT_MPI;
    return call->kind == BCAST || (exchange->sharers <= 1 && call->kind < REDUCE) ? DIRECT : STAGED;
}

static void *moved(const void *address, ptrdiff_t distance) {
    return (void *)((uintptr_t)address + distance);
}

static void prepare(struct exchange *exchange, const void **input, void **output) {
    const struct call *call = &exchange->call;
    bool is_in_place = *input == MPI_IN_PLACE;
    exchange->may_have_parts = exchange->input.pieces && hls_has_concurrent_data;
    if (call->blocks || exchange->may_have_parts)
        await_party(exchange);
    bool gives_zeros = false;
    bool takes_parts = exchange->may_have_parts && has_parts(exchange, &gives_zeros);
    exchange->method = choose_method(exchange, is_in_place);
    if (exchange->method == WITHOUT_MPI && call->kind == ALLREDUCE) {
        exchange->error =
            reduce_in_pieces(exchange, is_in_place ? *output : *input, *output, gives_zeros);
        return;
    }
    if (exchange->output.pieces && exchange->method == STAGED) {
        // In place, a reduce-scatter has more input there than output.
        const struct operand *whole =
            is_in_place && exchange->input.pieces ? &exchange->input : &exchange->output;
        exchange->to_output_stage =
            make_stage(whole, &exchange->output_stage, is_in_place && !gives_zeros);
        *output = moved(*output, exchange->to_output_stage);
    } else if (exchange->output.pieces) {
        *output = open_view_of(*output);
    } else if (is_in_place && exchange->input.pieces) { // The call gives it nothing.
        *output =
            moved(*output, make_stage(&exchange->input, &exchange->input_stage, !gives_zeros));
    }
    if (exchange->input.pieces && !is_in_place) {
        bool may_change = takes_parts || !call->blocks || is_any_output_shared(exchange);
        *input =
            may_change
                ? moved(*input, make_stage(&exchange->input, &exchange->input_stage, !gives_zeros))
                : open_view_of(*input);
    }
    exchange->note->progress = HAS_TAKEN_INPUT;
    for (unsigned polls = 0; !call->blocks && !have_readers_reached(exchange, HAS_TAKEN_INPUT);)
        wait_in_call(&polls);
}

static void stop_without_party(const struct call *call, const void *buffer) {
    if (call->comm != MPI_COMM_NULL && hls_range_holds(hls_segment.data, buffer))
        hls_stop(EXIT_FAILURE,
                 "%s was given HLS variable '%s' outside MPI_Init and MPI_Finalize; "
                 "with ranks that are processes, a program that uses sessions must call those too",
                 call->name, hls_shared_name(buffer));
}

struct exchange *begin_exchange(const struct call *call, const void **input, void **output) {
    struct party *party = party_of(call->comm);
    if (!party) {
        stop_without_party(call, *output);
        return NULL;
    }
    bool is_in_place = *input == MPI_IN_PLACE;
    struct operand written = output_of(call, party, *output);
    struct operand read = input_of(call, party, is_in_place ? *output : *input);
    if (call->kind < REDUCE && hls_range_holds(hls_segment.data, *input))
        *input = open_view_of(*input);
    if (!written.pieces && !read.pieces) {
        enter_collective(party, call->blocks ? call->name : NULL);
        return NULL;
    }
    struct exchange *exchange = hls_allocate(1, sizeof *exchange);
    *exchange = (struct exchange){*call, party, .input = read, .output = written};
    if (is_in_place && call->kind >= REDUCE && written.pieces)
        check_reduced_in_place(exchange);
    retain_party(party);
    exchange->step =
        post_note(party, (struct note){written.first, read.first,
                                       .has_result = call->kind == BCAST && is_root(call, party)});
    exchange->note = &exchange->step->notes[party->position];
    enter_collective(party, call->blocks ? call->name : NULL);
    prepare(exchange, input, output);
    if (!call->blocks)
        hold_types(&exchange->output);
    return exchange;
}

bool needs_mpi(const struct exchange *exchange) {
    return !exchange || exchange->method != WITHOUT_MPI;
}

static void announce_written(const struct exchange *exchange) {
    for (int i = 0; i < exchange->output.count; i++)
        HLS_IF_CHECKING(
            hls_check_merged(exchange->output.pieces[i].first, exchange->output.pieces[i].span));
    hls_site_join_pages();
}

// In a call that blocks, the sharers may each have written. Otherwise none may count on another to
// make progress, so the first that has the result writes it.
static bool is_output_ready(struct exchange *exchange, bool has_failed) {
    if (exchange->call.blocks && exchange->method != STAGED)
        FOR_EACH_NOTE (note, exchange)
            if (is_sharer(exchange, note) && note->progress != HAS_FINISHED)
                return false;
    _Atomic enum writing *writing = &exchange->first_sharer->writing;
    if (atomic_compare_exchange_strong(writing, &(enum writing){UNWRITTEN}, BEING_WRITTEN)) {
        if (exchange->output_stage && !exchange->is_written && !has_failed)
            copy_operand(&exchange->output, exchange->to_output_stage, hls_segment.to_open_view);
        announce_written(exchange);
        *writing = WRITTEN;
    }
    return *writing == WRITTEN;
}

static void announce_delivered(const struct exchange *exchange) {
    const struct call *call = &exchange->call;
    const struct piece *last = &exchange->output.pieces[exchange->output.count - 1];
    hls_check_delivered(last->first, last->is_dense ? last->span : 1,
                        call->kind == BCAST ? call->root : -1, call->name);
}

bool try_to_finish(struct exchange *exchange, bool has_failed) {
    exchange->note->progress = HAS_FINISHED;
    if (!find_sharers(exchange) ||
        (exchange->call.blocks && !have_readers_reached(exchange, HAS_FINISHED)) ||
        (exchange->output.pieces && !is_output_ready(exchange, has_failed)))
        return false;
    if (exchange->output.pieces && exchange->sharers > 1)
        HLS_IF_CHECKING(announce_delivered(exchange));
    if (!exchange->call.blocks)
        release_types(&exchange->output);
    leave_step(exchange->party, exchange->step);
    release_party(exchange->party);
    free(exchange->input.pieces);
    free(exchange->output.pieces);
    free(exchange->input_stage);
    free(exchange->output_stage);
    free(exchange);
    return true;
}

int finish_exchange(struct exchange *exchange, int error) {
    error = error || !exchange ? error : exchange->error;
    for (unsigned polls = 0; exchange && !try_to_finish(exchange, error);)
        wait_in_call(&polls);
    return error;
}

void refuse_exchange(const struct call *call, const void *input, void *output) {
    const struct party *party = party_of(call->comm);
    if (!party)
        return;
    struct operand operand = output_of(call, party, output);
    if (!operand.pieces && hls_has_concurrent_data)
        operand = input_of(call, party, input);
    if (operand.pieces)
        hls_stop(EXIT_FAILURE,
                 "rank %d gave HLS variable '%s' to %s, but with ranks that are processes a "
                 "persistent collective needs private buffers; use the call that does not block",
                 hls_rank_of(party->index), hls_shared_name(operand.first), call->name);
}
