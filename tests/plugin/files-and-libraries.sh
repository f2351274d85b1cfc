#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# One variable serves several files and modules, however they are compiled.
# shellcheck source=helpers.bash
source "$TESTS/plugin/helpers.bash"

cat >shared.h <<'END'
extern int visits, never_defined;
extern int (*callback)(void);
#pragma hls node(visits, never_defined, callback) concurrent
static inline int never_called(void) { return never_defined; }
int call(int (**function)(void));
END
cat >defines.c <<'END'
#include "shared.h"
int visits = 10;
int (*callback)(void);
END
echo 'int call(int (**function)(void)) { return (*function)(); }' >no-pragmas.c
cat >main.c <<'END'
#include "shared.h"
int *counter = &visits;
static int ticket;
static int own_ticket(void) { return ticket; }
int main(void) {
    ticket = __atomic_add_fetch(counter, 1, __ATOMIC_RELAXED);
#pragma hls single(callback)
    callback = own_ticket;
    return visits != 13 || call(&callback) != ticket;
}
END
for flags in -O0 '-O2 -flto' '-O2 -masm=intel' '-Os -fPIC -fvisibility=hidden' '-O1 -save-temps'; do
    read -ra words <<<"$flags"
    hlscc "${words[@]}" -fchecking main.c defines.c no-pragmas.c
    hlsrun -n 3 ./a.out || fail "status $? with $flags"
done

hlscc -O2 -fPIC -shared defines.c no-pragmas.c -o libshared.so
hlscc -O2 main.c -L. -lshared -Wl,-rpath,"$PWD"
readelf --relocs --wide a.out >relocations
expect_no_match 'COPY.*\.hls' relocations
hlsrun -n 3 ./a.out

# A link without the plugin must not make the variables private.
hlscc -O2 -flto -c main.c defines.c
hlscc -O2 -c no-pragmas.c
read -ra link_flags < <(hlscc --showme:link | sed 's/-fplugin=[^ ]*//')
read -ra compiler < <(hlscc --showme:command)
"${compiler[@]}" -O2 -flto main.o defines.o no-pragmas.o "${link_flags[@]}"
hlsrun -n 3 ./a.out
