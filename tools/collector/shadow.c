// SPDX-License-Identifier: LGPL-3.0-or-later
// Each 32 bytes of the heap have a *cell* for the block that starts there, which is enough for the
// C library's allocator. Any block that finds its cell taken goes to the tree.
#include "tools/collector/shadow.h"

#include "arch.h"
#include "runtime/job/memory.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    CELL_BYTES = 32,
    LEAST_ALIGNMENT = 8,
    SIZE_BITS = 12,
    OBJECT_BITS = 16,
    LARGEST_SMALL = (1 << SIZE_BITS) - 1,
    TRACT_BYTES = 64 << 20,
    TRACT_PAGES = TRACT_BYTES / HLS_PAGE_SIZE,
    PAGE_CELLS = HLS_PAGE_SIZE / CELL_BYTES,
    CHAINS = 1024,
};

union cell {
    struct {
        uint64_t is_live : 1;
        uint64_t start : 2;        // Within the cell, in units of LEAST_ALIGNMENT.
        uint64_t size : SIZE_BITS; // 0 for a mark.
        uint64_t object : OBJECT_BITS;
        uint64_t ordinal : 61 - SIZE_BITS - OBJECT_BITS;
    };
    uint64_t bits;
};

// The cells of an aligned range of addresses. They take memory only where they are used.
struct tract {
    uintptr_t start;
    struct tract *next;
    _Atomic bool lacks_marks;
    bool is_used[TRACT_PAGES];
    union cell cells[TRACT_BYTES / CELL_BYTES];
};

struct shadow {
    struct tract *_Atomic chains[CHAINS];
    _Atomic bool lacks_tracts;
    uint32_t object_count;
    struct object *objects[1 << OBJECT_BITS];
};

static __thread const struct tract *latest_tract; // Of the calling rank's shadow.

struct shadow *make_shadow(void) {
    return hls_allocate(1, sizeof(struct shadow));
}

static inline struct tract *tract_of(const struct shadow *shadow, uintptr_t address) {
    struct tract *tract = shadow->chains[address / TRACT_BYTES % CHAINS];
    while (tract && address - tract->start >= TRACT_BYTES)
        tract = tract->next;
    return tract;
}

// NULL if nothing has started in that page.
static inline union cell *cell_at(const struct shadow *shadow, uintptr_t address) {
    struct tract *tract = tract_of(shadow, address);
    size_t offset = address % TRACT_BYTES;
    return tract && tract->is_used[offset / HLS_PAGE_SIZE] ? &tract->cells[offset / CELL_BYTES]
                                                           : NULL;
}

static struct tract *add_tract(struct shadow *shadow, uintptr_t address) {
    struct tract *tract = mmap(NULL, sizeof *tract, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (tract == MAP_FAILED)
        return NULL;
    struct tract *_Atomic *chain = &shadow->chains[address / TRACT_BYTES % CHAINS];
    tract->start = address & -(uintptr_t)TRACT_BYTES;
    tract->next = *chain;
    tract->lacks_marks = shadow->lacks_tracts;
    *chain = tract;
    return tract;
}

static uintptr_t start_in(union cell cell, uintptr_t address) {
    return (address & -CELL_BYTES) + cell.start * (uintptr_t)LEAST_ALIGNMENT;
}

// A block that seems live has been freed by the C library.
static void clear_cell(struct ledger *ledger, union cell *cell) {
    if (cell->is_live && cell->size)
        discount_block(ledger, ledger->shadow->objects[cell->object], cell->size);
    cell->bits = 0;
}

static void clear_cells(struct ledger *ledger, uintptr_t start, uintptr_t end) {
    for (uintptr_t address = start & -CELL_BYTES; address < end;) {
        uintptr_t page_end = (address | (HLS_PAGE_SIZE - 1)) + 1;
        union cell *cell = cell_at(ledger->shadow, address);
        for (; cell && address < MIN(end, page_end); address += CELL_BYTES, cell++)
            if (cell->bits && start_in(*cell, address) - start < end - start)
                clear_cell(ledger, cell);
        address = page_end;
    }
}

// Returns the empty cell for a new block, or NULL.
static inline union cell *take_cell(struct ledger *ledger, uintptr_t start, size_t size) {
    struct tract *tract = tract_of(ledger->shadow, start) ?: add_tract(ledger->shadow, start);
    if (!tract || start % LEAST_ALIGNMENT != 0)
        return NULL;
    size_t offset = start % TRACT_BYTES;
    union cell *cell = &tract->cells[offset / CELL_BYTES];
    if (!tract->is_used[offset / HLS_PAGE_SIZE])
        cell->bits = 0; // To read it first would take two faults.
    tract->is_used[offset / HLS_PAGE_SIZE] = true;
    if (cell->bits || size > CELL_BYTES - start % CELL_BYTES)
        clear_cells(ledger, start, start + size);
    return cell->is_live ? NULL : cell;
}

bool add_small_block(struct ledger *ledger, struct object *object, uintptr_t start, size_t size) {
    struct shadow *shadow = ledger->shadow;
    if (!shadow || size > LARGEST_SMALL)
        return false;
    if (!object->number && shadow->object_count + 1 < 1 << OBJECT_BITS)
        shadow->objects[object->number = ++shadow->object_count] = object;
    union cell *cell = object->number ? take_cell(ledger, start, size) : NULL;
    if (cell)
        *cell = (union cell){{true, start % CELL_BYTES / LEAST_ALIGNMENT, size, object->number,
                              count_block(ledger, object, start, size)}};
    return cell;
}

void mark_block(struct ledger *ledger, const struct block *block) {
    if (!ledger->shadow)
        return;
    union cell *cell = take_cell(ledger, block->start, block->size);
    struct tract *tract = tract_of(ledger->shadow, block->start);
    if (cell)
        *cell = (union cell){{true, .start = block->start % CELL_BYTES / LEAST_ALIGNMENT}};
    else if (tract)
        tract->lacks_marks = true;
    else
        ledger->shadow->lacks_tracts = true;
}

// Whoever frees a block has seen its allocation, so no order is needed.
static inline bool may_start_in(const struct tract *tract, uintptr_t start) {
    const union cell *cell = &tract->cells[start % TRACT_BYTES / CELL_BYTES];
    return (union cell){.bits = __atomic_load_n(&cell->bits, __ATOMIC_RELAXED)}.is_live ||
           tract->lacks_marks;
}

__attribute__((noinline)) static bool may_start_elsewhere(uintptr_t start) {
    int index = hls_current_index();
    if (index == HLS_NO_INDEX)
        return false;
    const struct shadow *shadow = ledger_at(index)->shadow;
    if (!shadow)
        return true;
    latest_tract = tract_of(shadow, start);
    return latest_tract ? may_start_in(latest_tract, start) : shadow->lacks_tracts;
}

bool may_have_block(uintptr_t start) {
    if (latest_tract && start - latest_tract->start < TRACT_BYTES)
        return may_start_in(latest_tract, start);
    return may_start_elsewhere(start);
}

void end_in_shadow(struct ledger *ledger, uintptr_t start) {
    union cell *cell = ledger->shadow ? cell_at(ledger->shadow, start) : NULL;
    if (cell && start_in(*cell, start) == start)
        cell->is_live = false;
}

static inline void unpack(const struct shadow *shadow, union cell cell, uintptr_t address,
                          struct block *block) {
    *block = (struct block){start_in(cell, address), cell.size, shadow->objects[cell.object],
                            cell.ordinal, .is_live = cell.is_live};
}

bool find_small_block(const struct ledger *ledger, uintptr_t address, struct block *block) {
    uintptr_t at = address & -CELL_BYTES;
    while (ledger->shadow && address - at < LARGEST_SMALL + CELL_BYTES) {
        const union cell *cell = cell_at(ledger->shadow, at);
        uintptr_t page = at & -HLS_PAGE_SIZE;
        for (; cell && at >= page; at -= CELL_BYTES, cell--) {
            if (cell->bits && start_in(*cell, at) <= address) {
                unpack(ledger->shadow, *cell, at, block);
                return address - block->start < block->size;
            }
        }
        at = page - CELL_BYTES;
    }
    return false;
}

struct visit {
    size_t first, period;
    block_visitor *visitor;
    void *context;
};

static void visit_page(const struct shadow *shadow, const struct tract *tract, size_t page,
                       struct visit visit) {
    for (size_t i = page * PAGE_CELLS; i < (page + 1) * PAGE_CELLS; i++) {
        union cell cell = tract->cells[i];
        size_t ordinal = cell.ordinal;
        if (cell.is_live && cell.size &&
            (ordinal < visit.first || (ordinal & (visit.period - 1)) == 0)) {
            struct block block;
            unpack(shadow, cell, tract->start + i * CELL_BYTES, &block);
            visit.visitor(&block, visit.context);
        }
    }
}

void visit_small_blocks(const struct ledger *ledger, size_t first, size_t period,
                        block_visitor *visitor, void *context) {
    const struct shadow *shadow = ledger->shadow;
    for (int chain = 0; shadow && chain < CHAINS; chain++)
        for (const struct tract *tract = shadow->chains[chain]; tract; tract = tract->next)
            for (size_t page = 0; page < TRACT_PAGES; page++)
                if (tract->is_used[page])
                    visit_page(shadow, tract, page,
                               (struct visit){first, period, visitor, context});
}
