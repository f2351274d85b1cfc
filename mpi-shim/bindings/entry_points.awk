# SPDX-License-Identifier: LGPL-3.0-or-later
# Follows table.awk, and writes the macros behind core/entry.h. An entry point's parameters are
# c1, c2 and so on. What the source calls its body's are n1, n2 and so on.

BEGIN {
    split("comm comm errhandler errhandler file file group group info info op op " \
          "session session type any_type win window", names)
    for (i = 1; i in names; i += 2)
        usual_check[names[i]] = names[i + 1]
    split("comm file session win", names)
    for (i in names)
        has_handler[names[i]]
}

# These two are about the kind that was parsed last.
function is_address() {
    return direction != "" || shape != "" || base ~ /^(buffer|string|weights)$/
}

function type_in_c(    is_const) {
    if (base in group_struct)
        return "struct " group_struct[base] " "
    if (shape == "()")
        return "MPI_" base "_function *"
    is_const = direction == "in:" || (base == "string" && direction == "")
    return (is_const ? "const " : "") c_type[base] (is_address() ? " *" : " ")
}

# Adds to `checks`, and finds the `subject` whose handler hears of errors.
function check_argument(c, name,    handle) {
    if (check == "?" || shape ~ /^[*[]/)
        return
    if (base in handle_name && direction != "out:") {
        handle = direction == "inout:" ? "(" c " ? *" c " : NULL)" : c
        if (base in usual_check)
            add_check("check_" (check ? substr(check, 2) : usual_check[base]) "(" handle ")")
        if (base in has_handler && subject == "") {
            subject = c_type[base] " subject = " handle ";"
            result = usual_check[base] "_result(subject, "
        }
    } else if (is_address() && base !~ /^(buffer|weights|indices)$/ &&
               direction base != "out:status") {
        add_check("check_pointer(" c ", #" name ")")
    }
}

function add_check(call) {
    checks = joined(checks, " ?: ", call)
}

# Sets `parameters`, `arguments` and what check_argument does. Returns the number of arguments.
function describe(row,    kinds, count, i, parts, part, position, values) {
    parameters = arguments = checks = subject = new_comm = ""
    count = split(row_kinds[row], kinds)
    for (i = 1; i <= count; i++) {
        split(members(row, kinds[i]), parts)
        values = ""
        for (part = 1; part in parts; part++) {
            parse(row, parts[part])
            parameters = joined(parameters, ", ", type_in_c() "c" ++position)
            values = joined(values, ", ", "c" position)
        }
        parse(row, kinds[i])
        if (base in group_struct)
            values = base "_argument(" values ")"
        else
            check_argument(values, "n" i)
        if (kinds[i] == "out:comm")
            new_comm = values
        arguments = joined(arguments, ", ", values)
    }
    return count
}

function line(text) {
    printf " \\\n    %s", text
}

function begin_entry_point(row) {
    line("int " profiling_name(row) "(" parameters ") {")
    line(is_marked(row, "any-time") ? "    ENTER_MPI_AT_ANY_TIME();" : "    ENTER_MPI();")
    if (is_marked(row, "on-null-file"))
        result = "file_result(MPI_FILE_NULL, "
    else if (subject == "")
        result = "world_result("
    else
        line("    " subject)
}

function write_entry_point(row, body, body_count,    count, call) {
    for (count = describe(row); count < body_count; count++)
        arguments = arguments ", NULL"
    begin_entry_point(row)
    call = "body_of_" body "(" arguments ")"
    if (is_marked(row, "raises")) {
        line("    int error = " (checks == "" ? "MPI_SUCCESS" : checks) ";")
        line("    return error ? " result "error) : " call ";")
    } else {
        line("    return " result joined(checks, " ?: ", call) ");")
    }
    line("}")
}

# The body takes the arguments of the longest row that has it.
function write_call(owner,    body, sharers, kinds, longest, count, i, names, signature) {
    body = row_name[owner]
    split(owner rows_with_body[body], sharers)
    for (i = 1; i in sharers; i++)
        if (split(row_kinds[sharers[i]], kinds) > count) {
            longest = sharers[i]
            count = split(row_kinds[longest], kinds)
        }
    split(row_kinds[longest], kinds)
    for (i = 1; i <= count; i++) {
        parse(longest, kinds[i])
        names = joined(names, ", ", "n" i)
        signature = joined(signature, ", ", type_in_c() "n" i)
        if (base in usual_check && direction shape == "" && check != "?")
            signature = signature " __attribute__((unused))" # Its check may be its only use.
    }
    signature = "CALL_BODY body_of_" body "(" signature ")"
    printf "\n\n#define DEFINE_CALL_%s(%s)", body, names
    line(signature ";")
    for (i = 1; i in sharers; i++)
        write_entry_point(sharers[i], body, count)
    line(signature)
}

function write_refusals(family,    row) {
    printf "\n\n#define DEFINE_UNSUPPORTED_%s_CALLS(refuse)", family
    for (row = 1; row <= rows; row++) {
        if (!is_marked(row, "unsupported") || index(profiling_name(row), "P" family "_") != 1)
            continue
        describe(row)
        begin_entry_point(row)
        if (new_comm != "")
            line("    if (" new_comm ") *" new_comm " = MPI_COMM_NULL;")
        line("    return " result (subject == "" ? "" : "check_comm(subject) ?: ") "refuse());")
        line("}")
    }
}

END {
    printf "#pragma once"
    for (row = 1; row <= rows; row++)
        if (row in row_body)
            rows_with_body[row_body[row]] = rows_with_body[row_body[row]] " " row
    for (row = 1; row <= rows; row++)
        if (row in row_kinds && !(row in row_body))
            write_call(row)
    write_refusals("MPI")
    write_refusals("MPIX")
    print ""
}
