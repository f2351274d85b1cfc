# SPDX-License-Identifier: LGPL-3.0-or-later
# Writes the Fortran binding of each regular row of functions.txt. Argument i arrives as f<i>, and
# is c<i> where it needs a variable. Compiling the result checks the table against mpi.h.

BEGIN {
    split("Comm Errhandler File Group Info Message Op Request Session Type Win", names)
    for (i in names) {
        prefix[tolower(names[i])] = "PMPI_" names[i]
        c_type[tolower(names[i])] = names[i] == "Type" ? "MPI_Datatype" : "MPI_" names[i]
    }
    split("int int aint MPI_Aint offset MPI_Offset count MPI_Count status MPI_Status " \
          "range rank_range void void", names)
    for (i = 1; i in names; i += 2)
        c_type[names[i]] = names[i + 1]
    print "#include \"mpi-shim/bindings/fortran/convert.h\""
}

function argument(fortran_type, value, setup, result) {
    parameters = parameters fortran_type " *" f ", "
    arguments = arguments (arguments == "" ? "" : ", ") value
    before = before (setup ? "    " setup ";\n" : "")
    after = after (result ? "    " result ";\n" : "")
}

function on_success(statement) {
    return "if (error == MPI_SUCCESS) " statement
}

function handle(kind, base,    from, to) {
    from = prefix[base] "_f2c(*" f ")"
    to = "*" f " = " prefix[base] "_c2f(" c ")"
    if (kind == base)
        argument("int", from)
    else if (kind == "out:" base)
        argument("int", "&" c, c_type[base] " " c, on_success(to))
    else
        argument("int", "&" c, c_type[base] " " c " = " from ", given_" c " = " c,
                 "if (" c " != given_" c ") " to)
}

function array(kind, base,    setup) {
    setup = "TEMPORARY " (base == "narrow" ? "MPI_Aint" : c_type[base]) " *" c " = " \
            base "s_from_fortran(" f ", *f1)"
    argument("int", c, setup, kind ~ /^inout:/ ? base "s_to_fortran(" c ", " f ", *f1)" : "")
}

function string(kind) {
    lengths = lengths ", int " f "_length"
    if (kind == "string")
        argument("char", c, "TEMPORARY char *" c " = string_from_fortran(" f ", " f "_length)")
    else
        argument("char", c, "char " c "[LONGEST_STRING]",
                 on_success("string_to_fortran(" c ", " f ", " f "_length)"))
}

function convert(kind, position,    base) {
    f = "f" position
    c = "c" position
    base = kind
    gsub(/^.*:|\*$|\[\]$/, "", base)
    if (kind ~ /\[\]$/)
        array(kind, base)
    else if (base in prefix)
        handle(kind, base)
    else if (base == "string")
        string(kind)
    else if (kind ~ /^(buffer|weights|out:status)$/)
        argument("void", base "_from_fortran(" f ")")
    else if (kind == "out:index")
        argument("int", "&" c, "int " c " = MPI_UNDEFINED", "*" f " = index_to_fortran(" c ")")
    else if (kind == "out:indices")
        argument("int", f, "", "indices_to_fortran(" f ", f" position - 1 ", error)")
    else if (kind == "out:narrow")
        argument("int", "&" c, "MPI_Aint " c, on_success("*" f " = (int)" c))
    else if (kind == "null")
        argument("void", "NULL", "(void)" f)
    else if (base in c_type)
        argument(c_type[base], kind == base ? "*" f : f)
    else {
        print FILENAME ":" FNR ": '" kind "' is no kind of argument; see its header" >"/dev/stderr"
        exit 1
    }
}

/^[A-Z]/ && !/!by-hand|!c-only/ {
    parameters = arguments = before = after = lengths = ""
    position = 0
    for (field = 2; field <= NF; field++)
        if ($field !~ /^!/)
            convert($field, ++position)
    callee = $1
    sub(/_cptr$/, "", callee)
    family = /!mpix/ ? "PMPIX_" : "PMPI_"
    printf "\nHLS_EXPORT void %s_(%sint *ierror%s) {\n", tolower(family $1), parameters, lengths
    printf "%s    int error = %s(%s);\n", before, family callee, arguments
    printf "%s    set_error(ierror, error);\n}\n", after
}
