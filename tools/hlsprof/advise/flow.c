// SPDX-License-Identifier: GPL-3.0-or-later
// Each call gets its own copy of the callee's pointers. So a helper that serves two arrays does not
// mix them up, and a wrapper of malloc makes one object for each caller. Recursion reuses the copy
// further up the stack, and past a limit all new calls of a function share one.
#include "tools/hlsprof/advise/flow.h"

#include "tools/hlsprof/advise/grow.h"

#include <string.h>

// Entries and values in all copies. Each takes some 100 bytes.
#define MOST_WORK 2000000

// Positions of arguments, from 1.
static const struct allocator {
    const char *symbol;
    int size, count;
    int old_block;
    int receiver; // Of the address, if that is not the result.
} allocators[] = {
    {"malloc", .size = 1},
    {"calloc", .size = 2, .count = 1},
    {"realloc", .size = 2, .old_block = 1},
    {"reallocarray", .size = 3, .count = 2, .old_block = 1},
    {"aligned_alloc", .size = 2},
    {"memalign", .size = 2},
    {"valloc", .size = 1},
    {"posix_memalign", .size = 3, .receiver = 1},
    // operator new and new[], also aligned and without exceptions.
    {"_Znwm", .size = 1},
    {"_Znam", .size = 1},
    {"_ZnwmSt11align_val_t", .size = 1},
    {"_ZnamSt11align_val_t", .size = 1},
    {"_ZnwmRKSt9nothrow_t", .size = 1},
    {"_ZnamRKSt9nothrow_t", .size = 1},
};

static struct flow flow = {.is_complete = true};
static int64_t work;

static const struct allocator *allocator_named(const char *symbol) {
    for (size_t i = 0; i < sizeof allocators / sizeof *allocators; i++)
        if (strcmp(symbol, allocators[i].symbol) == 0)
            return &allocators[i];
    return NULL;
}

static struct block *new_block(void) {
    return hls_allocate(1, sizeof(struct block));
}

static struct block *block_of(struct symbol *symbol) {
    symbol->block = symbol->block ?: new_block();
    symbol->block->symbol = symbol;
    return symbol->block;
}

// Returns NULL if the call passes no pointer there.
static struct pointer *passed_at(const struct rule *site, int64_t position) {
    const struct code_entry *argument = argument_of(site->call, position);
    int64_t value = argument ? argument->numbers[HLS_MOTION_VALUE] : 0;
    return value ? &site->caller->values[value] : NULL;
}

static void make_call(const struct rule *site, struct pointer *target);

static void add_statement(struct activation *activation, const struct code_entry *entry) {
    const int64_t *numbers = entry->numbers;
    struct pointer *values = activation->values, *value = &values[numbers[0]];
    if (numbers[0] == 0)
        return;
    if (entry->kind == HLS_ENTRY_ADDRESS)
        point_at(value, block_of(entry->symbol));
    else if (entry->kind == HLS_ENTRY_LOCAL)
        point_at(value, new_block());
    else if (entry->kind == HLS_ENTRY_FIELD)
        add_field(value, &values[numbers[1]], numbers[2]);
    else if (entry->kind == HLS_ENTRY_COPY)
        add_copy(value, &values[numbers[1]]);
    else if (entry->kind == HLS_ENTRY_LOAD)
        add_load(value, &values[numbers[1]]);
    else if (entry->kind == HLS_ENTRY_STORE)
        add_store(&values[numbers[1]], value);
    else if (entry->kind == HLS_ENTRY_RETURN)
        add_copy(&activation->result, value);
    else if (entry->kind == HLS_ENTRY_CALL)
        add_rule(&values[numbers[HLS_CALL_TARGET]],
                 (struct rule){.apply = make_call, .caller = activation, .call = entry});
}

static struct activation *activate(const struct function *function, const struct rule *site) {
    struct activation *activation = hls_allocate(1, sizeof *activation);
    activation->function = function;
    activation->number = flow.activation_count;
    activation->values = hls_allocate(function->value_count, sizeof *activation->values);
    if (site) {
        activation->caller = site->caller;
        activation->call = site->call;
        activation->loops = site->caller->loops + site->call->numbers[HLS_CALL_LOOPS];
        activation->conditions =
            site->caller->conditions + site->call->numbers[HLS_CALL_CONDITIONS];
    }
    *APPEND(flow.activations, flow.activation_count) = activation;
    work += function->entry_count + function->value_count;
    for (int i = 0; i < function->entry_count; i++)
        add_statement(activation, &function->entries[i]);
    return activation;
}

static struct activation *activation_for(struct function *function, const struct rule *site) {
    struct activation *found = site->caller;
    while (found && found->function != function)
        found = found->caller;
    if (!found && work < MOST_WORK)
        return activate(function, site);
    if (!found) {
        flow.is_complete = false;
        found = function->shared = function->shared ?: activate(function, site);
    }
    found->has_other_callers |= found->caller != site->caller || found->call != site->call;
    return found;
}

// The parameters take the arguments that follow the first `skipped`.
static struct activation *enter(struct function *function, const struct rule *site,
                                int64_t skipped) {
    struct activation *callee = activation_for(function, site);
    for (int i = 0; i < function->entry_count; i++) {
        const struct code_entry *entry = &function->entries[i];
        if (entry->kind != HLS_ENTRY_PARAMETER || entry->numbers[0] == 0)
            continue;
        struct pointer *argument = passed_at(site, skipped + entry->numbers[1]);
        if (argument)
            add_copy(&callee->values[entry->numbers[0]], argument);
    }
    return callee;
}

// A library is taken to call a function that it is given, with the arguments that follow. That is
// how OpenMP's regions and pthread_create's threads start.
static void call_back(const struct rule *site, struct pointer *target) {
    const struct symbol *symbol = target->block->symbol;
    if (symbol && symbol->function)
        enter(symbol->function, site, site->offset)->is_called_back = true;
}

static void allocate(const struct rule *site, const struct allocator *allocator,
                     struct pointer *result) {
    struct block *block = *APPEND(flow.allocations, flow.allocation_count) = new_block();
    *block = (struct block){.allocator = allocator, .owner = site->caller, .call = site->call};
    point_at(result, block);
    if (allocator->old_block && passed_at(site, allocator->old_block))
        add_copy(result, passed_at(site, allocator->old_block));
    if (allocator->receiver && passed_at(site, allocator->receiver))
        add_store(passed_at(site, allocator->receiver), result);
}

static void make_call(const struct rule *site, struct pointer *target) {
    struct symbol *symbol = target->block->symbol;
    struct pointer *result = &site->caller->values[site->call->numbers[HLS_CALL_RESULT]];
    if (!symbol)
        return;
    const struct allocator *allocator = allocator_named(symbol->text);
    if (allocator) {
        allocate(site, allocator, result);
    } else if (symbol->function) {
        add_copy(result, &enter(symbol->function, site, 0)->result);
    } else {
        for (int position = 1; position <= site->call->argument_count; position++)
            if (passed_at(site, position))
                add_rule(passed_at(site, position),
                         (struct rule){call_back, .offset = position, site->caller, site->call});
    }
}

const struct flow *trace_flow(const struct code *code) {
    for (int i = 0; i < code->root_count; i++)
        activate(code->roots[i], NULL);
    if (!follow_pointers())
        flow.is_complete = false;
    return &flow;
}

// Returns 0 if it is not known.
static double number_passed(const struct activation *caller, const struct code_entry *call,
                            int64_t position) {
    const struct code_entry *argument = argument_of(call, position);
    if (!argument)
        return 0;
    double factor = (double)argument->numbers[HLS_ARGUMENT_FACTOR];
    int64_t parameter = argument->numbers[HLS_ARGUMENT_PARAMETER];
    if (!parameter)
        return factor;
    if (!caller->caller || caller->is_called_back)
        return 0;
    return factor * number_passed(caller->caller, caller->call, parameter);
}

double bytes_allocated(const struct block *block) {
    double bytes = number_passed(block->owner, block->call, block->allocator->size);
    if (block->allocator->count)
        bytes *= number_passed(block->owner, block->call, block->allocator->count);
    bool repeats = block->owner->loops + block->call->numbers[HLS_CALL_LOOPS] > 0;
    for (const struct activation *above = block->owner; above; above = above->caller)
        repeats |= above->has_other_callers;
    return repeats || bytes < 0 ? 0 : bytes;
}
