#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What cannot be shared is an error, and never silently private.
# shellcheck source=helpers.bash
source "$TESTS/fortran/helpers.bash"

expect_diagnostics kinds.f90 -fopenmp <<'END'
module kinds
    type base
        integer :: i
    end type
    type holder
        class(base), allocatable :: item
    end type
    class(base), allocatable :: any
    type(holder), allocatable :: holders(:)
    character(:), allocatable :: text, lines(:)
    integer :: own, twice, left, right, member
    integer, parameter :: constant = 1, constants(2) = [1, 2]
    equivalence (left, right)
    common /block/ member
    !$omp threadprivate(own)
    !$hls node(any) ! Error: it is polymorphic
    !$hls node(holders) ! Error: has a polymorphic component
    !$hls node(text) ! Error: its length is deferred
    !$hls node(lines) ! Error: its length is deferred
    !$hls node(own) ! Error: it is thread-local
    !$hls node(twice)
    !$hls core(twice) ! Error: in no other scope directive
    !$hls node(left) ! Error: 'left' cannot be an HLS variable
    !$hls node(member) ! Error: 'member' cannot be an HLS variable
    !$hls node(constant) ! Error: 'constant' cannot be an HLS variable
    !$hls node(constants) ! Error: 'constants' cannot be an HLS variable
    !$hls node(misspelt) ! Error: 'misspelt' cannot be an HLS variable
    !$hls node(/missing/) ! Error: there is no COMMON block '/missing/'
    !$hls node(/block/)
    !$hls core(/block/) ! Error: it already has scope 'node'
end module
subroutine locals(dummy)
    integer :: dummy, small, large(1000000)
    !$hls node(dummy) ! Error: 'dummy' cannot be an HLS variable
    !$hls node(small) ! Error: it needs the SAVE attribute
    !$hls node(large) ! Error: it needs the SAVE attribute
    call use(dummy, small, large)
end subroutine
END
expect_match 'for one in COMMON, name its block' err

echo 'module plain; integer :: theirs; end module' >plain.f90
hlsfort -c plain.f90
expect_diagnostics elsewhere.f90 <<'END'
subroutine imported
    use plain
    !$hls node(theirs) ! Error: that this program unit declares above
end subroutine
subroutine host
    integer, save :: outer
    call inner
contains
    subroutine inner
        !$hls node(outer) ! Error: that this program unit declares above
        outer = 1
    end subroutine
end subroutine
END
expect_diagnostics long.f90 <<'END'
!$hls node(/a123456789b123456789c123456789d123456789e123456789f1/) ! Error: at most 51 characters
end
END

# Releases of gfortran differ in the types that they give to these.
expect_diagnostics strings.f90 <<'END'
module strings
    use iso_c_binding
    character(:), pointer :: pointed, all_pointed(:)
    character(:, kind=4), allocatable :: wide, all_wide(:, :)
    character, allocatable :: letter, letters(:)
    character(5), pointer :: word, words(:)
    character(kind=c_char), bind(c) :: c_letter, c_letters(3)
    integer(1), allocatable :: byte, bytes(:)
    !$hls node(pointed) ! Error: its length is deferred
    !$hls node(all_pointed) ! Error: its length is deferred
    !$hls node(wide) ! Error: its length is deferred
    !$hls node(all_wide) ! Error: its length is deferred
    !$hls node(letter, letters, word, words, c_letter, c_letters, byte, bytes)
contains
    subroutine saves
        character(:), allocatable, save :: local, locals(:)
        !$hls node(local) ! Error: its length is deferred
        !$hls node(locals) ! Error: its length is deferred
        local = 'a'
        locals = ['a']
    end subroutine
end module
END
