#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `patch` follows what a statement changes, and what is read after it, under other names.
# shellcheck source=patch.bash
source "$TESTS/hlsprof/patch.bash"

write_cases app.c <<'END'
#define REPORT() show(count)
#define WAIT() wait_for_all()
#define CLEAR_TWICE() memset(loose, 1, sizeof loose); memset(loose, 2, sizeof loose)
#define CHANGE() by_macro[4] = 1
int *tally, *histogram;
static void step(int *counter) {
    int *alias = counter;
    (*alias)++;
}
static void step_tally(void) {
    ++*tally;
}
static void step_histogram(void) {
    histogram[1]++;
}
static int wait_for_all(void) {
    return MPI_Barrier(WORLD);
}
int (*hooks[1])(void) = {wait_for_all};
void try_in_callee(void) {
    int count = 0;
    for (int i = 0; i < N; i++)
        in_callee[i] = i, step(&count);
    show(count);
}
void try_in_parentheses(void) {
    int counts[2] = {0};
    for (int i = 0; i < N; i++)
        in_parentheses[i] = i, *(counts + 1) += 1;
    show(counts[1]);
}
void try_read_by_pointer(void) {
    int count = 0, *alias = &count;
    for (int i = 0; i < N; i++)
        read_by_pointer[i] = i, count++;
    show(*alias);
}
void try_read_by_macro(void) {
    int count = 0;
    for (int i = 0; i < N; i++)
        read_by_macro[i] = i, count++;
    REPORT();
}
void try_perhaps_reset(void) {
    int count = 0;
    for (int i = 0; i < N; i++)
        perhaps_reset[i] = i, count++;
    ranks > 9 && (count = 0);
#ifdef NEVER
    count = 0;
#endif
    show(count);
}
void try_global_pointer(void) {
    int count = 0;
    tally = &count;
    for (int i = 0; i < N; i++)
        global_pointer[i] = i, step_tally();
    show(count);
}
void try_member(void) {
    int count = 0;
    struct { int *counter; } holder = {&count};
    for (int i = 0; i < N; i++)
        member[i] = i, ++*holder.counter;
    show(count);
}
void try_cursor(void) {
    char text[] = "1 2 3", *next = text;
    for (int i = 0; i < N; i++)
        cursor[i] = i, next += i < 2;
    show(next - text);
}
void try_unwatched(void) {
    for (int turn = 0; turn < 12; turn++)
        histogram = calloc(2, sizeof(int));
    for (int i = 0; i < N; i++)
        unwatched[i] = i, step_histogram();
    show(histogram[1]);
}
void try_waits(void) {
    for (int i = 0; i < N; i++)
        waits[i] = i, i || WAIT();
}
void try_hooked(void) {
    for (int i = 0; i < N; i++)
        hooked[i] = i, i || (*hooks[0])();
}
void try_loose(void) {
    CLEAR_TWICE();
    show(loose[1]);
}
void try_by_pointer(void) {
    double *alias = by_pointer;
    memset(by_pointer, 1, sizeof by_pointer);
    if (ranks > 9)
        alias[4] = 1;
}
void try_by_macro(void) {
    memset(by_macro, 1, sizeof by_macro);
    if (ranks > 9)
        CHANGE();
}
END
port mpicc.openmpi hlscc app.c
expect_equal 'in_callee in_parentheses perhaps_reset read_by_macro read_by_pointer' "$(shared)"
expect_left_alone global_pointer 'the local count, through tally'
expect_left_alone member 'the local count, through holder'
expect_left_alone cursor 'next, which leads to private data'
expect_left_alone unwatched 'private data through histogram'
expect_left_alone waits 'also communicates'
expect_left_alone hooked 'unknown function through hooks'
expect_left_alone loose 'CLEAR_TWICE, which is not one statement'
expect_left_alone by_pointer 'may change it through alias'
expect_left_alone by_macro 'may change it through CHANGE'

write_cases app.cc <<'END'
#include <random>
#include <utility>
template <typename Number> void step(Number &&number) {
    number++;
}
struct Place {
    int number;
    Place() { MPI_Comm_rank(WORLD, &number); }
    void advance() { number++; }
};
void try_engine(void) {
    std::minstd_rand draw(1);
    for (int i = 0; i < N; i++)
        engine[i] = i, draw();
    show(draw());
}
void try_forwarded(void) {
    int count = 0;
    for (int i = 0; i < N; i++)
        forwarded[i] = i, step<int &>(count);
    show(count);
}
void try_swapped(void) {
    int count = 0, other = 1;
    for (int i = 0; i < N; i++)
        swapped[i] = i, i ? std::swap(count, other) : void();
    show(count);
}
void try_referred(void) {
    int count = 0, &alias = count;
    for (int i = 0; i < N; i++)
        referred[i] = i, alias++;
    show(count);
}
void try_captured(void) {
    int count = 0;
    auto advance = [&] { count++; };
    for (int i = 0; i < N; i++)
        captured[i] = i, advance();
    show(count);
}
void try_of_object(void) {
    Place place;
    int count = place.number;
    for (int i = 0; i < N; i++)
        of_object[i] = i, count++;
    show(count);
}
struct Builder {
    int steps;
    Builder(int first) : steps(first) {
        for (int i = 0; i < N; i++)
            constructed[i] = i, this->steps++;
    }
};
void try_constructed(void) {
    Builder builder(rank);
    show(builder.steps);
}
void try_bound(void) {
    auto [first, second] = std::pair(rank, 0);
    int count = first;
    for (int i = 0; i < N; i++)
        bound[i] = i, count++;
    show(count);
}
END
port mpicxx.openmpi hlscxx '-std=c++17 app.cc'
expect_equal 'engine forwarded swapped' "$(shared)"
expect_left_alone referred 'the local count, through alias'
expect_left_alone captured 'advance'
expect_left_alone of_object 'count, which may differ'
expect_left_alone bound 'count, which may differ'
expect_left_alone constructed 'which may differ'

cat >app.F90 <<'END'
#define STEP count = count + 1
module cases
    use mpi
    integer, parameter :: n = 6144
    real(8), dimension(n) :: asked, hosted, named, associated, split, by_macro, own_file, chosen
contains
    subroutine ask_rank(answer)
        integer :: answer, error
        call MPI_Comm_rank(MPI_COMM_WORLD, answer, error)
    end subroutine
    subroutine step_second(first, second)
        integer, optional :: first, second
        second = second + 1
    end subroutine
    subroutine try_asked()
        integer :: count, i
        call ask_rank(count)
        do i = 1, n
            asked(i) = i
            count = count + 1
        end do
        print *, count
    end subroutine
    subroutine try_hosted()
        integer :: count, i
        count = 0
        do i = 1, n
            hosted(i) = i
            call step_host()
        end do
        print *, count
    contains
        subroutine step_host()
            count = count + 1
        end subroutine
    end subroutine
    subroutine try_named()
        integer :: count, i
        count = 0
        do i = 1, n
            named(i) = i
            call step_second(second=count)
        end do
        print *, count
    end subroutine
    subroutine try_associated()
        integer :: count, i
        count = 0
        associate (alias => count)
        do i = 1, n
            associated(i) = i
            alias = alias + 1
        end do
        end associate
        print *, count
    end subroutine
    subroutine try_split()
        integer :: count, i
        count = 0
        do i = 1, n
            split(i) = i
            cou&
            &nt = count + 1
        end do
        print *, count
    end subroutine
    subroutine try_by_macro()
        integer :: count, i
        count = 0
        do i = 1, n
            by_macro(i) = i
            STEP
        end do
        print *, count
    end subroutine
    subroutine try_own_file()
        integer :: count, i
        character(6) :: name
        call ask_rank(me)
        write (name, '(a, i0)') 'input', me
        open (10, file=name)
        read (10, *) count
        close (10)
        do i = 1, n
            own_file(i) = i
            count = count + 1
        end do
        print *, count
    end subroutine
    subroutine try_chosen()
        select case (command_argument_count())
        case (0)
            chosen = 1
            call MPI_Barrier(MPI_COMM_WORLD, ierror)
        end select
    end subroutine
end module
use cases
call MPI_Init(ierror)
call try_asked()
call try_hosted()
call try_named()
call try_associated()
call try_split()
call try_by_macro()
call try_own_file()
call try_chosen()
call MPI_Finalize(ierror)
end
END
for rank in 0 1 2; do
    echo $rank >input$rank
done
port mpifort.openmpi hlsfort app.F90
expect_equal 'chosen hosted named split' "$(shared)"
expect_left_alone asked 'count, which may differ'
expect_left_alone own_file 'count, which may differ'
expect_left_alone associated 'the local count, through alias'
expect_left_alone by_macro 'also changes count, in step'
