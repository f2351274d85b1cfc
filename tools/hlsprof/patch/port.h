// SPDX-License-Identifier: GPL-3.0-or-later
// Plans the port of a program from a run that was recorded with --writes.
//
// The run says which call stacks changed each object. Any statement along such a stack could be
// its `single`: from the store itself, out through its loops, to the calls that led there. Each is
// judged by what it does in the run and in the source, and the simplest that is safe is taken. A
// variable for which some change has none is left alone.
#pragma once

#include "tools/hlsprof/database.h"
#include "tools/hlsprof/patch/list.h"
#include "tools/hlsprof/patch/program.h"

// A variable, and the objects that sharing it shares.
struct family {
    int64_t id;  // In the table `members`.
    char *label; // For people.
    struct variable *variable;
    bool is_concurrent, is_trifle;
    char *obstacle; // Why it is left alone, or NULL.
};

struct object {
    char *label;
    bool is_global, is_equal, converges;
    bool is_of_library;        // Such as a stream's buffer.
    struct variable *variable; // Of a global, if its declaration was found.
    char *obstacle;            // In a source that declares or changes it.
    struct family *family;
    struct site **sites;
    size_t site_count;
};

enum action {
    ALLOCATE,
    MAP,
    WRITE,
    RECEIVE,
    FREE
};

// A call stack that changes an object.
struct site {
    struct object *object;
    enum action action;
    struct statement **frames; // In the user's sources, from the innermost.
    size_t depth;

    int ranks, lowest_rank, rounds;
    bool has_same_start;
    bool has_same_past; // The ranks had the same in the object when they first came here.
};

// A statement as the body of a `single`.
struct region {
    struct statement *statement;
    char *obstacle; // Why it cannot be one, or NULL.
    bool communicates, has_loop, tests_for_root, is_local;
    struct list shared, copied; // Variables.
    struct list adopted;        // Objects.
    struct list reached;        // Functions.
    size_t site_count;
    struct token *message;      // That all ranks printed, or NULL.
    const struct token *unseen; // A change that the run did not show, or NULL.
};

struct port {
    struct program program;
    int ranks;
    struct object *objects; // By id.
    size_t object_count;
    struct list sites, families;
    void *passages; // A tree of the sites that go through each statement.
    void *judged;   // A tree of regions.
    struct list singles;
    struct barrier {
        struct statement *statement; // That it precedes.
        struct variable *variable;
    } * barriers;
    size_t barrier_count;
};

// reading.c

// Leaves them linked, and in the order of their paths.
void read_sources(struct program *program, sqlite3 *run);

// evidence.c

void read_evidence(struct port *port, sqlite3 *run);
void add_site(struct port *port, struct site *site);

// The sites that have this statement, or one within it, among their frames.
const struct list *sites_through(const struct port *port, const struct statement *statement);

static inline bool is_shared(const struct family *family) {
    return family && !family->obstacle && !family->is_trifle;
}

// Such as "io.c:12". Never freed, like all that the port is made of.
char *place_of(const struct token *token);

char *why_unread(const struct source *source);

// families.c

void find_families(struct port *port, sqlite3 *run);

// Whether the declaration of a local does more than static storage would.
bool has_first_value(const struct declaration *local);

// Whether `T x = value;` can become `T x; x = value;`.
bool can_split(const struct statement *statement);

// How a directive before the statement can name the variable, or NULL.
char *spelling_at(const struct variable *variable, struct statement *statement);

// region.c

struct region *judge(struct port *port, struct statement *statement);
void forget_judgements(struct port *port);

// arrival.c

// Why a directive before the statement might not be met by all ranks alike, or NULL.
char *obstacle_to_directive(const struct port *port, struct statement *statement);

// slices.c

bool writes_slices(const struct site *site);

// Returns why the ranks may not write their slices at once, or NULL.
char *plan_slices(struct port *port, struct family *family, const struct site *site);

// Returns why the other ranks may not see what the root writes at this site at once, or NULL.
char *obstacle_before_exchange(struct port *port, const struct site *site);

// Returns why what MPI stores could differ in a shared copy, or NULL.
char *obstacle_to_receive(const struct site *site);

// plan.c

void plan_port(struct port *port);

// directives.c

struct edits;
void add_directives(const struct port *port, struct edits *edits);
