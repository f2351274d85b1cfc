# SPDX-License-Identifier: LGPL-3.0-or-later
# Reads functions.txt for the generator that follows it, which does its work in END.

BEGIN {
    split("Comm Errhandler File Group Info Message Op Request Session Type Win", names)
    for (i in names) {
        handle_name[tolower(names[i])] = names[i]
        c_type[tolower(names[i])] = names[i] == "Type" ? "MPI_Datatype" : "MPI_" names[i]
    }
    split("int int index int indices int weights int aint MPI_Aint narrow MPI_Aint " \
          "offset MPI_Offset count MPI_Count status MPI_Status range rank_range " \
          "void void buffer void string char char* char* char** char**", names)
    for (i = 1; i in names; i += 2)
        c_type[names[i]] = names[i + 1]
}

/^@/ {
    group_struct[substr($1, 2)] = $2
    for (i = 3; i <= NF; i++)
        group_kinds[substr($1, 2)] = group_kinds[substr($1, 2)] " " $i
}

/^[A-Z]/ { row_name[++rows] = $1 }

/^[A-Z ]/ {
    for (i = 1 + /^[A-Z]/; i <= NF; i++)
        if ($i ~ /^=/)
            row_body[rows] = substr($i, 2)
        else if ($i ~ /^!/)
            row_marks[rows, substr($i, 2)]
        else
            row_kinds[rows] = row_kinds[rows] " " $i
}

function is_marked(row, mark) {
    return (row, mark) in row_marks
}

function profiling_name(row) {
    return (is_marked(row, "mpix") ? "PMPIX_" : "PMPI_") row_name[row]
}

function joined(list, separator, item) {
    return list == "" || item == "" ? list item : list separator item
}

# Takes a kind apart, into `direction`, `base`, `shape` and `check`.
function parse(row, kind) {
    base = kind
    direction = cut_from_base("^[a-z]+:")
    check = cut_from_base("[?]$|/.*")
    shape = cut_from_base("[*]$|\\[\\]$|\\(\\)$")
    if (shape == "()" || base in c_type || base in group_kinds)
        return
    print FILENAME ": '" kind "' of " row_name[row] " is no kind of argument" >"/dev/stderr"
    exit 1
}

function cut_from_base(pattern,    part) {
    if (!match(base, pattern))
        return ""
    part = substr(base, RSTART, RLENGTH)
    sub(pattern, "", base)
    return part
}

# The kinds of the arguments that `kind` stands for, which are several if it names a group.
function members(row, kind) {
    parse(row, kind)
    return base in group_kinds ? direction substr(group_kinds[base], 2) : kind
}
