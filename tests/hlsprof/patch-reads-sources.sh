#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The readers of C, C++ and Fortran understand this project's sources, and stay within bounds when
# words are missing from them.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >reader.c <<'END'
#include "runtime/job/job.h"
#include "tools/hlsprof/patch/program.h"
#include <stdio.h>
#include <stdlib.h>
void hls_stop(int status, const char *format, ...) { exit(status); }
int main(int argc, char **argv) {
    struct source *sources[argc];
    for (int i = 1; i < argc; i++)
        if (!(sources[i - 1] = read_source(argv[i], NULL))->top)
            puts(argv[i]);
    struct program program = {sources, argc - 1};
    link_program(&program);
    find_variation(&program);
    for (int i = 0; i < argc - 1; i++) {
        struct statement *top = sources[i]->top, *arm;
        for (struct token *token = top ? top->first : NULL; top && token < top->end; token++) {
            struct statement *statement = statement_at(sources[i], token->line);
            tests_for_root(token->statement, &arm);
            if (use_of(token) != READ && statement && function_of(statement))
                is_read_after(token->variable, statement);
        }
    }
}
END
gcc -g -fsanitize=address,undefined -fno-sanitize-recover -D_GNU_SOURCE -I"$SOURCE" -I "$SOURCE"/runtime/arch/*/ \
    reader.c "$SOURCE/runtime/job/memory.c" -o reader \
    "$SOURCE"/tools/hlsprof/patch/{source,c-*,fortran-*,program,macros,expressions,uses,aliases,liveness,mpi,draws,exits,variation}.c
export ASAN_OPTIONS=detect_leaks=0

sources=("$SOURCE"/apps/*.[ch] "$SOURCE"/gcc-plugin/cxx/*.cc "$TESTS"/*/*.{cc,[fF]90})
expect_no_output ./reader "${sources[@]}"

for seed in $(seq "${ROUNDS:-2}"); do
    mkdir "$seed"
    awk -v seed="$seed" 'BEGIN { srand(seed) }
        FNR == 1 { close(copy); copy = seed "/" ++count substr(FILENAME, match(FILENAME, /\.[^.]*$/)) }
        rand() < 0.2 { sub(rand() < 0.5 ? "[A-Za-z_]+[^A-Za-z_]*$" : "[A-Za-z_]+|[;,=]", "") }
        { print >copy }' "${sources[@]}"
    expect_status 0 ./reader "$seed"/*
done
