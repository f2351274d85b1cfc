# SPDX-License-Identifier: LGPL-3.0-or-later
# Follows table.awk, and writes the Fortran binding of each regular row. Argument i arrives as
# f<i>, and is c<i> where it needs a variable.

function argument(fortran_type, value, setup, result) {
    parameters = parameters fortran_type " *" f ", "
    arguments = joined(arguments, ", ", value)
    before = before (setup ? "    " setup ";\n" : "")
    after = after (result ? "    " result ";\n" : "")
}

function on_success(statement) {
    return "if (error == MPI_SUCCESS) " statement
}

function handle(    from, to) {
    from = "PMPI_" handle_name[base] "_f2c(*" f ")"
    to = "*" f " = PMPI_" handle_name[base] "_c2f(" c ")"
    if (direction == "")
        argument("int", from)
    else if (direction == "out:")
        argument("int", "&" c, c_type[base] " " c, on_success(to))
    else
        argument("int", "&" c, c_type[base] " " c " = " from ", given_" c " = " c,
                 "if (" c " != given_" c ") " to)
}

function array() {
    argument("int", c, "TEMPORARY " c_type[base] " *" c " = " base "s_from_fortran(" f ", *f1)",
             direction == "inout:" ? base "s_to_fortran(" c ", " f ", *f1)" : "")
}

function string() {
    lengths = lengths ", int " f "_length"
    if (direction == "")
        argument("char", c, "TEMPORARY char *" c " = string_from_fortran(" f ", " f "_length)")
    else
        argument("char", c, "char " c "[LONGEST_STRING]",
                 on_success("string_to_fortran(" c ", " f ", " f "_length)"))
}

# Of the kind that was parsed last.
function convert(position) {
    f = "f" position
    c = "c" position
    if (shape == "[]")
        array()
    else if (shape == "*")
        argument(c_type[base], f)
    else if (base in handle_name)
        handle()
    else if (base == "string")
        string()
    else if (base ~ /^(buffer|weights)$/ || direction base == "out:status")
        argument("void", base "_from_fortran(" f ")")
    else if (base == "index")
        argument("int", "&" c, "int " c " = MPI_UNDEFINED", "*" f " = index_to_fortran(" c ")")
    else if (base == "indices")
        argument("int", f, "", "indices_to_fortran(" f ", f" position - 1 ", error)")
    else if (direction base == "out:narrow")
        argument("int", "&" c, "MPI_Aint " c, on_success("*" f " = (int)" c))
    else
        argument(base == "narrow" ? "int" : c_type[base], direction == "" ? "*" f : f)
}

function write_binding(row,    kinds, i, parts, part, position, callee) {
    parameters = arguments = before = after = lengths = ""
    split(row_kinds[row], kinds)
    for (i = 1; i in kinds; i++) {
        split(members(row, kinds[i]), parts)
        for (part = 1; part in parts; part++) {
            parse(row, parts[part])
            convert(++position)
        }
    }
    callee = profiling_name(row)
    printf "\nHLS_EXPORT void %s_(%sint *ierror%s) {\n", tolower(callee), parameters, lengths
    sub(/_cptr$/, "", callee)
    printf "%s    int error = %s(%s);\n", before, callee, arguments
    printf "%s    set_error(ierror, error);\n}\n", after
}

END {
    print "#include \"mpi-shim/bindings/fortran/convert.h\""
    for (row = 1; row <= rows; row++)
        if (!is_marked(row, "by-hand") && !is_marked(row, "c-only"))
            write_binding(row)
}
