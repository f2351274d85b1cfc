#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Variables go by their names in the source, and calls by the user's line, not the library's.
# shellcheck source=helpers.bash
source "$TESTS/placement/helpers.bash"

cat >app.cc <<'C'
#include <cstring>
#include <vector>
struct [[gnu::abi_tag("v2")]] mesh { static inline char cells[1024], faces[2048]; };
char *volatile kept;
static char *make(int size) { return kept = new char[size](); }
int main() {
    static char local[3072];
    std::vector<char> filled(4096);
    kept = filled.data();
    for (int i = 0; i < 3; i++) make(100);
    for (int i = 0; i < 3; i++) make(2048);
    for (char *array : {mesh::cells, mesh::faces, local}) std::memset(kept = array, 1, 1024);
    std::memset(kept = local, 1, 3072), std::memset(mesh::faces, 1, 2048);
}
C
printf '%s @ high_bw\n' mesh::cells faces local app.cc:8 'app.cc:5 > app.cc:11' >app.place
for level in -O0 -O2; do
    g++ -g "$level" app.cc -o app
    expect_status 0 hlsrun -n 1 --placement app.place --report ./app
    expect_placed <<'TABLE'
mesh::cells|1.0 KiB
faces|2.0 KiB
local|3.0 KiB
app.cc:8|4.0 KiB
app.cc:5 > app.cc:11|6.0 KiB
TABLE
done

cat >app.f90 <<'F'
module mesh
  integer :: cells(256), faces(512)
  !$hls node(faces)
  integer, allocatable :: grown(:)
contains
  subroutine grow
    allocate(grown(1024), source=1)
  end subroutine
end module
program main
  use mesh
  common /old/ values(768); integer, save :: Saved(1280)
  call grow
  cells = 1; faces = 1; values = 1; Saved = 1
  print *, sum(cells), sum(faces), sum(grown), sum(values), Saved
end program
F
printf '%s @ high_bw\n' MESH::Cells FACES /old/ Saved 'app.f90:7 > app.f90:13' >app.place
hlsfort -g -O1 app.f90 -o app
expect_status 0 hlsrun -n 1 --placement app.place --report ./app
expect_no_match 'matched nothing' err
expect_match 'faces +node .* high_bw' err
expect_placed <<'TABLE'
MESH::Cells|1.0 KiB
/old/|3.0 KiB
Saved|5.0 KiB
app.f90:7 > app.f90:13|4.0 KiB
TABLE
