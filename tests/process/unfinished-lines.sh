#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Flushed text with no newline appears while the rank runs. The job's own messages appear whatever a
# rank has done to its descriptors.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

build_main bar <<'END'
    if (rank == 1) {
        printf("10%%");
        fputs("prompt>", stderr);
        fflush(NULL);
        getc(fopen("seen", "r"));
        printf(" 100%%\n");
    }
END
mkfifo seen
hlsrun -n 2 --tag-output ./bar >out 2>err &
until grep -q 10% out && grep -q 'prompt>' err; do sleep 0.05; done
echo >seen
wait $!
expect_equal '[1,1]<stdout>:10% 100%,[1,1]<stderr>:prompt>' "$(cat out err | paste -sd,)"

build_main silent <<'END'
    fputs("unflushed", fopen("own", "w"));
    for (int descriptor = 0; descriptor < 1024; descriptor++)
        close(descriptor);
    MPI_Abort(MPI_COMM_WORLD, 3);
END
for count in 1 2; do
    expect_status 3 hlsrun -n $count ./silent
    expect_match '^hlsrun: rank . called MPI_Abort' err
done

# glibc's list of streams would lead a shared library to the buffers of other ranks.
echo -e '#include <stdio.h>\nvoid flush(void) { fflush(NULL); }' | gcc -shared -fPIC -x c - -o libflush.so
build_main files -L. -lflush -Wl,-rpath,"$PWD" <<'END'
    void flush(void);
    fprintf(fopen((char[]){'0' + rank, 0}, "w"), "%d", rank);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        flush();
    MPI_Finalize();
    (rank == 2 ? _exit : exit)(0);
END
expect_status 0 hlsrun -n 3 --share-lib libflush ./files
expect_equal 0,1, "$(paste -d, 0 1 2)"
