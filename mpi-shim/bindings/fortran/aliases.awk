# SPDX-License-Identifier: LGPL-3.0-or-later
# Reads nm's listing and writes a linker script that gives each function the other names that it
# has in Open MPI. They cost no relocation and no writable memory.

function alias(name) {
    if (name != $3)
        print name " = " $3 ";"
}

function spellings(name) {
    alias(name)
    alias(name "_")
    alias(name "__")
    alias(toupper(name))
}

$2 != "T" || $3 !~ /^p?mpi_.*_$/ { next }

{
    name = $3
    gsub(/^p?mpi_|_$/, "", name)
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

{ spellings("mpi_" name) }

$3 ~ /^p/ {
    spellings("pmpi_" name)
    capitalised = toupper(substr(name, 1, 1)) substr(name, 2)
    alias("MPI_" capitalised "_f")
    alias("MPI_" capitalised "_f08")
    alias("PMPI_" capitalised "_f")
    alias("PMPI_" capitalised "_f08")
}
