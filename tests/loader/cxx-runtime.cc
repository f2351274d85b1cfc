// SPDX-License-Identifier: GPL-3.0-or-later
// Inline statics, exceptions, thread_local objects and OpenMP, on more ranks than glibc has room
// for copies of libgomp's thread-local storage or for their keys.
// ranks: 3 300
// flags: -fopenmp
#include "tests/check.h"

#include <memory>
#include <mpi.h>
#include <pthread.h>
#include <stdexcept>
#include <thread>

static int rank;
static int destroyed;
static thread_local int *own_rank = &rank;

template <typename T> struct Holder { static inline T value; };

struct Witness {
    ~Witness() {
        destroyed++;
    }
};

static void check_in_thread(pthread_key_t key) {
    static thread_local Witness witness;
    CHECK(own_rank == &rank);
    CHECK(pthread_getspecific(key) == nullptr);
    pthread_setspecific(key, &witness);
    try {
        throw std::runtime_error(std::to_string(rank));
    } catch (const std::exception &error) {
        CHECK_EQUAL(rank, std::stoi(error.what()));
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    Holder<int>::value += rank;
    pthread_key_t key;
    for (int i = 0; i < 10; i++)
        CHECK_EQUAL(0, pthread_key_create(&key, [](void *) { destroyed += 10; }));
    pthread_setspecific(key, &rank);
    std::thread(check_in_thread, key).join();
    CHECK_EQUAL(11, destroyed);

    int sum = 0;
    auto shared = std::make_shared<int>(1);
#pragma omp parallel num_threads(3) reduction(+ : sum)
    for (int i = 0; i < 1000; i++)
        sum += *std::shared_ptr<int>(shared) + *own_rank;
    CHECK_EQUAL(3000 * (1 + rank), sum);
    CHECK_EQUAL(1, shared.use_count());
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK_EQUAL(rank, Holder<int>::value);
    return MPI_Finalize();
}
