// SPDX-License-Identifier: LGPL-3.0-or-later
// Answers two questions from the steps of a program: what may a `single` change, and do the ranks
// that skip it read that afterwards? The runtime asks about all files, and the plugin, which is
// linked with this folder too, about the one that it compiles.
#pragma once

#include "runtime/flow/steps.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct hls_program;
struct hls_effects;

struct hls_program *hls_new_program(const struct hls_file *const *files, size_t count);
void hls_free_program(struct hls_program *program);

// Returns NULL if no file has the `single` with that symbol.
struct hls_effects *hls_new_effects(const struct hls_program *program, uint64_t single);
void hls_free_effects(struct hls_effects *effects);

// Points to the places that the statement may change and no clause covers, and returns their count.
size_t hls_changed_places(const struct hls_effects *effects, const struct hls_place **places);

// What to assume of code that is in none of the files.
enum hls_doubt {
    HLS_SURELY,   // It writes whatever it can reach.
    HLS_PROBABLY, // It writes what it is handed, unless that is const.
    HLS_POSSIBLY, // It reads.
};

// Returns a step with which another rank may read the place's old value, or NULL.
const struct hls_step *hls_stale_read(const struct hls_effects *effects,
                                      const struct hls_place *place, enum hls_doubt doubt);

// The same for ranks that rewrite the place only in part. Just loads at known offsets count.
bool hls_has_stale_load(const struct hls_effects *effects, struct hls_place bytes,
                        enum hls_doubt doubt);

// Whether `outer` overlaps `inner`, or a pointer that leads to it.
bool hls_place_leads_to(const struct hls_place *outer, const struct hls_place *inner);

#ifdef __cplusplus
}
#endif
