#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# C++, Fortran, shared libraries and link-time optimisation are instrumented too, at every level.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >sum.cc <<'END'
#include <stdexcept>
#include <vector>
struct Item {
    long value : 40, rest : 24;
};
extern "C" long sum(int count) {
    std::vector<Item> items(count, Item{1, 2}); // items
    long total = 0;
    try {
        for (int i = 0;; i++)
            total += items.at(i).value;
    } catch (std::out_of_range &) {
        return total;
    }
}
END
cat >app.f90 <<'END'
program app
  use iso_c_binding
  interface
    integer(c_long) function sum_items(count) bind(c, name='sum')
      import
      integer(c_int), value :: count
    end function
  end interface
  real(8), allocatable, volatile :: field(:)
  allocate(field(2**19)) ! field
  field = 1
  call hls_profile_start()
  print '(i0)', nint(sum(field)) + sum_items(2**19)
  call hls_profile_stop()
end program
END
# Without the plugin too, GCC 13.4 at -Os leaves inlined calls of sum.cc out of its debug
# information, and GCC 15.3 at -O3 -flto fails its own checks.
for flags in -O0 '-Os -fno-inline' '-O2 -flto'; do
    # shellcheck disable=SC2086
    {
        hlscxx $flags -fchecking -fnon-call-exceptions --profile -shared -fPIC sum.cc -o libsum.so
        hlsfort $flags -fchecking --profile app.f90 "$PWD/libsum.so" -o app
    }
    record --cache-size 1M -- ./app
    expect_equal $((2 << 19)) "$(cat out)"
    expect_near 2 65536 "$(misses_of "app.f90:$(line_of field app.f90)*")" "Fortran with $flags"
    expect_near 2 131072 "$(misses_of "sum.cc:$(line_of items sum.cc)*")" "C++ with $flags"
done
