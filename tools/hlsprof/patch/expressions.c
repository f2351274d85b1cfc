// SPDX-License-Identifier: GPL-3.0-or-later
// The parts of a statement: operands, calls and their arguments.
#include "tools/hlsprof/patch/program.h"

#include <limits.h>

#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>= ++ --"

struct token *end_of_value(struct token *first) {
    while (first->kind != EDGE && !is(first, ", ; ) ] }"))
        first = past(first);
    return first;
}

struct token *end_of_designator(struct token *mention) {
    struct token *after = mention + 1;
    while (is(after, "( %") || is(after - 1, "%"))
        after = past(after);
    return after;
}

struct token *call_around(struct token *token, int *position) {
    const struct token *first = token->statement->first;
    *position = 0;
    for (token--; token > first && !is(token, "( [ { ;"); token--) {
        *position += is(token, ",");
        token = token->match ?: token;
    }
    if (token <= first || !is(token--, "("))
        return NULL;
    if (is(token, ">") && !is_fortran_source(token->statement->source)) { // Of a template.
        while (token > first && !is(token + 1, "<") && !is(token, "( ;"))
            token--;
    }
    return token->kind == WORD && !is(token, "if for while switch return") ? token : NULL;
}

bool has_keyword(const struct token *argument) {
    return is_fortran_source(argument->statement->source) && argument->kind == WORD &&
           is(argument + 1, "=");
}

struct token *arguments_of(struct token *call) {
    bool is_class = call->variable && call->variable->class;
    struct token *open = call + 1 + (is_class && (call[1].kind == WORD || is(call + 1, ">")));
    return is(open, is_class ? "( {" : "(") ? open : NULL;
}

struct token *argument_at(struct token *call, int position) {
    struct token *open = arguments_of(call);
    if (!open)
        return NULL;
    struct token *token = open + 1;
    for (; position > 0 && token < open->match; position--)
        token = end_of_value(token) + 1;
    return token < open->match ? token : NULL;
}

struct token *argument_for(struct token *call, const struct declaration *parameter) {
    if (parameter->position == 0 || call->statement->kind >= FUNCTION)
        return NULL;
    bool may_be_named = is_fortran_source(call->statement->source) && is(call + 1, "(");
    for (struct token *token = call + 2; may_be_named && token < call[1].match; token = past(token))
        if (*token[1].text == '=' && has_keyword(token) && is(token, parameter->name->text))
            return token + 2;
    // A procedure that is bound to a type gets the object first.
    int position = parameter->position - 1 - is(call - 1, "%");
    struct token *argument = position < 0 ? NULL : argument_at(call, position);
    return argument && !has_keyword(argument) ? argument : NULL;
}

static bool is_unary(const struct token *sign) {
    return sign[-1].kind == SIGN ? !is(sign - 1, "]")
                                 : is(sign - 1, "else return") || sign == sign->statement->first;
}

bool is_accessor(const struct token *method) {
    return is(method, "begin end data get at front back");
}

// Not those of a call or of an `if`.
static bool is_grouping(const struct token *open) {
    return is(open, "(") &&
           (open[-1].kind == WORD ? is(open - 1, "return else do") : !is(open - 1, "> ]"));
}

// `levels` is how many more subscripts or stars it takes to give a number. Returns how many
// pointers or arrays it has stepped through.
static int take_postfixes(struct operand *operand, int *levels) {
    int steps = 0;
    while (is(operand->after, "[ . ->") && (!operand->method || is_accessor(operand->method))) {
        struct token *sign = operand->after;
        steps += !is(sign, ".");
        operand->is_whole = false;
        if (is(sign, "[")) {
            operand->after = past(sign);
            --*levels;
        } else if (is(sign + 2, "(")) {
            operand->method = sign + 1;
            operand->after = past(sign + 2);
            *levels = INT_MAX;
        } else {
            operand->after = sign + 1 + (sign[1].kind == WORD);
            *levels = levels_of_field(sign[1].text);
        }
    }
    return steps;
}

struct operand operand_at(struct token *mention) {
    const struct declaration *declaration = declaration_of(mention->variable);
    struct operand operand = {mention - 1, mention + 1, .is_whole = true};
    int levels = declaration && declaration->is_arithmetic ? declaration->levels : INT_MAX;
    int steps = declaration && declaration->is_array && declaration->position == 0 ? -1 : 0;
    while (is(operand.before, "::") || (is(operand.before, "->") && is(operand.before - 1, "this")))
        operand.before -= operand.before[-1].kind == WORD ? 2 : 1;
    for (;;) {
        steps += take_postfixes(&operand, &levels);
        struct token *before = operand.before, *after = operand.after;
        operand.may_be_address = levels > 0;
        if (is(before, "*") && is_unary(before)) {
            operand.is_whole = false;
            operand.after += is(after, "++ --");
            steps++;
            levels--;
        } else if (is(before, "&") && is_unary(before) &&
                   (!is(before - 1, ")") || is(before - 2, "*"))) {
            operand.has_address_taken = true;
        } else if (is(before, ")") && is(before - 1, "*")) { // A cast.
            operand.before = before->match;
        } else if (is_grouping(before) &&
                   (after == before->match || (is(after, "+ -") && operand.may_be_address))) {
            operand.after = past(before);
        } else {
            break;
        }
        operand.before--;
    }
    operand.is_indirect = steps > 0;
    operand.is_assigned = is(operand.after, ASSIGNMENTS) || is(operand.before, "++ --");
    return operand;
}
