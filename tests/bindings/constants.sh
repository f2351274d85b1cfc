#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The predefined objects have the sizes and the Fortran handles that Open MPI gives them.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# Lists the name, kind and symbol of each.
echo '#include <mpi.h>' | mpicc.openmpi -DOMPI_OMIT_MPI1_COMPAT_DECLS=0 -E -dM -x c - |
    tr '(,)' ' ' | awk '$2 ~ /^MPI_/ && $3 == "OMPI_PREDEFINED_GLOBAL" {
        print $2, $4, $5 }' >objects
(($(wc -l <objects) > 90)) || fail "mpi.h has too few objects: $(cat objects)"

while read -r name kind _; do
    kind=${kind/Datatype/Type}
    cat <<END
printf("$name %d\n", ${kind}_c2f($name));
assert(${kind}_f2c(${kind}_c2f($name)) == $name);
END
done <objects | build_main handles -DOMPI_OMIT_MPI1_COMPAT_DECLS=0 -w
openmpi_run -n 1 ./handles >theirs
hlsrun -n 1 ./handles >ours
diff theirs ours

# A program reserves that much for its copy of each, and the dynamic linker fills it.
sizes() {
    nm --dynamic --defined-only --print-size "$1" | awk '{ print $4, $2 }' |
        grep -wFf <(cut -d' ' -f3 objects) | sort
}
sizes "$(open_mpi_library libmpi.so.40)" >theirs
sizes "$BUILD/lib/hls/libmpi.so.40" | diff theirs -

# The constants of mpi_f08, and the numbers by which gfortran knows its types, are each an int.
cat >values.c <<'C'
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv) {
    void *library = dlopen(argv[1], RTLD_LAZY);
    for (int i = 2; i < argc; i++)
        printf("%s %d\n", argv[i], *(int *)dlsym(library, argv[i]));
}
C
gcc values.c -o values -ldl
modern=$(open_mpi_library libmpi_usempif08.so.40)
mapfile -t names < <(nm --dynamic --defined-only "$modern" |
    grep -oE '(ompi_f08_mpi|__mpi_f08_types_MOD_mpi|__mpi_\w*_MOD___vtab)_\w*')
((${#names[@]} > 100)) || fail "mpi_f08 has too few constants: ${names[*]}"
./values "$modern" "${names[@]}" >theirs
hlsrun -n 1 ./values libmpi_usempif08.so.40 "${names[@]}" | diff theirs -
