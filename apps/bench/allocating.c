// SPDX-License-Identifier: GPL-3.0-or-later
// allocating PATTERN MILLIONS: does little but allocate so many small blocks, and free them.
//
//     temporaries  each is freed at once
//     churn        4096 of random sizes are live, and a random one is replaced
//     list         all are linked, and then freed
//     tree         they are inserted into a search tree by random keys, which is then freed
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LIVE_BLOCKS = 4096,
    LARGEST_BLOCK = 512
};

struct node {
    struct node *left, *right;
    uint64_t key;
};

static struct node *root;
static char *volatile live[LIVE_BLOCKS];

static uint64_t draw(void) {
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state >> 32;
}

static void churn(long count, size_t slots) {
    for (long i = 0; i < count; i++) {
        uint64_t number = draw();
        char *volatile *slot = &live[number & (slots - 1)];
        free(*slot);
        *slot = malloc(1 + number / LIVE_BLOCKS % LARGEST_BLOCK);
        **slot = 1;
    }
}

static void build(long count, int is_tree) {
    for (long i = 0; i < count; i++) {
        struct node *node = malloc(sizeof *node), **link = &root;
        uint64_t key = draw();
        while (is_tree && *link)
            link = key < (*link)->key ? &(*link)->left : &(*link)->right;
        *node = (struct node){.right = *link, .key = key};
        *link = node;
    }
}

static uint64_t sum_and_free(struct node *node) {
    uint64_t sum = 0;
    while (node) {
        struct node *right = node->right;
        sum += node->key + sum_and_free(node->left);
        free(node);
        node = right;
    }
    return sum;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: allocating temporaries|churn|list|tree MILLIONS\n", stderr);
        return 2;
    }
    MPI_Init(&argc, &argv);
    long count = (long)(strtod(argv[2], NULL) * 1e6);
    if (strcmp(argv[1], "list") == 0 || strcmp(argv[1], "tree") == 0)
        build(count, strcmp(argv[1], "tree") == 0);
    else
        churn(count, strcmp(argv[1], "churn") == 0 ? LIVE_BLOCKS : 1);
    MPI_Barrier(MPI_COMM_WORLD);
    printf("checksum %lu\n", sum_and_free(root));
    return MPI_Finalize();
}
