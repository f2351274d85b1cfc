// SPDX-License-Identifier: GPL-3.0-or-later
// What a mention does to its variable, as far as the words around it tell.
#include "tools/hlsprof/patch/program.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>= ++ --"
#define WRITE_THEIR_FIRST                                                                   \
    "memset memcpy memmove bzero strcpy strncpy strcat sprintf snprintf fread fgets qsort " \
    "free fill fill_n iota sort stable_sort generate reverse shuffle posix_memalign"
#define ONLY_READ "fwrite write memcmp memcpy memmove bsearch printf fprintf strlen strcmp sizeof"
#define CHANGING_METHODS                                                                    \
    "push_back emplace* insert erase clear resize reserve assign swap pop_back reset fill " \
    "shrink_to_fit"
#define READING_METHODS "size length empty find count c_str is_open good capacity"
#define ACCESSORS "begin end data get at front back"

// The calls of MPI that fill a buffer, by its position.
static const struct {
    const char *name;
    int output;
    bool replicates;
} mpi_outputs[] = {
    {"bcast", 0, true},         {"allreduce", 1, true},
    {"allgather", 3, true},     {"allgatherv", 3, true},
    {"recv", 0, false},         {"irecv", 0, false},
    {"sendrecv", 5, false},     {"sendrecv_replace", 0, false},
    {"reduce", 1, false},       {"scan", 1, false},
    {"exscan", 1, false},       {"reduce_scatter", 1, false},
    {"gather", 3, false},       {"gatherv", 3, false},
    {"scatter", 3, false},      {"scatterv", 4, false},
    {"alltoall", 3, false},     {"alltoallv", 4, false},
    {"comm_rank", 1, false},    {"comm_size", 1, true},
    {"cart_coords", 3, false},  {"file_read", 1, false},
    {"file_read_at", 2, false},
};

static bool is_mpi_call(const struct token *word) {
    return word->kind == WORD && strncasecmp(word->text, "mpi_", 4) == 0 && is(word + 1, "(");
}

static int mpi_entry(const struct token *word) {
    for (int i = 0; is_mpi_call(word) && i < (int)(sizeof mpi_outputs / sizeof *mpi_outputs); i++)
        if (strcasecmp(word->text + strlen("mpi_"), mpi_outputs[i].name) == 0)
            return i;
    return -1;
}

bool communicates(const struct token *word) {
    if (is(word, "MPI mpi") && is(word + 1, "::"))
        return true;
    return is_mpi_call(word) && !is(word, "MPI_Abort MPI_Wtime MPI_Comm_rank MPI_Comm_size "
                                          "mpi_abort mpi_wtime mpi_comm_rank mpi_comm_size");
}

bool replicates(const struct token *word) {
    int entry = mpi_entry(word);
    return entry >= 0 && mpi_outputs[entry].replicates;
}

struct token *call_around(struct token *token, int *position) {
    const struct token *first = token->statement->first;
    *position = 0;
    for (token--; token > first && !is(token, "( [ { ;"); token--) {
        *position += is(token, ",");
        token = token->match ?: token;
    }
    return token > first && is(token, "(") && token[-1].kind == WORD &&
                   !is(token - 1, "if for while switch return")
               ? token - 1
               : NULL;
}

struct token *argument_for(struct token *call, const struct declaration *parameter) {
    if (parameter->position == 0 || !is(call + 1, "(") || call->statement->kind >= FUNCTION)
        return NULL;
    struct token *token = call + 2;
    for (int position = 1; token < call[1].match && position < parameter->position;
         token = past(token))
        position += is(token, ",");
    return token < call[1].match ? token : NULL;
}

static bool leads_to_local(const struct variable *pointer, struct list *visited);

static bool is_address_of_local(const struct token *value, struct list *visited) {
    bool is_address = is(value, "&");
    const struct variable *variable = value[is_address].variable;
    const struct declaration *declaration = variable ? declaration_of(variable) : NULL;
    if (!declaration || !owner_of(variable) || declaration->is_static || variable->family)
        return false;
    if (declaration->is_pointer || declaration->position > 0)
        return leads_to_local(variable, visited);
    return is_address || declaration->is_array;
}

static bool leads_to_local(const struct variable *pointer, struct list *visited) {
    if (list_has(visited, pointer))
        return false;
    list_append(visited, (void *)pointer);
    for (size_t i = 0; i < pointer->mention_count; i++)
        if (is(pointer->mentions[i] + 1, "= =>") &&
            is_address_of_local(pointer->mentions[i] + 2, visited))
            return true;
    const struct statement *function = owner_of(pointer);
    const struct variable *callee =
        function && function->name && declaration_of(pointer) ? callee_of(function->name) : NULL;
    for (size_t i = 0; callee && i < callee->mention_count; i++) {
        const struct token *argument = argument_for(callee->mentions[i], declaration_of(pointer));
        if (argument && is_address_of_local(argument, visited))
            return true;
    }
    return false;
}

bool may_lead_to_local(const struct variable *pointer) {
    struct list visited = {0};
    bool does = leads_to_local(pointer, &visited);
    free(visited.items);
    return does;
}

static bool is_reference(const struct declaration *declaration) {
    return is_fortran_source(declaration->statement->source) ? declaration->position > 0
                                                             : is(declaration->name - 1, "&");
}

static bool changes_for_caller(const struct declaration *parameter) {
    struct variable *variable = parameter->variable;
    if (variable->as_parameter == UNEXAMINED) {
        variable->as_parameter = LEFT_AS_IS; // For a recursion.
        for (size_t i = 0; i < variable->mention_count; i++) {
            enum use use = use_of(variable->mentions[i]);
            if (is_reference(parameter) ? use > MAY_CHANGE : use == CHANGE_TARGET)
                variable->as_parameter = CHANGED_FOR_CALLER;
        }
    }
    return variable->as_parameter == CHANGED_FOR_CALLER;
}

// Returns READ, MAY_CHANGE or CHANGE for what the argument leads to.
static enum use use_by_call(struct token *call, int position, bool is_address) {
    bool is_fortran = is_fortran_source(call->statement->source);
    const struct variable *callee = callee_of(call);
    if (is_mpi_call(call)) {
        int entry = mpi_entry(call);
        return entry >= 0 && mpi_outputs[entry].output == position ? CHANGE : READ;
    }
    for (size_t i = 0; callee && i < callee->function_count; i++)
        for (const struct declaration *found = callee->functions[i]->declarations; found;
             found = found->next)
            if (found->position == position + 1 && changes_for_caller(found))
                return CHANGE;
    if (callee && callee->macro && assigns_to_argument(callee->macro, position))
        return CHANGE;
    if (callee && callee->function_count > 0)
        return READ;
    if (is_fortran && is(call, "allocate deallocate nullify move_alloc random_number"))
        return CHANGE;
    if (is_fortran)
        return is(call - 1, "call") ? MAY_CHANGE : READ;
    if (position == 0 && is(call, WRITE_THEIR_FIRST))
        return CHANGE;
    return is_address && !is(call, ONLY_READ) ? MAY_CHANGE : READ;
}

static enum use use_in_fortran(struct token *mention) {
    struct token *first = mention->statement->first, *after = mention + 1;
    while (is(after, "( %") || is(after - 1, "%"))
        after = past(after);
    enum use assigned = after == mention + 1 ? OVERWRITE : CHANGE;
    if (mention->statement->kind == DECLARATION || mention->statement->kind == FUNCTION)
        return READ;
    if (is(after, "= =>"))
        return assigned;
    if (is(mention - 1, "=") && is(mention - 2, "stat iostat newunit errmsg iomsg exist"))
        return assigned;
    if (!is(mention - 1, "( , )") || !is(after, ", ) ;"))
        return READ;
    int position;
    struct token *call = call_around(mention, &position);
    if (call && is_mpi_call(call) && is(after, ")"))
        return assigned; // The error code.
    if (call)
        return use_by_call(call, position, true);
    first += first->kind == NUMBER;
    return is(first, "read") && mention > past(first + 1) - 1 ? assigned : READ;
}

static bool is_unary(const struct token *sign) {
    return sign[-1].kind == SIGN ? !is(sign - 1, "]")
                                 : is(sign - 1, "else return") || sign == sign->statement->first;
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

static enum use use_in_c(struct token *mention) {
    const struct declaration *declaration = declaration_of(mention->variable);
    bool is_pointer = declaration && declaration->is_pointer && !is_reference(declaration) &&
                      (!declaration->is_array || declaration->position > 0);
    struct token *before = mention - 1, *after = mention + 1;
    while (is(before, "::") || (is(before, "->") && is(before - 1, "this")))
        before -= before[-1].kind == WORD ? 2 : 1;
    for (; is(after, "[ . ->"); after = is(after, "[") ? past(after) : after + 2) {
        if (is(after, "[") || !is(after + 2, "("))
            continue;
        if (is(after + 1, CHANGING_METHODS))
            return is_pointer ? CHANGE_TARGET : CHANGE;
        if (!is(after + 1, ACCESSORS))
            return only_reads(after + 1) ? READ : MAY_CHANGE;
        after = after[2].match - 1;
    }
    bool is_whole = after == mention + 1;
    if (is(before, "*") && is_unary(before)) {
        is_whole = false;
        before--;
        after += is(after, "++ --") && is(after + 1, ASSIGNMENTS);
    }
    enum use change = is_pointer && !is_whole ? CHANGE_TARGET : CHANGE;
    if (is(after, ASSIGNMENTS) || is(before, "++ --"))
        return is_whole && is(after, "=") ? OVERWRITE : change;
    if (is(before, ">>") && is(after, ">> ; )") && is(mention->statement->first + 1, ">> ::"))
        return change; // By a stream.
    if (is(before, "delete") || (is(before, "]") && is(before - 2, "delete")))
        return CHANGE_TARGET;
    bool is_address = is(before, "&") && is_unary(before);
    before -= is_address;
    if (is(before, ")") && is(before - 1, "*")) // A cast.
        before = before->match - 1;
    int position;
    struct token *call = is(before, "( ,") ? call_around(before + 1, &position) : NULL;
    if (!call || !is(after, ", ) + -"))
        return READ;
    bool is_array = declaration && declaration->is_array && !is_pointer && is_whole;
    enum use use = use_by_call(call, position, is_address || is_array);
    return use == CHANGE && is_pointer && !(is_address && is_whole) ? CHANGE_TARGET : use;
}

enum use use_of(struct token *mention) {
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

// Whether it is read in these tokens where no new value is sure to have come before.
static bool is_read_between(const struct variable *local, struct token *token, struct token *end) {
    for (; token < end; token++) {
        if (token->variable != local)
            continue;
        struct statement *statement = token->statement;
        if (use_of(token) != OVERWRITE)
            return true;
        for (struct token *next = token + 1; next < end && !is(next, ";"); next++)
            if (next->variable == local)
                return true;
        bool is_in_head = statement->kind == LOOP || statement->kind == BRANCH ||
                          statement->parent->kind == BRANCH;
        token = (is_in_head ? statement : statement->parent)->end - 1;
    }
    return false;
}

bool is_read_after(const struct variable *local, struct statement *statement) {
    const struct declaration *declaration = declaration_of(local);
    struct statement *function = function_of(statement);
    if (owner_of(local) != function || (function->name && is(function->name, local->name)) ||
        (declaration && (declaration->is_static || is_reference(declaration))))
        return true;
    for (struct statement *loop = statement; (loop = enclosing(loop->parent, LOOP));)
        if (is_read_between(local, loop->first, statement->first))
            return true;
    return is_read_between(local, statement->end, function->end);
}
