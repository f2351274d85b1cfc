#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A thread that a shared library starts belongs to no rank, so it may not synchronise.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

gcc -shared -fPIC -pthread -x c - -o libpool.so <<'C'
#include <pthread.h>
void in_thread(void *(*routine)(void *)) {
    pthread_t thread;
    pthread_create(&thread, NULL, routine, NULL);
    pthread_join(thread, NULL);
}
C
cat >app.c <<'C'
int table[4];
#pragma hls node(table)
static void *fill(void *unused) {
#pragma hls single(table)
    table[0] = 1;
    return unused;
}
static void *meet(void *unused) {
#pragma hls barrier(table)
    return unused;
}
void in_thread(void *(*routine)(void *));
int main(int argc, char **argv) {
    in_thread(argc > 1 ? meet : fill);
}
C
hlscc app.c "$PWD/libpool.so" -o app
expect_status 0 hlsrun -n 2 ./app
expect_error "^hlsrun: 'single' \(app.c:4\) was reached by a thread of no rank; move it" \
    hlsrun -n 2 --share-lib libpool ./app
expect_error "^hlsrun: 'barrier' \(app.c:9\) was reached by a thread of no rank; move it" \
    hlsrun -n 2 --share-lib libpool ./app barrier
