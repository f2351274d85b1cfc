// SPDX-License-Identifier: 0BSD
// The contract between compiled programs and libhls. The plugin emits it, hls-relax recognises
// it and the runtime serves it. Users keep their objects, so nothing here changes its meaning:
// additions raise HLS_ABI_VERSION, and the runtime reads every earlier version.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define HLS_ABI_VERSION 2
#define HLS_VARIABLE_MAGIC 0x56534c48u // "HLSV"
#define HLS_MAX_LEVEL 5

// A scope with its level: `cache level(n)` is HLS_SCOPE_CACHE + n - 1, and likewise for `numa`.
enum hls_scope {
    HLS_SCOPE_NODE,
    HLS_SCOPE_SOCKET,
    HLS_SCOPE_CORE,
    HLS_SCOPE_LAST_CACHE,
    HLS_SCOPE_CACHE,
    HLS_SCOPE_NUMA = HLS_SCOPE_CACHE + HLS_MAX_LEVEL,
    HLS_SCOPE_COUNT = HLS_SCOPE_NUMA + HLS_MAX_LEVEL,
};

enum hls_variable_flag {
    HLS_VARIABLE_CONCURRENT = 1,
};

enum hls_single_flag {
    HLS_SINGLE_NOWAIT = 1,
    HLS_SINGLE_LOCAL = 2, // The clause has no list.
};

// State that a library keeps for each rank, and what is its handle.
enum hls_sequence {
    HLS_SEQUENCE_NONE,
    HLS_SEQUENCE_STREAM, // A FILE *
    HLS_SEQUENCE_DESCRIPTOR,
    HLS_SEQUENCE_UNIT,
    HLS_SEQUENCE_RAND, // The generators have the handle 0.
    HLS_SEQUENCE_RAND48,
    HLS_SEQUENCE_RANDOM_NUMBER,
    HLS_SEQUENCE_FORTRAN_RAND,
    HLS_SEQUENCE_LISTING,     // A DIR *
    HLS_SEQUENCE_ENVIRONMENT, // One variable. Its name, which may go on with "=".
    HLS_SEQUENCE_TOKENS,      // The rest have the handle 0.
    HLS_SEQUENCE_HASH_TABLE,
    HLS_SEQUENCE_DIRECTORY,
    HLS_SEQUENCE_LOCALE,
    HLS_SEQUENCE_OPTIONS,
    HLS_SEQUENCE_NUMBER,        // A descriptor, in a call to which its position is nothing.
    HLS_SEQUENCE_SHARED_NUMBER, // One that was read from an HLS variable.
};

enum hls_use {
    HLS_USE_ADVANCE,
    HLS_USE_SET, // To a state that owes nothing to the old one.
    HLS_USE_OPEN,
    HLS_USE_CLOSE,
    HLS_USE_LOOK,
};

struct hls_file; // In flow/steps.h, which is part of this contract.

// What a program holds in place of a variable, under the variable's symbol with this suffix.
#define HLS_DESCRIPTOR_SUFFIX ".hls"
struct hls_variable {
    void *address; // The rank's instance, set by hls_attach. Accesses load this slot.
    uint32_t magic;
    uint32_t version;
    uint64_t size;
    uint64_t alignment;
    uint8_t scope;
    uint8_t kind;   // Of memory; 0 is `default`.
    uint8_t policy; // 0 is `preferred`.
    uint8_t flags;
    uint32_t reserved;
    const char *name;
    const void *image; // The first `size` bytes' initial value, or NULL for zeros.
};

// What a field of a type is. From POINTER to DESCRIPTOR it points to `size` bytes or a multiple,
// which have the fields `inner`.
enum hls_field_kind {
    HLS_FIELD_END,
    HLS_FIELD_INLINE,         // `count` such elements, in place.
    HLS_FIELD_POINTER,        // To one.
    HLS_FIELD_ELEMENTS,       // To one, or to a block that is full of them.
    HLS_FIELD_NODE,           // To one that begins a block. Else it is to a container's own header.
    HLS_FIELD_RANGE,          // To those that end where the next word points.
    HLS_FIELD_BASE,           // To one that is polymorphic.
    HLS_FIELD_DESCRIPTOR,     // gfortran's, of an array of rank `count`.
    HLS_FIELD_FUNCTION,       // A pointer to one.
    HLS_FIELD_VIRTUAL_TABLE,  // Likewise.
    HLS_FIELD_ERROR_CATEGORY, // Likewise.
    HLS_FIELD_CLOSURE,        // A std::function.
};

// A file has one table of these, since version 2. It holds lists, each of which ends with END and
// goes by the index of its first field. That at 0 is empty.
struct hls_field {
    uint64_t kind;
    uint64_t offset;
    uint64_t count;
    uint64_t size;
    uint64_t inner;
    uint64_t may_be_unset; // Then a pointer to private data is a mistake only if it is followed.
};

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

// Fills the variable's slot, making the instance if this rank is its first. Every file that
// defines or uses the variable calls it from its earliest constructor, with the scope that it
// declared; the job stops if that is not the definition's.
void hls_attach(struct hls_variable *variable, uint32_t declared_scope);

// Bracket the code that initialises the HLS variable at `address`. The first rank of the
// instance gets true and must call the second function; later ones wait for that and get false.
bool hls_initialize(const void *address);
void hls_initialize_done(const void *address);

// Bracket the constructor of the C++ object at `address`, likewise. After one that has not
// succeeded the next rank tries. Every rank that has passed the definition calls hls_release where
// its exit would destroy the object, and the last of the instance to exit runs the destructor.
bool hls_construct(const void *address);
void hls_construct_done(const void *address, bool succeeded);
void hls_set_destructor(const void *address, void (*destructor)(void *), void *argument);
void hls_release(void *address);

// Returns true on the rank that runs the statement. That rank calls hls_statement_ends if it comes
// to the statement's end, and hls_single_done however it leaves. `first` is the address of the
// first variable listed, `sum` that of all their addresses, and `site` is "file:line".
bool hls_enter_single(uint32_t scope, uint32_t flags, const void *first, uintptr_t sum,
                      const char *names, const char *site);
void hls_statement_ends(void);
void hls_single_done(void);

// How code of version 1 enters. It does not call hls_statement_ends.
bool hls_single(uint32_t scope, const void *first, const char *site);
bool hls_single_nowait(uint32_t scope, const void *first, const char *site);

// For `copyprivate`. The rank that ran the statement gets room for a copy of each value, and from
// hls_allocate_outside on its malloc is what it was before the region. The others look the copies
// up by their order. A second `single` destroys and withdraws them.
void *hls_offer_value(uint64_t size);
void hls_allocate_outside(void);
void *hls_offered_value(uint32_t scope, uint32_t number, uint64_t size, const char *name);
void hls_withdraw_values(void);

// Each compiled file calls the first two as it is loaded and unloaded, and the third beside each
// call that uses a sequence. Its references are weak, so a file without pragmas needs no libhls.
void hls_add_file(const struct hls_file *file);
void hls_remove_file(const struct hls_file *file);
void hls_use_sequence(uint32_t kind, uintptr_t handle, uint32_t use, const char *site);

// Called in this order around a statement: for each local that it must not change, as in struct
// hls_private; with the region's symbol; and after it for each variable of a clause, which may hold
// the handle of a sequence of that kind.
void hls_watch_local(uint64_t symbol, uint64_t offset, uint64_t size, void *address,
                     const char *name);
void hls_watch_statement(uint64_t single, uint32_t flags);
void hls_leave_local(void *variable, uint32_t kind);
void hls_check_statement(void);

// Bit s of `scopes` is set when a listed variable has scope s.
void hls_barrier(uint32_t scopes, const char *site);

// Say where the pointers are in the HLS variable at `address`, which is declared at `site`, and in
// an object of `size` bytes whose virtual table, or a std::function whose manager, is `key`.
void hls_set_shape(const void *address, const struct hls_field *table, uint64_t first,
                   const char *site);
void hls_add_dynamic_type(const void *key, const struct hls_field *table, uint64_t first,
                          uint64_t size);

// Says that shared data may point to these private bytes, which are the same for every rank.
void hls_add_constant(const void *start, uint64_t size);

// Set by the first hls_attach. Until then no pointer needs hls_own_function. Programs refer to it
// weakly, since the linker would otherwise give each a copy.
extern bool hls_has_variables;

// Maps an address in any rank's clone of a module to the calling rank's clone, and returns every
// other value unchanged. Stops the job if the rank has no clone of that module.
void *hls_own_function(void *function);

// Maps a std::type_info to the clone of the rank that constructed the polymorphic `object`.
const void *hls_type_for_object(const void *type, const void *object);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop
