// SPDX-License-Identifier: GPL-3.0-or-later
// What a mention does to its variable, as far as the words around it tell.
#include "tools/hlsprof/patch/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define WRITE_THEIR_FIRST                                                                   \
    "memset memcpy memmove bzero strcpy strncpy strcat sprintf snprintf fread fgets qsort " \
    "free fill fill_n iota sort stable_sort generate reverse shuffle posix_memalign"
#define WRITE_ALL "swap tie getline exchange advance ref"
#define ONLY_READ                                                                               \
    "fwrite write memcmp memcpy memmove bsearch printf fprintf puts fputs sprintf snprintf "    \
    "strlen "                                                                                   \
    "strcmp strncmp strcpy strncpy strcat atoi atol atof fopen open sizeof size begin end min " \
    "max fclose fflush"
#define CHANGING_METHODS                                                                    \
    "push_back emplace* insert erase clear resize reserve assign swap pop_back reset fill " \
    "shrink_to_fit"
#define READING_METHODS "size length empty find count c_str is_open good capacity"

static enum use use_for_caller(const struct declaration *parameter) {
    struct variable *variable = parameter->variable;
    if (variable->is_examined)
        return variable->use_for_caller;
    variable->is_examined = true; // For a recursion.
    struct list aliases = aliases_of(variable, false);
    FOR_EACH (const struct variable, alias, aliases) {
        for (size_t i = 0; owner_of(alias) == owner_of(variable) && i < alias->mention_count; i++) {
            struct token *mention = alias->mentions[i];
            // Unless its type is a pointer's by another name, the caller's stays as it is.
            bool is_copy =
                is_by_value(parameter) &&
                (alias != variable || !(is(mention + 1, "[ ->") || is(mention - 1, "*")));
            if (!is_copy && changes_through(mention))
                variable->use_for_caller = MAX(variable->use_for_caller,
                                               use_of(mention) == MAY_CHANGE ? MAY_CHANGE : CHANGE);
        }
    }
    free(aliases.items);
    return variable->use_for_caller;
}

static enum use use_by_callee(const struct variable *callee, struct token *call, int position) {
    enum use most = callee->macro && assigns_to_argument(callee->macro, position) ? CHANGE : READ;
    const struct token *argument = argument_at(call, position);
    for (size_t i = 0; i < callee->function_count; i++)
        for (const struct declaration *found = callee->functions[i]->declarations; found;
             found = found->next)
            if (argument ? argument_for(call, found) == argument + 2 * has_keyword(argument)
                         : found->position == position + 1)
                most = MAX(most, use_for_caller(found));
    return most;
}

// Returns READ, MAY_CHANGE or CHANGE for what the argument leads to.
static enum use use_by_call(struct token *call, int position, bool is_address) {
    bool is_fortran = is_fortran_source(call->statement->source);
    const struct variable *callee = callee_of(call);
    if (is_mpi_call(call))
        return is_output_of_mpi(call, position) ? CHANGE : READ;
    enum use use = callee ? use_by_callee(callee, call, position) : READ;
    if (use != READ || (callee && callee->function_count > 0))
        return use;
    if (is_fortran && is(call, "allocate deallocate nullify move_alloc random_number"))
        return CHANGE;
    if (is_fortran)
        return is(call->statement->first, "call") && (is(call - 1, "call %")) ? MAY_CHANGE : READ;
    if ((position == 0 && is(call, WRITE_THEIR_FIRST)) || is(call, WRITE_ALL) ||
        (position > 1 && is(call, "sscanf fscanf")) || (position == 1 && is(call, "read pread")))
        return CHANGE;
    if (position == 0 &&
        is(call, "strtod strtof strtol* strtoul* strchr strrchr strstr strdup perror getenv"))
        return READ;
    return is_address && !is(call, ONLY_READ) ? MAY_CHANGE : READ;
}

// In the list that follows "open", "read" or "write".
// In the list that follows "open", "read" or "write".
static enum use use_in_control_list(struct token *mention, const struct token *verb, int position) {
    const struct declaration *declaration = declaration_of(mention->variable);
    bool is_unit = is(mention - 1, "=") ? is(mention - 2, "unit") : position == 0;
    bool is_text = declaration && is(declaration->statement->first, "character");
    bool is_namelist = !declaration && mention->variable->leads.count > 0;
    if (is(verb, "open"))
        return is_unit ? MAY_CHANGE : READ;
    return (is(verb, "write") ? is_unit && is_text : is_namelist) ? CHANGE : READ;
}

static enum use use_in_fortran(struct token *mention) {
    struct token *first = mention->statement->first, *after = end_of_designator(mention);
    enum use assigned = after == mention + 1 ? OVERWRITE : CHANGE;
    if (mention->statement->kind == DECLARATION || mention->statement->kind == FUNCTION)
        return READ;
    if (is(after, "= =>"))
        return assigned;
    if (is(mention - 1, "=") && is(mention - 2, "stat iostat newunit errmsg iomsg exist ierror"))
        return assigned;
    if (is(mention - 1, "call") && is(mention + 1, "%"))
        return MAY_CHANGE;
    bool is_named = is(mention - 1, "=") && is(mention - 3, "( ,");
    struct token *start = is_named ? mention - 2 : mention;
    if (!is(start - 1, "( , )") || !is(after, ", ) ;"))
        return READ;
    int position;
    struct token *call = call_around(start, &position);
    if (call && is(call, "open read write"))
        return use_in_control_list(mention, call, position);
    if (call && is_mpi_call(call) && is_named)
        return is(start, "comm count datatype op root dest source tag send*") ? READ : CHANGE;
    if (call && is_mpi_call(call) && is(after, ")") && !is_output_of_mpi(call, position))
        return assigned; // The error code.
    if (call)
        return use_by_call(call, position, true);
    first += first->kind == NUMBER;
    return is(first, "read") && mention > past(first + 1) - 1 ? assigned : READ;
}

static bool only_reads(const struct token *method) {
    const struct variable *callee = callee_of(method);
    if (!callee || callee->function_count == 0)
        return is(method, READING_METHODS);
    for (size_t i = 0; i < callee->function_count; i++)
        if (!is(past(callee->functions[i]->name + 1), "const"))
            return false;
    return true;
}

// As opposed to a shift.
static bool is_read_by_stream(const struct token *sign) {
    const struct token *left = sign;
    for (const struct token *token = sign;
         token > sign->statement->first && !is(token, "( ; && || =");
         token = token->match ? token->match - 1 : token - 1)
        left = is(token, ">>") ? token : left;
    const struct declaration *stream = left[-1].variable ? declaration_of(left[-1].variable) : NULL;
    return is(left - 1, "cin") || (stream && !stream->is_arithmetic);
}

// As in "auto [first, second] = pair".
static bool is_in_binding(const struct token *name) {
    while (is(name - 1, ",") && name[-2].kind == WORD)
        name -= 2;
    return is(name - 1, "[") && is(name - 2, "auto & &&");
}

static enum use use_in_c(struct token *mention) {
    const struct declaration *declaration = declaration_of(mention->variable);
    bool is_pointer = declaration && declaration->is_pointer && !is_reference(declaration) &&
                      (!declaration->is_array || declaration->position > 0);
    struct operand operand = operand_at(mention);
    const struct token *before = operand.before, *after = operand.after;
    if (operand.method && is(operand.method, CHANGING_METHODS))
        return is_pointer ? CHANGE_TARGET : CHANGE;
    if (operand.method && !is_accessor(operand.method))
        return only_reads(operand.method) ? READ : MAY_CHANGE;
    enum use change = is_pointer && !operand.is_whole ? CHANGE_TARGET : CHANGE;
    if (is(before, "[ ,") && is(after, ", ]") && is_in_binding(mention))
        return OVERWRITE;
    if (operand.is_assigned)
        return operand.is_whole && is(after, "=") ? OVERWRITE : change;
    if (is(before, ">>") && is(after, ">> ; ) &&") && mention->statement->source->language == CXX &&
        is_read_by_stream(before))
        return change;
    if (is(before, "delete") || (is(before, "]") && is(before - 2, "delete")))
        return CHANGE_TARGET;
    if (declaration && !declaration->is_arithmetic && is(mention + 1, "( << >>") && !is_pointer &&
        mention->statement->source->language == CXX && !callee_of(mention))
        return MAY_CHANGE; // An engine, a stream or the like.
    int position;
    struct token *call = is(before, "( ,") ? call_around(operand.before + 1, &position) : NULL;
    if (!call || !is(after, ", ) + -"))
        return is(mention + 1, "++ --") ? CHANGE : READ;
    bool is_handle = operand.may_be_address && declaration &&
                     (declaration->levels > 0 || mention->statement->source->language == CXX);
    bool is_for_reading = declaration && declaration->is_constant &&
                          !is(declaration->name - 1, "const") && !operand.has_address_taken;
    enum use use =
        use_by_call(call, position, operand.has_address_taken || (is_handle && !is_for_reading));
    return use == CHANGE && is_pointer && !(operand.has_address_taken && operand.is_whole)
               ? CHANGE_TARGET
               : use;
}

static enum use find_use(struct token *mention) {
    const struct variable *variable = mention->variable;
    if (!variable)
        return READ;
    if (is_fortran_source(mention->statement->source))
        return use_in_fortran(mention);
    for (size_t i = 0; i < variable->declaration_count; i++)
        if (variable->declarations[i]->name == mention)
            return variable->declarations[i]->position || !owner_of(variable) ? READ : OVERWRITE;
    return use_in_c(mention);
}

enum use use_of(struct token *mention) {
    if (!mention->is_use_known) {
        mention->use = find_use(mention);
        mention->is_use_known = true;
    }
    return mention->use;
}
