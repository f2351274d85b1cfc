#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The predefined objects have the sizes and the Fortran handles that Open MPI gives them.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

echo '#include <mpi.h>' | mpicc.openmpi -DOMPI_OMIT_MPI1_COMPAT_DECLS=0 -E -dM -x c - |
    sed -n 's/^#define \(MPI_[A-Z0-9_]*\) *OMPI_PREDEFINED_GLOBAL( *MPI_\([A-Za-z]*\), *\([a-z0-9_]*\) *)/\1 \2 \3/p' |
    grep -v ' Session ' >objects # Sessions are MPI 4.0's.
(($(wc -l <objects) > 90)) || fail "mpi.h has too few objects: $(cat objects)"

while read -r name kind _; do
    echo "printf(\"$name %d\\n\", MPI_${kind/Datatype/Type}_c2f($name));"
    echo "assert(MPI_${kind/Datatype/Type}_f2c(MPI_${kind/Datatype/Type}_c2f($name)) == $name);"
done <objects | build_main handles -DOMPI_OMIT_MPI1_COMPAT_DECLS=0 -w
openmpi_run -n 1 ./handles >theirs
hlsrun -n 1 ./handles >ours
diff theirs ours

# A program reserves that much for its copy of each, and the dynamic linker fills it.
sizes() {
    nm --dynamic --defined-only --print-size "$1" | awk '{ print $4, $2 }' |
        grep -wFf <(cut -d' ' -f3 objects) | sort
}
diff <(sizes "$(open_mpi_library libmpi.so.40)") <(sizes "$BUILD/lib/hls/libmpi.so.40")
