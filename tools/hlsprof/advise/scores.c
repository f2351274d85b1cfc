// SPDX-License-Identifier: GPL-3.0-or-later
// Proximity scores, after Patil, Mueller, Ionkov and Lang. Two accesses a and b to different
// objects in one scope give each of the objects
//
//     p(a, b) * 10^loop_depth / 2^conditional_depth * (op(a) * pattern(a) + op(b) * pattern(b))
//
// The scope of an access is the innermost loop that moves its address, which may be a caller's. In
// the loops inside that one it hits the cache. An access with no other to pair with takes itself.
#include "runtime/job/tree.h"
#include "tools/hlsprof/advise/grow.h"
#include "tools/hlsprof/advise/objects.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    FARTHEST_PAIR = 200, // In accesses. It keeps generated code from taking quadratic time.
    DEEPEST = 50,
};

struct movement {
    enum hls_pattern pattern;
    int activation; // With `loop`, the scope.
    int64_t loop, depth;
};

// An access, as far as it goes to one object.
struct use {
    struct object *object;
    struct movement movement;
    int activation;
    const struct code_entry *access;
    int64_t conditions;
    double share;  // 1 over the number of objects that the pointer may lead to.
    double weight; // op * pattern
    bool is_paired;
};

struct pair {
    struct object *objects[2];
    double proximity;
};

struct scoring {
    const struct weights *weights;
    struct use *uses;
    int use_count;
    void *pairs;
};

// Of an access or an argument. A parameter moves it as the caller's deepest loop moves that.
static struct movement movement_of(const struct activation *activation,
                                   const struct code_entry *entry) {
    const int64_t *numbers = entry->numbers;
    struct movement own = {numbers[HLS_MOTION_PATTERN], activation->number,
                           numbers[HLS_MOTION_LOOP], activation->loops + numbers[HLS_MOTION_DEPTH]};
    if (!numbers[HLS_MOTION_PARAMETERS])
        return own;
    struct movement found = {HLS_PATTERN_STILL};
    for (int i = 0; activation->arguments && i < activation->call->argument_count; i++) {
        struct movement passed = activation->arguments[i];
        int64_t position = activation->call[i + 1].numbers[HLS_ARGUMENT_POSITION];
        if ((numbers[HLS_MOTION_PARAMETERS] & HLS_PARAMETER_BIT(position)) &&
            passed.pattern != HLS_PATTERN_STILL &&
            (HLS_COMPARE(passed.depth, found.depth) ?: HLS_COMPARE(passed.pattern, found.pattern)) >
                0)
            found = passed;
    }
    if (found.pattern != HLS_PATTERN_STILL)
        found.pattern = MAX(found.pattern, own.pattern);
    return found;
}

static void find_arguments(struct activation *callee) {
    if (!callee->call || callee->is_called_back)
        return;
    callee->arguments = hls_allocate(callee->call->argument_count, sizeof *callee->arguments);
    for (int i = 0; i < callee->call->argument_count; i++)
        callee->arguments[i] = movement_of(callee->caller, &callee->call[i + 1]);
}

static void add_uses(struct scoring *scoring, const struct activation *activation,
                     const struct code_entry *access) {
    const struct pointer *address = &activation->values[access->numbers[HLS_MOTION_VALUE]];
    struct movement movement = movement_of(activation, access);
    bool writes = access->numbers[HLS_ACCESS_WRITES];
    int first = scoring->use_count;
    for (int i = 0; movement.pattern != HLS_PATTERN_STILL && i < address->target_count; i++) {
        struct object *object = address->targets[i]->block->object;
        for (int j = first; j < scoring->use_count; j++)
            object = scoring->uses[j].object == object ? NULL : object;
        if (!object)
            continue;
        object->accesses[writes][movement.pattern]++;
        object->deepest_loop = MAX(object->deepest_loop, movement.depth);
        *APPEND(scoring->uses, scoring->use_count) = (struct use){
            object,
            movement,
            activation->number,
            access,
            activation->conditions + access->numbers[HLS_ACCESS_CONDITIONS],
            .weight = (writes ? scoring->weights->write : 1) *
                      scoring->weights->patterns[movement.pattern],
        };
    }
    for (int i = first; i < scoring->use_count; i++)
        scoring->uses[i].share = 1.0 / (scoring->use_count - first);
}

static int compare_scopes(const struct use *a, const struct use *b) {
    return HLS_COMPARE(a->movement.activation, b->movement.activation)
               ?: HLS_COMPARE(a->movement.loop, b->movement.loop);
}

static int by_scope(const void *left, const void *right) {
    const struct use *a = left, *b = right;
    return compare_scopes(a, b) ?: HLS_COMPARE(a->activation, b->activation) ?: HLS_COMPARE(a->access, b->access);
}

static int compare_pairs(const void *left, const void *right) {
    return memcmp(left, right, sizeof((struct pair){0}.objects));
}

static void bring_closer(struct scoring *scoring, struct object *a, struct object *b,
                         double score) {
    struct pair wanted = {{a, b}, 0}, *pair = hls_find(&wanted, &scoring->pairs, compare_pairs);
    if (!pair) {
        pair = hls_allocate(1, sizeof *pair);
        *pair = wanted;
        hls_insert(pair, &scoring->pairs, compare_pairs);
    }
    pair->proximity += score;
    if (pair->proximity > a->proximity) {
        a->proximity = pair->proximity;
        a->partner = b;
    }
}

static double frequency_of(const struct use *a, const struct use *b) {
    return pow(10, (double)MIN(a->movement.depth, DEEPEST)) /
           exp2((double)MIN(MAX(a->conditions, b->conditions), DEEPEST));
}

static void score_pair(struct scoring *scoring, struct use *a, struct use *b) {
    bool is_one_expression =
        a != b && a->activation == b->activation &&
        a->access->numbers[HLS_ACCESS_EXPRESSION] == b->access->numbers[HLS_ACCESS_EXPRESSION];
    double factor = (is_one_expression ? scoring->weights->same_expression : 1) *
                    frequency_of(a, b) * a->share * (a == b ? 1 : b->share);
    double score = factor * (a->weight + b->weight);
    a->is_paired = b->is_paired = true;
    a->object->score += score;
    a->object->own_score += factor * a->weight;
    if (a == b)
        return;
    b->object->score += score;
    b->object->own_score += factor * b->weight;
    bring_closer(scoring, a->object, b->object, score);
    bring_closer(scoring, b->object, a->object, score);
}

static bool are_alternatives(const struct use *a, const struct use *b) {
    return a->activation == b->activation && a->access == b->access;
}

void score_objects(const struct flow *flow, const struct weights *weights) {
    struct scoring scoring = {.weights = weights};
    for (int i = 0; i < flow->activation_count; i++) {
        struct activation *activation = flow->activations[i];
        find_arguments(activation);
        for (int j = 0; j < activation->function->entry_count; j++)
            if (activation->function->entries[j].kind == HLS_ENTRY_ACCESS)
                add_uses(&scoring, activation, &activation->function->entries[j]);
    }
    if (scoring.use_count == 0)
        return;
    struct use *end = scoring.uses + scoring.use_count;
    qsort(scoring.uses, scoring.use_count, sizeof *scoring.uses, by_scope);
    for (struct use *a = scoring.uses; a < end; a++) {
        for (struct use *b = a + 1; b < end && b - a <= FARTHEST_PAIR && compare_scopes(a, b) == 0;
             b++)
            if (a->object != b->object && !are_alternatives(a, b))
                score_pair(&scoring, a, b);
        if (!a->is_paired)
            score_pair(&scoring, a, a);
    }
    tdestroy(scoring.pairs, free);
    free(scoring.uses);
}
