// SPDX-License-Identifier: GPL-3.0-or-later
// ranks: 1 3
#include "tests/check.h"

#include <mpi.h>

static int calls;

static void add(const void *in, void *inout, int count, const MPI::Datatype &type) {
    CHECK(type == MPI::INT);
    for (int i = 0; i < count; i++)
        static_cast<int *>(inout)[i] += static_cast<const int *>(in)[i];
}

static void keep_first(const void *in, void *inout, int, const MPI::Datatype &) {
    *static_cast<int *>(inout) = *static_cast<const int *>(in);
}

static void reductions(int rank, int ranks) {
    MPI::Op sum, first;
    sum.Init(add, true);
    first.Init(keep_first, false);
    int value = rank + 1, result;
    MPI::COMM_WORLD.Allreduce(&value, &result, 1, MPI::INT, sum);
    CHECK_EQUAL(ranks * (ranks + 1) / 2, result);
    MPI::COMM_WORLD.Allreduce(MPI::IN_PLACE, &value, 1, MPI::INT, first);
    CHECK_EQUAL(1, value);
    sum.Free();
    first.Free();
}

static int copy_state(const MPI::Comm &comm, int, void *state, void *, void *copy, bool &copied) {
    CHECK(dynamic_cast<const MPI::Cartcomm *>(&comm));
    *static_cast<void **>(copy) = state;
    copied = true;
    return MPI::SUCCESS;
}

template <typename Object> static int count_deletion(Object, int, void *, void *state) {
    ++*static_cast<int *>(state);
    return MPI::SUCCESS;
}

static void note_error(MPI::Comm &comm, int *error, ...) {
    CHECK_EQUAL(MPI::CART, comm.Get_topology());
    calls = *error;
}

static void communicators(int ranks) {
    bool periodic = true;
    MPI::Cartcomm ring = MPI::COMM_WORLD.Create_cart(1, &ranks, &periodic, false);
    MPI::Errhandler errhandler = MPI::Comm::Create_errhandler(note_error);
    ring.Set_errhandler(errhandler);
    errhandler.Free();
    ring.Call_errhandler(MPI::ERR_OTHER);
    CHECK_EQUAL(MPI::ERR_OTHER, calls);

    calls = 0;
    int keyval = MPI::Comm::Create_keyval(copy_state, count_deletion<MPI::Comm &>, &calls);
    ring.Set_attr(keyval, &ranks);
    MPI::Cartcomm copy = ring.Dup();
    void *value;
    CHECK(copy.Get_attr(keyval, &value) && value == &calls);
    copy.Free();
    ring.Free();
    MPI::Comm::Free_keyval(keyval);
    CHECK_EQUAL(2, calls);
}

// The copy callback is one of C, and the other one of C++.
static void datatypes() {
    calls = 0;
    int keyval =
        MPI::Datatype::Create_keyval(MPI_TYPE_DUP_FN, count_deletion<MPI::Datatype &>, &calls);
    MPI::Datatype pair = MPI::DOUBLE_COMPLEX.Create_contiguous(2);
    CHECK_EQUAL(32, pair.Get_size());
    pair.Set_attr(keyval, &pair);
    pair.Dup().Free();
    pair.Free();
    CHECK(calls == 2 && pair == MPI::DATATYPE_NULL);
}

static void generalized_request() {
    calls = 0;
    auto query = [](void *, MPI::Status &status) {
        status.Set_tag(12);
        return MPI_SUCCESS;
    };
    auto release = [](void *state) { return ++*static_cast<int *>(state), MPI_SUCCESS; };
    auto cancel = [](void *state, bool) { return *static_cast<int *>(state) += 10, MPI_SUCCESS; };
    MPI::Grequest request = MPI::Grequest::Start(query, release, cancel, &calls);
    request.Cancel();
    request.Complete();
    MPI::Status status;
    request.Wait(status);
    CHECK(status.Get_tag() == 12 && calls == 11);
}

int main() {
    MPI::Init();
    reductions(MPI::COMM_WORLD.Get_rank(), MPI::COMM_WORLD.Get_size());
    communicators(MPI::COMM_WORLD.Get_size());
    datatypes();
    generalized_request();
    MPI::Finalize();
}
