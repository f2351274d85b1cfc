// SPDX-License-Identifier: LGPL-3.0-or-later
// The origin's side of operations on another node.
#include "mpi-shim/datatype/layout.h"
#include "mpi-shim/p2p/message.h"
#include "mpi-shim/p2p/progress.h"
#include "mpi-shim/rma/order.h"
#include "runtime/job/memory.h"
#include "runtime/network/network.h"

#include <stdlib.h>

enum {
    MOST_UNANSWERED = 1024, // Then an origin waits, so that neither side's memory grows.
    MESSAGES_PER_ORDER = 3,
};

struct sent_order {
    struct link link;
    uint64_t number;
    int target;
    MPI_Request messages[MESSAGES_PER_ORDER]; // The answer first. Any may be NULL.
    MPI_Datatype held_types[2];
    struct order order[];
};

struct orders {
    struct link unanswered; // Oldest first.
    int unanswered_count;
    uint64_t sent_count;
    int error;
    int failed_target;
};

void orders_open(MPI_Win window) {
    window->orders = hls_allocate(1, sizeof *window->orders);
    list_clear(&window->orders->unanswered);
}

static bool is_answered(const struct sent_order *sent) {
    for (int i = 0; i < MESSAGES_PER_ORDER; i++)
        if (sent->messages[i] && sent->messages[i]->state == REQUEST_PENDING)
            return false;
    return true;
}

static void retire(struct orders *orders, struct sent_order *sent) {
    if (!orders->error) {
        orders->error = sent->messages[0]->status.MPI_TAG;
        orders->failed_target = sent->target;
    }
    for (int i = 0; i < MESSAGES_PER_ORDER; i++)
        if (sent->messages[i])
            request_destroy(sent->messages[i]);
    for (int i = 0; i < 2; i++)
        if (sent->held_types[i])
            type_release(sent->held_types[i]);
    list_remove(&sent->link);
    orders->unanswered_count--;
    free(sent);
}

// Whether `target` has answered those of the first `count` orders that went to it.
static bool have_answers(struct orders *orders, int target, uint64_t count) {
    for (struct link *link = orders->unanswered.next; link != &orders->unanswered;) {
        struct sent_order *sent = CONTAINER_OF(link, struct sent_order, link);
        link = link->next;
        if (sent->number >= count)
            break;
        if (is_answered(sent))
            retire(orders, sent);
        else if (target == MPI_ANY_SOURCE || target == sent->target)
            return false;
    }
    return true;
}

int orders_finish(MPI_Win window, int target) {
    struct orders *orders = window->orders;
    uint64_t count = orders->sent_count;
    WAIT_UNTIL(have_answers(orders, target, count));
    int error = orders->error;
    orders->error = MPI_SUCCESS;
    return error ? mpi_error(error, "an earlier operation was outside the window of rank %d",
                             orders->failed_target)
                 : MPI_SUCCESS;
}

struct awaited_orders {
    struct ompi_request_t request;
    struct orders *orders;
    int target;
    uint64_t count;
};

static bool advance_awaited(MPI_Request request) {
    struct awaited_orders *awaited = (struct awaited_orders *)request;
    return have_answers(awaited->orders, awaited->target, awaited->count);
}

MPI_Request orders_request(MPI_Win window, int target) {
    static const struct request_class class = {.advance = advance_awaited};
    struct awaited_orders *awaited = request_create(&class, sizeof *awaited, NULL);
    awaited->orders = window->orders;
    awaited->target = target;
    awaited->count = window->orders->sent_count;
    request_poll(&awaited->request);
    return &awaited->request;
}

// Nothing waits in here, so answers come in the order of their receives, whatever threads do.
static struct sent_order *send_order(MPI_Win window, int target,
                                     const struct operation *operation) {
    const struct order *order = &operation->order;
    size_t enclosed = order->data_comes_apart ? 0 : order->data_bytes;
    size_t bytes = order_data_offset(order) + enclosed;
    struct sent_order *sent = hls_resize(NULL, 1, sizeof *sent + bytes);
    *sent = (struct sent_order){.number = window->orders->sent_count++, .target = target};
    *sent->order = *order;
    layout_flatten(operation->remote.layout, (char *)(sent->order + 1));
    struct span whole = span_of_bytes(sent->order, bytes);
    span_copy(&whole, order_data_offset(order), &operation->input, 0, enclosed);
    sent->messages[0] = message_start_receive(
        (struct route){window->comm, CONTEXT_ANSWERS, target, MPI_ANY_TAG}, operation->result);
    sent->messages[1] = message_start_send(window_route(window, target, TAG_ORDER), whole);
    if (order->data_comes_apart)
        sent->messages[2] =
            message_start_send(window_route(window, target, TAG_DATA), operation->input);
    list_insert_before(&window->orders->unanswered, &sent->link);
    window->orders->unanswered_count++;
    return sent;
}

static MPI_Datatype hold_if_needed(const struct span *span, MPI_Datatype type) {
    if (!span->layout)
        return NULL;
    object_retain(&type->object);
    return type;
}

void order_operation(struct operation *operation) {
    MPI_Win window = operation->target->window;
    int target = operation->target->rank;
    if (operation->remote.bytes == 0)
        return;
    if (window->lock_on_all == HELD_SHARED)
        extend_lock_on_all(window, target);
    struct order *order = &operation->order;
    order->reach = reach_of(operation->target);
    order->offset = (ptrdiff_t)operation->remote.base;
    order->bytes = operation->remote.bytes;
    order->layout_bytes = layout_flatten(operation->remote.layout, NULL);
    order->data_bytes = operation->input.bytes;
    order->data_comes_apart = order->action == ACTION_PUT && order->data_bytes > HLS_ENCLOSURE_MAX;
    struct sent_order *sent = send_order(window, target, operation);
    sent->held_types[0] = hold_if_needed(&operation->input, operation->input_type);
    sent->held_types[1] = hold_if_needed(&operation->result, operation->result_type);
    struct orders *orders = window->orders;
    if (orders->unanswered_count >= MOST_UNANSWERED) {
        uint64_t older_half = orders->sent_count - MOST_UNANSWERED / 2;
        WAIT_UNTIL(have_answers(orders, MPI_ANY_SOURCE, older_half));
    }
}

void order_lock(MPI_Win window, int target, enum held_lock kind) {
    struct order order = {ACTION_LOCK, .lock = kind};
    message_send(window_route(window, target, TAG_ORDER), span_of_bytes(&order, sizeof order));
    message_receive(window_route(window, target, TAG_GRANTED), (struct span){0}, MPI_STATUS_IGNORE);
}

void order_unlock(MPI_Win window, int target, enum held_lock kind) {
    send_order(window, target, &(struct operation){.order = {ACTION_UNLOCK, .lock = kind}});
}
