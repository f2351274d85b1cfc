// SPDX-License-Identifier: GPL-3.0-or-later
// Finds the other names under which a variable can be reached. A pointer, reference, structure or
// parameter *leads* to all that it is ever given, in whatever order and by whichever caller.
#include "runtime/job/memory.h"
#include "tools/hlsprof/patch/program.h"

#include <stdlib.h>

static void add_lead(struct lead lead) {
    if (!lead.holder || !lead.target || lead.holder == lead.target)
        return;
    struct lead *kept = hls_allocate(1, sizeof *kept);
    *kept = lead;
    list_append(&lead.holder->leads, kept);
    list_append(&lead.target->holders, kept);
}

bool is_reference(const struct declaration *declaration) {
    return is_fortran_source(declaration->statement->source) ? declaration->position > 0
                                                             : is(declaration->name - 1, "& &&");
}

bool is_by_value(const struct declaration *parameter) {
    return !parameter->is_pointer && !is_reference(parameter);
}

bool is_lambda(const struct declaration *declaration) {
    return is(declaration->name + 1, "=") && is(declaration->name + 2, "[") &&
           declaration->statement->source->language == CXX;
}

static void lead_to_mention(struct lead lead, struct token *mention, bool is_by_reference) {
    const struct declaration *declaration = declaration_of(mention->variable);
    struct operand operand = operand_at(mention);
    if (!declaration)
        return;
    bool is_pointer = declaration->is_pointer && !declaration->is_array;
    if (is_by_reference || operand.has_address_taken)
        lead.is_at_target = !is_pointer || operand.is_whole;
    else if (operand.may_be_address)
        lead.is_at_target = (declaration->is_array || operand.method) && !is_pointer;
    else
        return;
    lead.target = mention->variable;
    add_lead(lead);
}

static void lead_to_value(struct lead lead, struct token *first, bool is_by_reference) {
    if (is_fortran_source(first->statement->source)) {
        lead.target = first->variable;
        lead.is_at_target = true;
        if (end_of_designator(first) == end_of_value(first))
            add_lead(lead);
        return;
    }
    for (struct token *token = first, *end = end_of_value(first); token < end; token++) {
        if (is(token, "[") || (is(token, "(") && token[-1].kind == WORD && token > first))
            token = token->match;
        else if (callee_of(token))
            add_lead((struct lead){lead.holder, callee_of(token), .is_argument = lead.is_argument});
        else if (token->variable && !is(token - 1, "sizeof"))
            lead_to_mention(lead, token, is_by_reference);
    }
}

static void lead_to_all(struct variable *holder, const struct token *first,
                        const struct token *end) {
    for (const struct token *token = first; token < end; token++)
        if (token->variable && declaration_of(token->variable))
            add_lead((struct lead){holder, token->variable, .is_at_target = true});
}

static void add_arguments(struct token *call) {
    const struct variable *callee = callee_of(call);
    for (size_t i = 0; callee && i < callee->function_count; i++)
        for (struct declaration *found = callee->functions[i]->declarations; found;
             found = found->next) {
            struct token *argument = argument_for(call, found);
            if (argument && (is_reference(found) || found->is_pointer || !found->is_arithmetic))
                lead_to_value((struct lead){found->variable, .is_argument = true}, argument,
                              is_reference(found));
        }
}

static void add_fortran_leads(struct token *token) {
    struct statement *statement = token->statement;
    if (is(statement->first, "namelist") && is(token - 1, "/") && is(token + 1, "/"))
        lead_to_all(token->variable, token, statement->end);
    else if (is(statement->first, "equivalence"))
        lead_to_all(token->variable, statement->first, statement->end);
    else if (is(end_of_designator(token), "=>") && statement->kind != DECLARATION)
        lead_to_value((struct lead){.holder = token->variable}, end_of_designator(token) + 1, true);
}

static void add_c_leads(struct token *token) {
    const struct declaration *declaration = declaration_of(token->variable);
    const struct statement *function = function_of(token->statement);
    struct lead lead = {.holder = token->variable};
    if (is(token, "return") && function && function->name) {
        lead.holder = callee_of(function->name);
        lead_to_value(lead, token + 1, is(function->name - 1, "&"));
    } else if (!declaration || declaration->name != token) {
        struct operand operand = operand_at(token);
        if (is(operand.after, "=") && operand.may_be_address)
            lead_to_value(lead, operand.after + 1, false);
    } else if (is_lambda(declaration)) {
        lead_to_all(token->variable, token, declaration->statement->end);
    } else if (declaration->is_pointer || !declaration->is_arithmetic) {
        struct token *sign = token + 1;
        while (is(sign, "["))
            sign = past(sign);
        if (is(sign, "= : ( {"))
            lead_to_value(lead, sign + !sign->match, is_reference(declaration));
    }
}

static void add_leads(struct token *token) {
    add_arguments(token);
    if (token->variable)
        (is_fortran_source(token->statement->source) ? add_fortran_leads : add_c_leads)(token);
}

void find_aliases(const struct program *program) {
    visit_tokens(program, add_leads);
}

bool changes_through(struct token *mention) {
    const struct declaration *declaration = declaration_of(mention->variable);
    enum use use = use_of(mention);
    if (use == READ || (declaration && declaration->name == mention))
        return false;
    if (is_fortran_source(mention->statement->source))
        return !is(end_of_designator(mention), "=>");
    struct operand operand = operand_at(mention);
    return (declaration && is_reference(declaration)) || operand.is_indirect ||
           !operand.is_assigned;
}

struct variable *local_behind(struct variable *holder, const struct statement *callee,
                              const struct statement *region) {
    struct list reached = {0};
    struct variable *local = NULL;
    list_append(&reached, holder);
    FOR_EACH (struct variable, variable, reached) {
        FOR_EACH (const struct lead, lead, variable->leads) {
            const struct declaration *declaration = declaration_of(lead->target);
            const struct statement *owner = owner_of(lead->target);
            if (local || lead->target->family ||
                (lead->is_argument && owner_of(variable) == callee &&
                 !is_by_value(declaration_of(variable))))
                continue;
            if (lead->is_at_target && owner && owner != callee &&
                !(declaration && (declaration->is_static || is_reference(declaration) ||
                                  declaration->is_constant || holds(region, declaration->name))) &&
                !(declaration && declaration->is_array && declaration->position > 0))
                local = lead->target;
            list_add_once(&reached, lead->target);
        }
    }
    free(reached.items);
    return local;
}

struct list aliases_of(const struct variable *target, bool with_parameters) {
    struct list reached = {0};
    list_append(&reached, (void *)target);
    FOR_EACH (const struct variable, variable, reached)
        FOR_EACH (const struct lead, lead, variable->holders)
            if (with_parameters || !lead->is_argument)
                list_add_once(&reached, lead->holder);
    return reached;
}

bool may_meet(const struct variable *one, const struct variable *other) {
    struct list ones = aliases_of(one, true), others = aliases_of(other, true);
    bool does = false;
    FOR_EACH (const struct variable, holder, ones)
        does = does || list_has(&others, holder);
    free(ones.items);
    free(others.items);
    return does;
}

bool has_lasting_alias(const struct variable *local) {
    bool has = false;
    FOR_EACH (const struct lead, lead, local->holders) {
        if (!lead->is_at_target || has)
            continue;
        struct list aliases = aliases_of(lead->holder, true);
        has = !lead->is_argument;
        FOR_EACH (const struct variable, alias, aliases)
            has |= !owner_of(alias) && declaration_of(alias) && alias->function_count == 0;
        free(aliases.items);
    }
    return has;
}
