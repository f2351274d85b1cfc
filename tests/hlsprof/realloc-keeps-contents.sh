#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# --share zeroes what realloc adds to a block, but nothing that the program has written there.
# shellcheck source=lib.bash
source "$TESTS/hlsprof/lib.bash"

cat >grow.c <<'END'
#include <stdlib.h>
#include <string.h>
char *grow(char *text) {
    return memset(realloc(text, 200), 'x', 200);
}
END
cat >app.c <<'END'
#include <assert.h>
#include <hls.h>
#include <malloc.h>
#include <string.h>
char *grow(char *text);

static void fill_and_resize(char *text) {
    size_t room = malloc_usable_size(text);
    text = realloc(memset(text, 'x', room), 5000);
    assert(strspn(text, "x") >= room);
}

int main(void) {
    fill_and_resize(malloc(9));
    fill_and_resize(hls_malloc(HLS_KIND_HIGH_BW, 9));
    char *text = realloc(malloc(4000), 16); // So that it can grow in place.
    assert(strspn(realloc(grow(text), 5000), "x") >= 200);
}
END
gcc -shared -fPIC grow.c -o libgrow.so
hlscc -g app.c -L. -lgrow -Wl,-rpath,"$PWD" -o app
record -- hlsrun -n 2 --share-lib libgrow.so ./app
