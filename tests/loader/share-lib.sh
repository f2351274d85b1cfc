#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# --share-lib loads a library once, after what it needs.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

echo 'int base; __attribute__((constructor)) static void begin(void) { base += 100; }
      int get_base(void) { return base; }' >base.c
echo 'int get_base(void); static _Atomic int count;
      __attribute__((constructor)) static void begin(void) { count = get_base(); }
      int next(void) { return ++count; }' >count.c
gcc -shared -fPIC base.c -o libbase.so
gcc -shared -fPIC count.c -o libcount.so -L. -lbase
export LD_LIBRARY_PATH=$PWD

build_main linked -L. -lcount <<<'extern int next(void); printf("%d\n", next());'
build_main opened -L. -lbase <<'END'
    extern int get_base(void);
    assert(get_base() == 100);
    printf("%d\n", ((int (*)(void))dlsym(dlopen("libcount.so", RTLD_NOW), "next"))());
END
for program in ./linked ./opened; do
    expect_equal 101,101,101 "$(hlsrun -n 3 "$program" | paste -sd,)"
    for name in libcount libcount.so "$PWD/libcount.so"; do
        expect_equal 101,102,103 "$(hlsrun -n 3 --share-lib "$name" "$program" | sort | paste -sd,)"
    done
done

# One of those that are always shared is known by its maker's version, which need not come first.
echo 'HIDDEN { local: *; }; CURL_OPENSSL_4 { global: next; };' >versions
gcc -shared -fPIC count.c -o libcurl.so -L. -lbase -Wl,--version-script=versions
build_main fetching ./libcurl.so <<<'extern int next(void); printf("%d\n", next());'
expect_equal 101,102,103 "$(hlsrun -n 3 ./fetching | sort | paste -sd,)"

expect_status 0 hlsrun -n 1 --share-lib libcont ./linked
expect_match 'libcont matched no library' err

# The wrapper links it with libmpi, of which it calls nothing.
hlscc -shared -fPIC count.c -o libcount.so -L. -lbase
expect_equal 101,102,103 "$(hlsrun -n 3 --share-lib libcount ./linked | sort | paste -sd,)"

echo '#include <mpi.h>
      int next(void) { return MPI_Barrier(MPI_COMM_WORLD); }' >count.c
mpicc.openmpi -shared -fPIC count.c -o libcount.so
expect_error 'libcount.so cannot be shared by the ranks, because it uses MPI' \
    hlsrun -n 2 --share-lib libcount ./linked
