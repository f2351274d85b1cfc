// SPDX-License-Identifier: GPL-3.0-or-later
// A pointer with new targets waits in a queue to pass them to its rules, so each rule meets each
// target once. The limits below keep the work proportional to the number of rules.
#include "tools/hlsprof/advise/pointers.h"

#include "tools/hlsprof/advise/grow.h"

enum {
    MOST_TARGETS = 64,
    MOST_CELLS = 512 // `p = &p->next` in a loop would make them without end.
};

static struct pointer queue, *last_waiting = &queue;
static bool is_complete = true;

static void add_target(struct pointer *pointer, struct pointer *target) {
    for (int i = 0; i < pointer->target_count; i++)
        if (pointer->targets[i] == target)
            return;
    if (pointer->target_count == MOST_TARGETS) {
        is_complete = false;
        return;
    }
    if (!pointer->is_waiting) {
        pointer->is_waiting = true;
        pointer->next_waiting = NULL;
        last_waiting = last_waiting->next_waiting = pointer;
    }
    *APPEND(pointer->targets, pointer->target_count) = target;
}

static struct pointer *cell_at(struct block *block, int64_t offset) {
    for (int i = 0; i < block->cell_count; i++)
        if (block->cells[i]->offset == offset)
            return block->cells[i];
    if (block->cell_count == MOST_CELLS)
        return block->cells[0];
    struct pointer *cell = hls_allocate(1, sizeof *cell);
    *cell = (struct pointer){.block = block, .offset = offset};
    return *APPEND(block->cells, block->cell_count) = cell;
}

void add_rule(struct pointer *pointer, struct rule rule) {
    struct rule *kept = hls_allocate(1, sizeof *kept);
    *kept = rule;
    kept->next = pointer->rules;
    pointer->rules = kept;
    for (int i = 0; i < pointer->targets_passed; i++)
        kept->apply(kept, pointer->targets[i]);
}

void point_at(struct pointer *pointer, struct block *block) {
    add_target(pointer, cell_at(block, 0));
}

static void copy(const struct rule *rule, struct pointer *target) {
    add_target(rule->other, target);
}

void add_copy(struct pointer *to, struct pointer *from) {
    add_rule(from, (struct rule){.apply = copy, .other = to});
}

static void select_field(const struct rule *rule, struct pointer *target) {
    int64_t offset;
    if (!__builtin_add_overflow(target->offset, rule->offset, &offset))
        add_target(rule->other, cell_at(target->block, offset));
}

void add_field(struct pointer *to, struct pointer *structure, int64_t offset) {
    add_rule(structure, (struct rule){.apply = select_field, .other = to, .offset = offset});
}

static void load(const struct rule *rule, struct pointer *target) {
    add_copy(rule->other, target);
}

void add_load(struct pointer *to, struct pointer *address) {
    add_rule(address, (struct rule){.apply = load, .other = to});
}

static void store(const struct rule *rule, struct pointer *target) {
    add_copy(target, rule->other);
}

void add_store(struct pointer *address, struct pointer *from) {
    add_rule(address, (struct rule){.apply = store, .other = from});
}

bool follow_pointers(void) {
    for (struct pointer *pointer; (pointer = queue.next_waiting);) {
        while (pointer->targets_passed < pointer->target_count) {
            // Counted first, so that a rule which is added meanwhile gets it from add_rule.
            struct pointer *target = pointer->targets[pointer->targets_passed++];
            for (const struct rule *rule = pointer->rules; rule; rule = rule->next)
                rule->apply(rule, target);
        }
        pointer->is_waiting = false;
        queue.next_waiting = pointer->next_waiting;
        if (last_waiting == pointer)
            last_waiting = &queue;
    }
    return is_complete;
}
