#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The predefined objects have the sizes and the Fortran handles that Open MPI gives them.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

# Lists the name, kind and symbol of each, but for MPI 4.0's sessions.
echo '#include <mpi.h>' | mpicc.openmpi -DOMPI_OMIT_MPI1_COMPAT_DECLS=0 -E -dM -x c - |
    tr '(,)' ' ' | awk '$2 ~ /^MPI_/ && $3 == "OMPI_PREDEFINED_GLOBAL" && $4 != "MPI_Session" {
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
