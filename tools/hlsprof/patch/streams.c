// SPDX-License-Identifier: GPL-3.0-or-later
// Files, the terminal and other sequences, which a region moves on for one rank only.
#include "tools/hlsprof/patch/scan.h"

#define C_OUTPUT                                                                                 \
    "printf fprintf vprintf vfprintf dprintf puts fputs putchar putc fputc fwrite write pwrite " \
    "cout clog ofstream system"
#define C_INPUT "fread fscanf fgets fgetc getc getchar getline read scanf"
#define OPENINGS "fopen open ifstream"

bool opens_stream(const struct statement *statement) {
    return has_word(statement->first, statement->end, OPENINGS);
}

static bool is_input(struct token *token) {
    return is(token, C_INPUT)
               ? is(token + 1, "( *")
               : is(token + 1, ">>") && (is(token, "cin") || use_of(token) == MAY_CHANGE);
}

static bool does_input(struct token *token) {
    const struct variable *callee = callee_of(token);
    for (size_t i = 0; callee && i < callee->function_count; i++)
        if (has_word(callee->functions[i]->first, callee->functions[i]->end, C_INPUT))
            return true;
    return is_input(token);
}

static bool fills_shared_variable(struct statement *statement) {
    FOR_OWN_TOKENS (token, statement)
        if (token->variable && is_shared(token->variable->family) && use_of(token) > MAY_CHANGE)
            return true;
    return false;
}

// The other ranks' position in the file stays behind.
static void scan_input(const struct scan *scan, struct token *input) {
    struct statement *statement = scan->region->statement, *function = function_of(statement);
    if (scan->has_opened || opens_stream(statement))
        return;
    if (!has_word(function->first, statement->first, OPENINGS))
        object_to(scan->region, input, "reads on in a file that was opened elsewhere");
    const struct statement *loop = enclosing(statement->parent, LOOP);
    for (struct token *token = loop ? loop->first : statement->end; token < function->end;
         token++) {
        if (token >= statement->end && is(token, "fclose close rewind"))
            return;
        if (does_input(token) && !holds(statement, token) &&
            !fills_shared_variable(token->statement))
            object_to(scan->region, input, "reads a file that all ranks go on to read at %s",
                      place_of(token));
    }
}

static bool is_output(const struct token *token) {
    if (!is_fortran_source(token->statement->source))
        return (is(token, C_OUTPUT) && is(token + 1, "( << .")) || is(token, "ofstream") ||
               macro_has(token, C_OUTPUT) ||
               (is(token + 1, "<<") && token == token->statement->first);
    const struct variable *unit = token[2].variable;
    bool is_internal =
        unit && declaration_of(unit) && is(declaration_of(unit)->statement->first, "character");
    return token - token->statement->first <= 1 && !is(token + 1, "=") &&
           (is(token, "print") || (is(token, "write") && !is_internal));
}

static bool goes_to_terminal(const struct token *output) {
    const char *const words = "printf vprintf puts putchar cout clog print";
    return is(output, words) || (macro_has(output, words) && !macro_has(output, "fprintf fputs")) ||
           (is(output, "write") && is(output + 2, "* 6")) ||
           has_word(output, output->statement->end, "stdout output_unit");
}

static void scan_output(const struct scan *scan, struct token *output) {
    if (!goes_to_terminal(output))
        object_to(scan->region, output, "also writes a file on every rank");
    else if (scan->is_for_others)
        object_to(scan->region, output, "also prints, on the ranks that would no longer run it");
    else
        scan->region->message = output;
}

static bool has_begun_strtok(const struct scan *scan, const struct token *token) {
    return scan->is_in_callee || has_word(scan->region->statement->first, token, "strtok");
}

void scan_stream(const struct scan *scan, struct token *token) {
    if (scan->is_for_root)
        scan->region->is_local |= sequences_moved_by(token) || is_input(token);
    else if (is_output(token))
        scan_output(scan, token);
    else if (is(token, "strtok") && is(token + 2, "NULL 0 nullptr") &&
             !has_begun_strtok(scan, token))
        object_to(scan->region, token, "goes on with a strtok that began outside");
    else if (is_input(token))
        scan_input(scan, token);
    else if (sequences_moved_by(token))
        list_append(scan->draws, token);
}
