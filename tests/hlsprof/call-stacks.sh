#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Recursion and very many call stacks give a bounded number of objects, and a tree is shared through
# its root even if a private pointer leads into it too.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >tree.c <<'END'
#include <mpi.h>
#include <stdlib.h>
struct tree { struct tree *left, *right; long depth; };
struct tree *cursors[2];
struct tree *root; // root

struct tree *grow(int depth) {
    if (depth == 0)
        return NULL;
    struct tree *tree = malloc(sizeof *tree);
    tree->left = grow(depth - 1);
    tree->right = grow(depth - 1);
    tree->depth = depth;
    return tree;
}

int main(void) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    cursors[rank] = root = grow(16);
    return MPI_Finalize();
}
END
# With what malloc adds, a node takes 32 bytes.
for flags in -O0 -O2; do
    mpicc.openmpi $flags -g tree.c -o tree
    record -- hlsrun -n 2 ./tree
    expect_equal "$(line_of root tree.c):#pragma hls node(root)" "$(pragmas)"
    expect_no_match 'No common global' text
    expect_near 10 $((32 << 16)) "$(query 'SELECT sum(saved) FROM sharing')" "the tree at $flags"
done

# Six levels of six calls each.
{
    echo '#include <stdlib.h>'
    echo 'void f0(void) { *(char *)malloc(8) = 1; }'
    for level in {1..6}; do
        call="f$((level - 1))();"
        echo "void f$level(void) { $call $call $call $call $call $call }"
    done
    echo 'int main(void) { f6(); }'
} >many.c
hlscc -g many.c -o many
record -- hlsrun -n 2 ./many
expect_match 'too many call stacks' err
expect_equal "many.c:2:$((6 ** 6 - 20000)):common" \
    "$(query 'SELECT name, blocks, verdict FROM objects JOIN sharing ON id = object')"
