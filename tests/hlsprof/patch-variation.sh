#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `patch` copies no variable over one that differs between ranks, however it came to differ.
# shellcheck source=patch.bash
source "$TESTS/hlsprof/patch.bash"

echo '#define TAKE_RANK() count = rank' >macros.h
write_cases app.c <<'END'
#include "macros.h"
#define ASK_RANK(variable) MPI_Comm_rank(WORLD, &variable)
struct { int owner, count; } state;
static void ask_rank(int *answer) {
    MPI_Comm_rank(WORLD, answer);
}
static int pick(void) {
    if (rank == 1)
        return 5;
    return 7;
}
void try_argument(void) {
    int count;
    ask_rank(&count);
    for (int i = 0; i < N; i++)
        argument[i] = i, count++;
    show(count);
}
void try_pointer(void) {
    int count = 0, *alias = &count;
    *alias = rank;
    for (int i = 0; i < N; i++)
        pointer[i] = i, count++;
    show(count);
}
void try_field(void) {
    typeof(state) *alias = &state;
    alias->owner = rank;
    for (int i = 0; i < N; i++)
        field[i] = i, state.count++;
    show(state.owner);
}
void try_reduced_later(void) {
    int count = 2 * rank;
    for (int i = 0; i < N; i++)
        reduced_later[i] = i, count++;
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, WORLD);
    show(count);
}
void try_sent_earlier(void) {
    int count = 3;
    MPI_Bcast(&count, 1, MPI_INT, 0, WORLD);
    count += rank;
    for (int i = 0; i < N; i++)
        sent_earlier[i] = i, count++;
    show(count);
}
void try_own_file(void) {
    char name[20];
    int count;
    sprintf(name, "input%d", rank);
    FILE *file = fopen(name, "r");
    fscanf(file, "%d", &count);
    fclose(file);
    for (int i = 0; i < N; i++)
        own_file[i] = i, count++;
    show(count);
}
void try_seeded(void) {
    srand(rank + 2);
    int count = rand() % 1000;
    for (int i = 0; i < N; i++)
        seeded[i] = i, count++;
    show(count);
}
void try_group(void) {
    MPI_Comm half;
    int count;
    MPI_Comm_split(WORLD, rank / 2, 0, &half);
    MPI_Comm_size(half, &count);
    for (int i = 0; i < N; i++)
        group[i] = i, count++;
    show(count);
}
void try_neighbour(void) {
    MPI_Comm ring;
    int count, right;
    MPI_Cart_create(WORLD, 1, &ranks, (int[]){1}, 0, &ring);
    MPI_Cart_shift(ring, 0, 1, &count, &right);
    for (int i = 0; i < N; i++)
        neighbour[i] = i, count++;
    show(count);
}
void try_counter(void) {
    int count;
    for (count = 0; count < rank; count++)
        continue;
    for (int i = 0; i < N; i++)
        counter[i] = i, count++;
    show(count);
}
void try_returned(void) {
    int count = pick();
    for (int i = 0; i < N; i++)
        returned[i] = i, count++;
    show(count);
}
void try_broken_off(void) {
    int count = 0;
    for (int turn = 0; turn < 9; turn++) {
        if (turn > rank)
            break;
        count++;
    }
    for (int i = 0; i < N; i++)
        broken_off[i] = i, count++;
    show(count);
}
void try_set_by_macro(void) {
    int count;
    TAKE_RANK();
    for (int i = 0; i < N; i++)
        set_by_macro[i] = i, count++;
    show(count);
}
void try_asked_by_macro(void) {
    int count;
    ASK_RANK(count);
    for (int i = 0; i < N; i++)
        asked_by_macro[i] = i, count++;
    show(count);
}
void try_equal_again(void) {
    int count = 2 * rank;
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, WORLD);
    for (int i = 0; i < N; i++)
        equal_again[i] = i, count++;
    show(count);
}
void try_declared_beside(void) {
    int mine = rank, count = 0;
    for (int i = 0; i < N; i++)
        declared_beside[i] = i, count++;
    show(mine + count);
}
int from_library(void);
void try_unexplained(void) {
    int offset = from_library();
    for (int i = 0; i < N; i++)
        unexplained[i] = offset + i;
    show(unexplained[1]);
    memset(unexplained, 1, sizeof unexplained);
}
END
for rank in 0 1 2; do
    echo $rank >input$rank
done
mpicc.openmpi -c -x c - -o library.o <<'END'
#include <mpi.h>
int from_library(void) {
    int rank;
    return MPI_Comm_rank(MPI_COMM_WORLD, &rank), rank;
}
END
port mpicc.openmpi hlscc 'app.c library.o'
expect_equal 'declared_beside equal_again' "$(shared)"
for name in argument pointer reduced_later sent_earlier own_file seeded group neighbour counter \
    returned broken_off set_by_macro asked_by_macro; do
    expect_left_alone $name 'also changes count, which may differ between ranks because of app.c:'
done
expect_left_alone field 'also changes state, which may differ'
expect_left_alone unexplained 'the ranks had different values in it'

echo '      COMMON /PLACE/ ME' >place.inc
cat >old.f <<'FORTRAN'
      INCLUDE 'mpif.h'
      INCLUDE 'place.inc'
      CALL MPI_INIT(IERR)
      CALL MPI_COMM_RANK(MPI_COMM_WORLD, ME, IERR)
      CALL FILL
      CALL MPI_FINALIZE(IERR)
      END
      SUBROUTINE FILL
      INCLUDE 'place.inc'
      REAL COUNTED(9000), PLAIN(9000)
      SAVE COUNTED, PLAIN
      K = ME
      DO 10 I = 1, 9000
         COUNTED(I) = I
         K = K + 1
   10 CONTINUE
      PLAIN = 2
      PRINT *, K, COUNTED(2), PLAIN(2)
      END
FORTRAN
port mpifort.openmpi hlsfort old.f
expect_equal plain "$(shared)"
expect_left_alone counted 'also changes k, which may differ'
