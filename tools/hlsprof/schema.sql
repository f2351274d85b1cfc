-- SPDX-License-Identifier: GPL-3.0-or-later
-- A recorded run. SQLite keeps the comments within a statement, so they are the users' reference.
--
-- Files of every release stay readable, as tests/hlsprof/released-formats.sh checks. A new table or
-- column keeps the version, and readers must do without it; a change of meaning raises
-- SCHEMA_VERSION in database.h.

CREATE TABLE run (
    -- One row. Sizes in all tables are in bytes.
    command TEXT NOT NULL,
    started TEXT NOT NULL,    -- UTC, as in 2024-01-31T12:00:00Z.
    seconds REAL NOT NULL,
    status INTEGER NOT NULL,  -- As a shell gives it.
    partial INTEGER NOT NULL, -- 1 if a node's data ends early or is missing.
    ranks INTEGER NOT NULL,
    hls_version TEXT NOT NULL -- That recorded it.
);

CREATE TABLE measurements (
    -- What was recorded, and how its figures came about.
    name TEXT PRIMARY KEY,    -- The option of `record`, without dashes.
    method TEXT NOT NULL CHECK (method IN ('counted', 'sampled', 'simulated', 'estimated')),
    detail TEXT NOT NULL
);

CREATE TABLE notes (
    -- What a reader should know before trusting the figures, each with its remedy.
    text TEXT PRIMARY KEY
);

CREATE TABLE nodes (
    -- The hlsrun processes that left data: usually one for each host.
    first_rank INTEGER PRIMARY KEY,
    ranks INTEGER NOT NULL,
    host TEXT NOT NULL,
    complete INTEGER NOT NULL -- 0 if its data ends early.
);

CREATE TABLE frames (
    -- Call stacks. An inlined call has a frame too.
    stack INTEGER NOT NULL,
    depth INTEGER NOT NULL,   -- 0 is the innermost.
    function TEXT,
    file TEXT,                -- With `line`, NULL without debug information.
    line INTEGER,
    module TEXT NOT NULL,
    offset INTEGER NOT NULL,  -- In the module, of the call's last byte.
    PRIMARY KEY (stack, depth)
) WITHOUT ROWID;

CREATE TABLE objects (
    -- Those of a page or more, those with misses, and those that point to a heap block.
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('global', 'heap', 'stack', 'other')),
    name TEXT NOT NULL,       -- For people.
    placement TEXT,           -- What stands before '@' in a placement file, or NULL if nothing can.
                              -- Calls that are on the same lines have the same.
    file TEXT,                -- Of the declaration, or of the innermost call.
    line INTEGER,
    stack INTEGER,            -- Of a heap object, in `frames`.
    size INTEGER NOT NULL,    -- Of one copy, at its largest. All blocks of a heap object count.
    blocks INTEGER NOT NULL,  -- The most that one copy had at a time; 1 for a global.
    copies INTEGER NOT NULL,  -- On the node that has the most.
    shared INTEGER NOT NULL   -- 1 for HLS data.
);

CREATE TABLE misses (
    -- With --cache: last-level misses, summed over all ranks.
    object INTEGER PRIMARY KEY REFERENCES objects,
    loads INTEGER NOT NULL,
    stores INTEGER NOT NULL,
    streamed INTEGER NOT NULL DEFAULT 0 -- Of both, those that a prefetcher would foresee.
);

CREATE TABLE slices (
    -- The misses in the bytes [start, stop) of each block of a large object, which is how a
    -- placement file counts them. `start` is a multiple of 4096. A slice that had no miss has no row.
    object INTEGER NOT NULL REFERENCES objects,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    loads INTEGER NOT NULL,
    stores INTEGER NOT NULL,
    PRIMARY KEY (object, start)
) WITHOUT ROWID;

CREATE TABLE caches (
    -- The simulated caches of each node's first rank.
    node INTEGER NOT NULL REFERENCES nodes,
    level INTEGER NOT NULL,
    size INTEGER NOT NULL,
    ways INTEGER NOT NULL,
    ranks INTEGER NOT NULL,   -- That share it.
    PRIMARY KEY (node, level)
);

CREATE TABLE phases (
    -- With --share: the stretches of the run. Each ends at a call where the ranks were compared.
    id INTEGER PRIMARY KEY,   -- From 1, in order.
    collective INTEGER,       -- The call's number among the collectives of all ranks; NULL for the end.
    call TEXT NOT NULL,
    stack INTEGER             -- In `frames`, on the lowest rank.
);

CREATE TABLE sharing (
    -- The objects that ended equal on all ranks, wholly or in part.
    object INTEGER PRIMARY KEY REFERENCES objects,
    verdict TEXT NOT NULL CHECK (verdict IN ('common', 'converges', 'parts')),
    since INTEGER NOT NULL REFERENCES phases, -- It was equal from the end of this phase on.
    bytes INTEGER NOT NULL,   -- Equal and in memory, on one rank.
    saved INTEGER NOT NULL,   -- In the whole job, by one copy per node.
    variable INTEGER REFERENCES objects, -- The object itself, or a global that leads to it, or NULL.
    "pragma" TEXT,            -- To follow that variable's declaration.
    single TEXT               -- To precede the code that writes it.
);

CREATE TABLE changes (
    -- The phases in which the objects of `sharing` were allocated or written.
    object INTEGER NOT NULL REFERENCES sharing,
    phase INTEGER NOT NULL REFERENCES phases,
    PRIMARY KEY (object, phase)
) WITHOUT ROWID;

CREATE TABLE equal_parts (
    -- The bytes [start, stop) that were equal, where the verdict is 'parts'.
    object INTEGER NOT NULL REFERENCES sharing,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    PRIMARY KEY (object, start)
) WITHOUT ROWID;
