#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What cannot be run gets one line with the cause.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

refused() {
    expect_status "$1" hlsrun --threads -n 2 "$2"
    expect_match "^hlsrun: .*$3" err
    expect_equal 1 "$(wc -l <err)"
}

echo 'int main(void) { return 0; }' >main.c
refused 127 ./absent 'absent: No such file'
refused 127 absent 'absent: No such file'
refused 126 ./main.c 'main.c is not an ELF program'
refused 126 "$PWD" 'is not a file'
gcc -no-pie main.c -o fixed
refused 126 ./fixed '--threads needs ranks that are threads, but ./fixed is not position-indep'
gcc -static main.c -o static
refused 126 ./static 'statically linked'
printf '#!/bin/sh\nexec ./fixed\n' >wrapper && chmod +x wrapper
refused 126 ./wrapper 'is a script'
gcc main.c -o forbidden && chmod -x forbidden
refused 126 ./forbidden 'Permission denied'
head -c 5000 forbidden >truncated
refused 126 ./truncated 'is cut short'
gcc -pg main.c -o profiled
refused 126 ./profiled 'linked with -pg'

gcc -shared main.c -Wl,-soname,libmpich.so.12 -o libother.so
refused 126 ./libother.so 'is a library'
gcc main.c -Wl,--no-as-needed libother.so -o other-mpi
refused 126 ./other-mpi 'another MPI \(libmpich.so.12\)'

echo 'void *__libc_malloc(unsigned long); void *malloc(unsigned long n) { return __libc_malloc(n); }' >own.c
gcc main.c own.c -o own-malloc
refused 126 ./own-malloc 'has its own malloc'

gcc -shared main.c -o libgone.so
gcc main.c -Wl,--no-as-needed -L. -lgone -o orphan
expect_status 127 hlsrun -n 2 ./orphan
expect_match 'libgone.so: cannot open' err
