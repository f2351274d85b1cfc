// SPDX-License-Identifier: LGPL-3.0-or-later
#include "runtime/site/mpi/exchange.h"

#include "runtime/check/collectives.h"
#include "runtime/job/job.h"
#include "runtime/registry/shared.h"
#include "runtime/site/mpi/environment.h"
#include "runtime/site/mpi/steps.h"
#include "runtime/site/site.h"
#include "runtime/stacks/source.h"
#include "runtime/storage/variables.h"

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

// What a member gives to a reduction.
enum gift {
    AS_IT_IS,
    ALL_PARTS,
    ZEROS,
    UNDECIDED,
};

struct stage {
    char *bytes;                  // NULL if there is none.
    ptrdiff_t distance;           // From the HLS data.
    const struct operand *source; // What it must hold when the MPI begins, or NULL.
};

// Known once all have entered.
struct sharers {
    bool are_known;
    int count;
    int position; // The caller's.
    struct note *first;
    bool have_root; // Of a broadcast, so the result is there.
    bool have_mixed_output;
};

struct exchange {
    struct call call; // Its arrays and handles may be gone once a call that does not block returns.
    struct party *party;
    struct step *step;
    struct note *note;
    struct operand input;
    struct operand output;
    enum method method;
    bool is_in_place;
    struct stage input_stage;
    struct stage output_stage;
    bool may_have_parts;
    bool was_undecided;
    bool has_guessed_zeros;
    bool has_run;
    int error;
    struct sharers sharers;
};

#define FOR_EACH_NOTE(note, exchange)                 \
    for (struct note *note = (exchange)->step->notes; \
         note < (exchange)->step->notes + (exchange)->party->count; note++)

// The two groups of an intercommunicator get different results.
static bool has_same_result(enum kind kind, struct member other) {
    return kind == BCAST || ((kind == ALLGATHER || kind == ALLREDUCE) && !other.is_remote);
}

static bool has_result(const struct exchange *exchange) {
    return exchange->call.kind == BCAST && is_root(&exchange->call, exchange->party);
}

static bool is_sharer(const struct exchange *exchange, const struct note *note) {
    return note->output && note->output == exchange->note->output;
}

static bool find_sharers(struct exchange *exchange) {
    if (exchange->sharers.are_known || !all_have_entered(exchange->party, exchange->step))
        return exchange->sharers.are_known;
    FOR_EACH_NOTE (note, exchange) {
        struct member member = exchange->party->members[note - exchange->step->notes];
        if (!is_sharer(exchange, note))
            continue;
        if (note == exchange->note)
            exchange->sharers.position = exchange->sharers.count;
        else if (!has_same_result(exchange->call.kind, member))
            hls_stop_for_same_output(exchange->call.name, hls_rank_of(member.index), note->output);
        exchange->sharers.first = exchange->sharers.first ?: note;
        exchange->sharers.have_root |= note->has_result;
        exchange->sharers.have_mixed_output |= note->is_mixed;
        exchange->sharers.count++;
    }
    return exchange->sharers.are_known = true;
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

static bool has_parts(const struct exchange *exchange) {
    return exchange->may_have_parts &&
           hls_check_has_parts(exchange->input.first, exchange->input.span);
}

// An input with parts holds those of all its ranks. If their own copies would hold zeros besides,
// the result is that of one of them giving all the parts, and the others zeros.
static enum gift choose_gift(const struct exchange *exchange) {
    if (!has_parts(exchange))
        return AS_IT_IS;
    const struct operand *input = &exchange->input;
    struct readers readers = readers_of_input(exchange->party, exchange->step);
    int most = readers.count + readers.absent;
    if (most == 1)
        return AS_IT_IS;
    bool was_zeros = hls_check_was_zeros(input->first, input->span);
    bool is_scan = exchange->call.kind >= SCAN;
    if (readers.count == 1) // Where sharing it is a mistake, the next to do so reports that.
        return was_zeros && !is_scan && most == hls_sharer_count(input->first) ? UNDECIDED
                                                                               : AS_IT_IS;
    hls_check_reduced_parts(exchange->call.name, input->first, most, was_zeros, is_scan);
    return (exchange->call.blocks ? readers.is_first : readers.is_last) ? ALL_PARTS : ZEROS;
}

static _Noreturn void stop_for_guess(const struct exchange *exchange, int index,
                                     const char *which_bytes) {
    hls_stop(EXIT_FAILURE,
             "rank %d could not wait for the other ranks of its node to start %s, and took it "
             "that they reduce %s bytes of '%s', but they do not; reduce from a private "
             "buffer, or with a call that blocks",
             hls_rank_of(index), exchange->call.name, which_bytes,
             hls_shared_name(exchange->input.first));
}

// Zeros that were a guess count on the members that were yet to come.
static void check_zeros(struct exchange *exchange) {
    if (!exchange->has_guessed_zeros)
        return;
    exchange->has_guessed_zeros = false;
    int count = readers_of_input(exchange->party, exchange->step).count;
    if (count == 1)
        stop_for_guess(exchange, hls_current_index(), "the same");
    hls_check_reduced_parts(exchange->call.name, exchange->input.first, count, true, false);
}

// Of a member that claims the input and one that names it too, at least one sees the other here.
// The MPI has yet to get its call, so no rank gets a sum with the parts twice.
static void check_claim(const struct exchange *exchange) {
    if (!exchange->may_have_parts)
        return;
    struct readers readers = readers_of_input(exchange->party, exchange->step);
    if (readers.claimant && readers.count > 1)
        stop_for_guess(exchange, readers.claimant->index, "other");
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

static void *moved(const void *address, ptrdiff_t distance) {
    return (void *)((uintptr_t)address + distance);
}

// Returns what to give the MPI in place of `buffer`.
static void *make_stage(struct stage *stage, const struct operand *operand, bool is_input,
                        const void *buffer) {
    size_t skew = (uintptr_t)operand->first % _Alignof(max_align_t);
    char *bytes = hls_allocate(operand->span + skew, 1);
    *stage = (struct stage){bytes, bytes + skew - operand->first, is_input ? operand : NULL};
    return moved(buffer, stage->distance);
}

// A new stage holds zeros, in pages that take no memory yet.
static void fill_stage(const struct stage *stage, bool with_zeros, bool is_new) {
    if (stage->source && !with_zeros)
        copy_operand(stage->source, hls_segment.to_open_view, stage->distance);
    else if (stage->source && !is_new)
        memset(stage->source->first + stage->distance, 0, stage->source->span);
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
        if (turn == exchange->sharers.position)
            copy_piece(&piece, to_stage, hls_segment.to_open_view);
        turn = turn + 1 < exchange->sharers.count ? turn + 1 : 0;
    }
    free(stage);
    return error;
}

static enum method choose_method(const struct exchange *exchange) {
    const struct call *call = &exchange->call;
    if (!call->blocks)
        return has_result(exchange) ? DIRECT : STAGED;
    int sharers = exchange->sharers.count;
    bool are_all_sharers = !exchange->party->is_inter && sharers == exchange->party->size &&
                           !exchange->sharers.have_mixed_output;
    if (are_all_sharers && (call->kind == BCAST || call->kind == ALLREDUCE ||
                            (call->kind == ALLGATHER && exchange->is_in_place)))
        return WITHOUT_MPI;
    return call->kind == BCAST || (sharers <= 1 && call->kind < REDUCE) ? DIRECT : STAGED;
}

static _Noreturn void stop_for_mixed(const struct call *call, const struct operand *operand) {
    hls_stop(EXIT_FAILURE,
             "rank %d called %s at %s with a datatype that reaches both HLS variable '%s' and "
             "private memory, which ranks that are processes cannot keep apart there; make one "
             "call for each",
             hls_rank_of(hls_current_index()), call->name, hls_source_line(hls_users_code(NULL)),
             hls_shared_name(operand->first));
}

static void open_mixed_output(const struct operand *output, bool opens) {
    for (int i = 0; output->is_mixed && i < output->count; i++)
        hls_check_open(output->pieces[i].first, output->pieces[i].span, opens);
}

static void choose_buffers(struct exchange *exchange, const void **input, void **output,
                           bool may_input_change) {
    bool is_in_place = exchange->is_in_place;
    if (exchange->output.is_mixed) {
        if (exchange->method == STAGED)
            stop_for_mixed(&exchange->call, &exchange->output);
        open_mixed_output(&exchange->output, true);
    } else if (exchange->output.pieces && exchange->method == STAGED) {
        // In place, a reduce-scatter has more input there than output.
        const struct operand *whole =
            is_in_place && exchange->input.pieces ? &exchange->input : &exchange->output;
        *output = make_stage(&exchange->output_stage, whole, is_in_place, *output);
    } else if (exchange->output.pieces) {
        *output = open_view_of(*output);
    } else if (is_in_place && exchange->input.pieces) { // The call gives it nothing.
        *output = make_stage(&exchange->input_stage, &exchange->input, true, *output);
    }
    if (exchange->input.pieces && !is_in_place)
        *input = may_input_change
                     ? make_stage(&exchange->input_stage, &exchange->input, true, *input)
                     : open_view_of(*input);
}

static void fill_stages(struct exchange *exchange, enum gift gift) {
    fill_stage(&exchange->input_stage, gift == ZEROS, !exchange->has_run);
    fill_stage(&exchange->output_stage, gift == ZEROS, !exchange->has_run);
    exchange->has_run = true;
}

static bool has_room_for_slices(const struct operand *input) {
    const struct hls_heap *heap = hls_extent_at(input->first)->heap;
    size_t room = heap ? heap->base->bytes : hls_copy_at(input->first)->size;
    return room / hls_sharer_count(input->first) >= input->span;
}

static bool is_blank(const struct operand *input) {
    return *input->first == 0 && memcmp(input->first, input->first + 1, input->span - 1) == 0;
}

static enum gift guess_gift(const struct operand *input, enum guessing guessing) {
    if (guessing == NO_GUESS)
        return UNDECIDED;
    if (!has_room_for_slices(input))
        return ZEROS;
    return guessing == ANY_GUESS ? AS_IT_IS : UNDECIDED;
}

bool try_to_take_input(struct exchange *exchange, enum guessing guessing) {
    bool had_parts = has_parts(exchange);
    enum gift gift = choose_gift(exchange), guess = UNDECIDED;
    if (gift == UNDECIDED) {
        // Zeros are right either way if it holds nothing else. One look at that is enough.
        if (!exchange->was_undecided && is_blank(&exchange->input))
            gift = ZEROS;
        else
            gift = guess = guess_gift(&exchange->input, guessing);
        exchange->was_undecided = true;
    }
    if (gift == UNDECIDED)
        return false;
    fill_stages(exchange, gift);
    if (had_parts != has_parts(exchange)) // The stage may have caught the first of them.
        return try_to_take_input(exchange, guessing);
    exchange->has_guessed_zeros = guess == ZEROS;
    exchange->note->is_claimed = guess == AS_IT_IS;
    check_claim(exchange);
    exchange->note->progress = HAS_TAKEN_INPUT;
    return true;
}

bool comes_after(const struct exchange *exchange, const struct party *other) {
    return is_held_up_by(exchange->party, exchange->step, other);
}

static bool can_be_postponed(const struct call *call) {
    return !call->blocks && call->kind >= REDUCE;
}

// A block may come to belong to any variable.
static bool may_be_concurrent(const void *address) {
    const struct hls_copy *copy = hls_has_concurrent_data ? hls_copy_at(address) : NULL;
    return copy ? hls_is_concurrent(copy->definition->descriptor) : hls_has_concurrent_data;
}

static bool is_of_whole_job(const struct party *party) {
    int size;
    PMPI_Group_size(world_group(), &size);
    return !party->is_inter && party->size == size;
}

static bool delivers_to_all(const struct exchange *exchange) {
    return has_same_result(exchange->call.kind, (struct member){0}) &&
           is_of_whole_job(exchange->party);
}

// For a rank that is apart.
static void announce_operands(const struct exchange *exchange) {
    if (exchange->input.pieces && is_of_whole_job(exchange->party))
        hls_site_note_passed(exchange->input.first, exchange->input.span, false);
    for (int i = 0; i < exchange->output.count && !delivers_to_all(exchange); i++)
        hls_site_note_parts(exchange->output.pieces[i].first, exchange->output.pieces[i].span);
}

void start_exchange(struct exchange *exchange) {
    const struct call *call = &exchange->call;
    const struct party *party = exchange->party;
    if (exchange->is_in_place && call->kind >= REDUCE && exchange->output.pieces)
        check_reduced_in_place(exchange);
    exchange->step = post_note(party, (struct note){exchange->output.first, exchange->input.first,
                                                    .has_result = has_result(exchange),
                                                    .is_mixed = exchange->output.is_mixed});
    exchange->note = &exchange->step->notes[party->position];
    exchange->sharers = (struct sharers){0};
    exchange->was_undecided = false;
    exchange->may_have_parts = exchange->input.pieces && may_be_concurrent(exchange->input.first);
    if (can_be_postponed(call))
        announce_collective(party);
    else
        enter_collective(party, call->blocks ? call->name : NULL);
    HLS_IF_APART(announce_operands(exchange));
    if (call->blocks)
        await_party(exchange);
}

// The MPI can read a mixed input where it is, unless that may have parts.
static struct operand input_to_take(const struct call *call, const struct party *party,
                                    const void *address) {
    struct operand input = input_of(call, party, address);
    if (!input.is_mixed)
        return input;
    for (int i = 0; i < input.count; i++)
        if (may_be_concurrent(input.pieces[i].first))
            stop_for_mixed(call, &(struct operand){.first = input.pieces[i].first});
    free(input.pieces);
    return (struct operand){0};
}

// Returns NULL if the call writes no HLS data, reduces none, and need not wait for its turn.
static struct exchange *new_exchange(const struct call *call, struct party *party,
                                     const void **input, void *output) {
    bool is_in_place = *input == MPI_IN_PLACE;
    struct operand written = output_of(call, party, output);
    struct operand read = input_to_take(call, party, is_in_place ? output : *input);
    if (call->kind < REDUCE)
        *input = view_of_any_input(*input);
    if (written.is_mixed && !call->blocks)
        stop_for_mixed(call, &written);
    if (!written.pieces && !read.pieces && !(can_be_postponed(call) && party->postponed_count))
        return NULL;
    struct exchange *exchange = hls_allocate(1, sizeof *exchange);
    *exchange = (struct exchange){*call, party, .input = read, .output = written,
                                  .is_in_place = is_in_place};
    retain_party(party);
    if (!call->blocks) {
        hold_types(&exchange->input);
        hold_types(&exchange->output);
    }
    return exchange;
}

void free_exchange(struct exchange *exchange) {
    open_mixed_output(&exchange->output, false);
    if (!exchange->call.blocks) {
        release_types(&exchange->input);
        release_types(&exchange->output);
    }
    release_party(exchange->party);
    free(exchange->input.pieces);
    free(exchange->output.pieces);
    free(exchange->input_stage.bytes);
    free(exchange->output_stage.bytes);
    free(exchange);
}

struct exchange *begin_exchange(const struct call *call, const void **input, void **output) {
    struct party *party = party_of(call->comm);
    struct exchange *exchange = party ? new_exchange(call, party, input, *output) : NULL;
    if (!exchange) {
        if (party)
            enter_collective(party, call->blocks ? call->name : NULL);
        return NULL;
    }
    start_exchange(exchange);
    exchange->method = choose_method(exchange);
    if (!call->blocks) {
        choose_buffers(exchange, input, output, true);
        return exchange;
    }
    enum gift gift = choose_gift(exchange);
    if (exchange->method == WITHOUT_MPI && call->kind == ALLREDUCE) {
        exchange->error = reduce_in_pieces(exchange, exchange->is_in_place ? *output : *input,
                                           *output, gift == ZEROS);
        return exchange;
    }
    choose_buffers(exchange, input, output, gift != AS_IT_IS || is_any_output_shared(exchange));
    fill_stages(exchange, gift);
    exchange->note->progress = HAS_TAKEN_INPUT;
    return exchange;
}

struct exchange *plan_exchange(const struct call *call, struct party *party, const void **input,
                               void **output) {
    struct exchange *exchange = new_exchange(call, party, input, *output);
    if (exchange) {
        exchange->method = choose_method(exchange);
        choose_buffers(exchange, input, output, true);
    }
    return exchange;
}

const struct call *call_of(const struct exchange *exchange) {
    return &exchange->call;
}

struct party *party_in(const struct exchange *exchange) {
    return exchange->party;
}

bool needs_mpi(const struct exchange *exchange) {
    return !exchange || exchange->method != WITHOUT_MPI;
}

static void announce_written(const struct exchange *exchange) {
    for (int i = 0; i < exchange->output.count; i++)
        HLS_IF_CHECKING(
            hls_check_merged(exchange->output.pieces[i].first, exchange->output.pieces[i].span));
    for (int i = 0;
         hls_site_watches_parts && i < exchange->output.count && delivers_to_all(exchange); i++)
        hls_site_note_passed(exchange->output.pieces[i].first, exchange->output.pieces[i].span,
                             true);
    hls_site_join_pages();
}

// In a call that blocks, the sharers may each have written. Otherwise none may count on another to
// make progress, so the first that has the result writes it.
static bool is_output_ready(struct exchange *exchange, bool has_failed) {
    if (exchange->call.blocks && exchange->method != STAGED)
        FOR_EACH_NOTE (note, exchange)
            if (is_sharer(exchange, note) && note->progress != HAS_FINISHED)
                return false;
    _Atomic enum writing *writing = &exchange->sharers.first->writing;
    if (atomic_compare_exchange_strong(writing, &(enum writing){UNWRITTEN}, BEING_WRITTEN)) {
        if (exchange->output_stage.bytes && !exchange->sharers.have_root && !has_failed)
            copy_operand(&exchange->output, exchange->output_stage.distance,
                         hls_segment.to_open_view);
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
    if (!find_sharers(exchange))
        return false;
    check_zeros(exchange);
    if (!have_readers_reached(exchange, exchange->call.blocks ? HAS_FINISHED : HAS_TAKEN_INPUT) ||
        (exchange->output.pieces && !is_output_ready(exchange, has_failed)))
        return false;
    if (exchange->output.pieces && exchange->sharers.count > 1)
        HLS_IF_CHECKING(announce_delivered(exchange));
    leave_step(exchange->party, exchange->step);
    return true;
}

int finish_exchange(struct exchange *exchange, int error) {
    if (!exchange)
        return error;
    error = error ?: exchange->error;
    for (unsigned polls = 0; !try_to_finish(exchange, error);)
        wait_in_call(&polls);
    free_exchange(exchange);
    return error;
}
