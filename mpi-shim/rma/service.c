// SPDX-License-Identifier: LGPL-3.0-or-later
// The target's side of operations from another node.
#include "mpi-shim/datatype/layout.h"
#include "mpi-shim/datatype/writes.h"
#include "mpi-shim/op/op.h"
#include "mpi-shim/p2p/progress.h"
#include "mpi-shim/p2p/protocol.h"
#include "mpi-shim/p2p/watch.h"
#include "mpi-shim/rma/order.h"
#include "runtime/job/memory.h"

#include <stdlib.h>

// An order in hand. Once it has been carried out, it is a request that lasts as its answer does.
struct task {
    struct ompi_request_t request;
    int origin;
    struct order *order;
    MPI_Request message; // The order, then any data that comes apart, and then the answer.
    bool is_begun;
    int verdict;
    struct span answer;
    char *snapshot;
};

struct applicant {
    struct link link;
    int origin;
    enum held_lock kind;
};

struct service {
    struct ompi_request_t request;
    MPI_Win window;
    struct exposure *exposure;
    struct task *task; // May be NULL.
    struct link applicants;
    struct watch watch; // For the next order, so that idle windows cost nothing.
    bool is_closing;
};

static bool message_is_done(MPI_Request request) {
    const struct task *task = (struct task *)request;
    return !task->message || task->message->state != REQUEST_PENDING;
}

static int destroy_task(MPI_Request request) {
    struct task *task = (struct task *)request;
    if (task->message)
        request_destroy(task->message);
    free(task->order);
    free(task->snapshot);
    return MPI_SUCCESS;
}

static struct task *take_order(MPI_Win window) {
    static const struct request_class class = {.advance = message_is_done, .destroy = destroy_task};
    MPI_Status status;
    if (!message_has_come(window_route(window, MPI_ANY_SOURCE, TAG_ORDER), &status))
        return NULL;
    struct task *task = request_create(&class, sizeof *task, NULL);
    *task = (struct task){task->request, status.MPI_SOURCE,
                          .order = hls_resize(NULL, status._ucount, 1)};
    task->message = message_start_receive(window_route(window, task->origin, TAG_ORDER),
                                          span_of_bytes(task->order, status._ucount));
    return task;
}

static void operate(struct exposure *exposure, struct task *task, const struct span *memory) {
    const struct order *order = task->order;
    struct span data = span_of_bytes((char *)order + order_data_offset(order), order->data_bytes);
    if (order->fetches) {
        task->snapshot = hls_resize(NULL, memory->bytes, 1);
        task->answer = span_of_bytes(task->snapshot, memory->bytes);
    }
    if (order->action == ACTION_PUT) {
        span_copy(memory, 0, &data, 0, data.bytes);
    } else if (order->action == ACTION_GET) {
        task->answer = *memory;
    } else if (order->action == ACTION_SWAP) {
        swap_at(exposure, memory, data.base, data.base + memory->bytes, task->snapshot);
    } else {
        struct accumulation how = {.basic = order->basic};
        if (order->basic)
            find_kernel(PMPI_Op_f2c(order->op), order->basic, &how.kernel);
        accumulate_at(exposure, memory, &data, order->fetches ? &task->answer : NULL, how);
    }
}

static void begin_operation(struct service *service, struct task *task) {
    const struct order *order = task->order;
    MPI_Win window = service->window;
    struct span memory = {0};
    task->verdict = check_range(window, window->comm->rank, service->exposure, &order->reach);
    if (!task->verdict)
        memory =
            (struct span){displaced(service->exposure, order->reach.displacement) + order->offset,
                          order->bytes, layout_restore((char *)(order + 1), order->layout_bytes)};
    if (order->action != ACTION_GET && order->data_bytes + order->data_comes_apart > 0)
        ANNOUNCE_WRITE(&memory, self.index);
    if (order->data_comes_apart) // That of a stray put is cut to nothing.
        task->message = message_start_receive(window_route(window, task->origin, TAG_DATA), memory);
    else if (!task->verdict)
        operate(service->exposure, task, &memory);
}

static void begin(struct service *service, struct task *task) {
    request_destroy(task->message);
    task->message = NULL;
    task->is_begun = true;
    if (task->order->action == ACTION_LOCK) {
        struct applicant *applicant = hls_allocate(1, sizeof *applicant);
        *applicant = (struct applicant){.origin = task->origin, .kind = task->order->lock};
        list_insert_before(&service->applicants, &applicant->link);
        atomic_fetch_add(&service->exposure->lock_waiters, 1);
    } else if (task->order->action == ACTION_UNLOCK) {
        lock_release(service->window, service->exposure, task->order->lock);
    } else {
        begin_operation(service, task);
    }
}

static void answer(MPI_Win window, struct task *task) {
    if (task->verdict)
        take_cause(); // The error is the origin's.
    if (task->message)
        request_destroy(task->message);
    struct route route = {window->comm, CONTEXT_ANSWERS, task->origin, task->verdict};
    task->message =
        task->order->action == ACTION_LOCK ? NULL : message_start_send(route, task->answer);
    task->request.abandoned = true;
    if (message_is_done(&task->request))
        request_complete(&task->request);
    else
        request_poll(&task->request);
}

static void grant_locks(struct service *service) {
    for (struct link *link = service->applicants.next; link != &service->applicants;) {
        struct applicant *applicant = CONTAINER_OF(link, struct applicant, link);
        link = link->next;
        if (!lock_try(service->exposure, applicant->kind))
            continue;
        atomic_fetch_sub(&service->exposure->lock_waiters, 1);
        message_send(window_route(service->window, applicant->origin, TAG_GRANTED),
                     (struct span){0});
        list_remove(&applicant->link);
        free(applicant);
    }
}

static bool serve(MPI_Request request) {
    struct service *service = (struct service *)request;
    while ((service->task = service->task ?: take_order(service->window)) &&
           message_is_done(&service->task->request)) {
        if (service->task->is_begun) {
            answer(service->window, service->task);
            service->task = NULL;
        } else {
            begin(service, service->task);
        }
    }
    grant_locks(service);
    struct route orders = window_route(service->window, MPI_ANY_SOURCE, TAG_ORDER);
    if (!service->task && list_is_empty(&service->applicants) && !service->is_closing)
        watch_begin(&service->watch, receive_key(&orders), request);
    return service->is_closing;
}

void service_open(MPI_Win window) {
    static const struct request_class class = {.advance = serve};
    struct service *service = window->service = request_create(&class, sizeof *service, NULL);
    *service = (struct service){service->request, window, .exposure = own_exposure(window)};
    list_clear(&service->applicants);
    request_poll(&service->request);
}

void service_close(MPI_Win window) {
    window->service->is_closing = true;
    watch_end(&window->service->watch);
    request_wait(&window->service->request);
    request_destroy(&window->service->request);
}
