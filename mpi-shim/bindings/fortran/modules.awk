# SPDX-License-Identifier: LGPL-3.0-or-later
# Writes, from handles.txt, what gfortran's object of Open MPI's modules holds besides the calls:
# the constants, the operators, and the tables for polymorphism. The types are in the module
# mpi_f08_types in Open MPI 4, and in mpi_types in 5.

BEGIN {
    for (code = 32; code < 127; code++)
        code_of[sprintf("%c", code)] = code
    print "#include \"mpi-shim/bindings/fortran/modules.h\""
    table("mpi_f08_types", "__iso_c_binding_C_ptr", "void *", 0)
    table("mpi_f08_types", "__iso_c_binding_C_funptr", "void *", 0)
}

# The number by which gfortran tells types apart at run time.
function hash(name,    sum, i) {
    for (i = 1; i <= length(name); i++)
        sum = (sum * 65599 + code_of[substr(name, i, 1)]) % 2 ^ 32
    return sum % 100000000
}

function table(module, name, contents, number) {
    printf "TYPE_TABLE(__%s_MOD_, %s, %s, %d)\n", module, name, contents, number
}

function type(module, name,    full_name) {
    full_name = module "_Mpi_" name
    table(module, full_name, name == "status" ? "MPI_Status" : "int", hash(full_name))
    if (name != "status")
        printf "OPERATORS(__%s_MOD_ompi_%s_op_)\n", module, name
}

# Open MPI 4 binds each to a C name, which drops the _t of the types of <stdint.h>.
function constant(name) {
    printf "const int __mpi_f08_types_MOD_mpi_%s = %d;\n", name, value
    sub(/_t$/, "", name)
    printf "const int ompi_f08_mpi_%s = %d;\n", name, value
}

/^#/ { next }

/^[a-z]/ {
    type("mpi_f08_types", $1)
    type("mpi_types", $1)
    value = 0
}

{
    for (field = /^ / ? 1 : 2; field <= NF; field++) {
        count = split($field, names, "/")
        for (i = 1; i <= count; i++)
            constant(names[i])
        value++
    }
}
