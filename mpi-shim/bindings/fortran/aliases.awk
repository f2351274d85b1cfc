# SPDX-License-Identifier: LGPL-3.0-or-later
# Reads functions.txt and then nm's listing, and writes a linker script that gives each function
# the other names that it has in Open MPI. They cost no relocation and no writable memory.
#
# The procedures of mpi_f08 are such names too. Its handles and statuses have the bytes of those of
# mpif.h, its buffers are plain addresses, and an ierror that is left out is NULL.

function alias(name) {
    aliases[name] = $3
}

function spellings(name) {
    alias(name)
    alias(name "_")
    alias(name "__")
    alias(toupper(name))
}

function binding(family, name) {
    spellings(family name)
    alias(family name "_f08_")
    alias(toupper(family substr(name, 1, 1)) substr(name, 2) "_f")
    alias(toupper(family substr(name, 1, 1)) substr(name, 2) "_f08")
}

NR == FNR {
    if (/^[A-Z].*!also-mpix/)
        also_mpix[tolower($1)]
    next
}

$2 != "T" || $3 !~ /^p?mpix?_.*_$/ { next }

{
    defined[$3]
    family = $3 ~ /^p?mpix/ ? "mpix_" : "mpi_"
    name = $3
    gsub(/^p?mpix?_|_$/, "", name)
}

# MPI_SIZEOF has a specific procedure for each rank of array.
name ~ /^sizeof_/ {
    sub(/scalar$/, "", name)
    for (rank = 0; rank <= 15; rank++) {
        alias("mpi_" name (rank ? "r" rank : "scalar") "_")
        alias("pmpi_" name (rank ? "r" rank : "scalar") "_")
    }
    next
}

# The few that mpi_f08 has in a form of its own.
name ~ /_f08$/ {
    own_form["mpi_" name "_"] = $3
    next
}

# The predefined callbacks.
$3 !~ /^p/ {
    spellings("mpi_" name)
    alias("__mpi_f08_callbacks_MOD_mpi_" name)
    next
}

{
    binding(family, name)
    binding("p" family, name)
}

# As the module of Open MPI 5 misspells it.
name == "neighbor_alltoallv_init" { alias("pmpi_ineighbor_alltoallv_init_f08_") }

name in also_mpix {
    binding("mpix_", name)
    binding("pmpix_", name)
}

END {
    for (name in own_form)
        aliases[name] = own_form[name]
    for (name in aliases)
        if (!(name in defined))
            print name " = " aliases[name] ";" | "sort"
}
