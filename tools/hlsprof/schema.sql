-- SPDX-License-Identifier: GPL-3.0-or-later
-- A recorded run. SQLite keeps the comments within a statement, so they are the users' reference.
--
-- Files of every release stay readable, as tests/hlsprof/released-formats.sh checks. A new table, view or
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
    -- The hlsrun processes that left data, or the hosts of ranks that are processes.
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
    -- Those of a page or more, and those that have misses or `writes` or point to a heap block.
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

CREATE TABLE mappings (
    -- The heap objects that come from mmap. A `single` shares one only if it uses malloc instead.
    object INTEGER PRIMARY KEY REFERENCES objects
);

CREATE TABLE lifetimes (
    -- Of the heap objects, on the lowest rank that has each. Any other object lives throughout. Two
    -- objects never live together if one has `died` no later than the other is `born`.
    object INTEGER PRIMARY KEY REFERENCES objects,
    born REAL NOT NULL,       -- Its first block came so many seconds after the node began.
    died REAL                 -- Its last block went, or NULL if one remained.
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
    bytes INTEGER NOT NULL,   -- Equal and in memory, on one rank, with what malloc adds to small blocks.
    saved INTEGER NOT NULL,   -- In the whole job, by one copy per node, while the object lives. So
                              -- these do not add up; `headline` has what all save together.
    variable INTEGER REFERENCES objects, -- The object itself, or a global that leads to it, or NULL.
    "pragma" TEXT,            -- To follow that variable's declaration.
    single TEXT               -- To precede the code that writes it.
);

CREATE TABLE twins (
    -- What other ranks have in place of an object of `sharing`: the same contents, from other calls.
    object INTEGER NOT NULL REFERENCES objects,
    twin INTEGER NOT NULL REFERENCES objects,
    PRIMARY KEY (object, twin)
) WITHOUT ROWID;

CREATE TABLE peaks (
    -- With --share: the most memory that the private objects of a node's ranks take at once.
    node INTEGER PRIMARY KEY REFERENCES nodes,
    recorded INTEGER NOT NULL,
    with_pragmas INTEGER NOT NULL,   -- With one copy of each object that is 'common' or 'converges'.
    with_auto_share INTEGER NOT NULL -- Under hlsshare with --scope node.
);

CREATE VIEW headline AS
    -- The job's peak, and how far each way to share would lower it. It has no row if ranks were not
    -- compared, or if HLS 0.1 recorded the run.
    SELECT * FROM (SELECT sum(recorded) AS peak,
                          sum(recorded - with_pragmas) AS saved_by_pragmas,
                          sum(recorded - with_auto_share) AS saved_by_auto_share FROM peaks)
    WHERE peak IS NOT NULL;

CREATE TABLE growth (
    -- With --share: how each rank's memory rose and fell, from one of its moments to the next. A
    -- moment is the end of a phase, or a height from which memory was about to fall.
    node INTEGER NOT NULL REFERENCES nodes,
    rank INTEGER NOT NULL,
    phase INTEGER NOT NULL,   -- In `phases`, or one more than the last if the job ended early.
    moment INTEGER NOT NULL,  -- Counts on each rank.
    object INTEGER REFERENCES sharing, -- NULL for all others together.
    bytes INTEGER NOT NULL    -- Negative for a fall.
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

CREATE TABLE writes (
    -- With --writes: the calls that were seen to change each object, shareable or not. Only the
    -- user's own program and libraries are watched, and no local variables. A 'write' is a store or a
    -- read from a file. A 'receive' is any store by MPI; for a message, its call may be the one that
    -- waited, or the sender's. realloc is a 'free' and an 'allocate'.
    object INTEGER NOT NULL REFERENCES objects,
    action TEXT NOT NULL CHECK (action IN ('allocate', 'map', 'write', 'receive', 'free')),
    stack INTEGER NOT NULL,   -- In `frames`.
    ranks INTEGER NOT NULL,   -- That did so, or for a 'receive' whose copy was written.
    lowest_rank INTEGER NOT NULL,
    same_start INTEGER NOT NULL, -- 1 if they all began at the same byte.
    rounds INTEGER NOT NULL,  -- In how many stretches between two collectives, at least.
    is_equal INTEGER NOT NULL -- 1 if the object ended equal on all ranks, however small it is.
);

CREATE TABLE disagreements (
    -- The writes before whose first store, at the same byte, the ranks had different contents in the
    -- object. Up to 64 of its pages are compared.
    object INTEGER NOT NULL REFERENCES objects,
    stack INTEGER NOT NULL
);

CREATE TABLE sources (
    -- With --writes: the files that the program and the user's libraries were compiled from, with
    -- those of their own headers that the debug information names.
    file TEXT PRIMARY KEY
);

CREATE TABLE seats (
    -- The ranks of the first node, each with the numbers of its instances of three scopes.
    rank INTEGER PRIMARY KEY,
    numa INTEGER NOT NULL,
    cache INTEGER NOT NULL,   -- The last one.
    core INTEGER NOT NULL
);

CREATE TABLE memories (
    -- The memories of the first node.
    memory INTEGER PRIMARY KEY, -- As the kernel numbers them.
    size INTEGER NOT NULL,
    kind TEXT,
    numa INTEGER              -- The instance to which it is local, if that has a rank.
);

CREATE TABLE residence (
    -- Where the blocks of 128 KiB or more were on the first node when they were freed or the job
    -- ended. Estimated from 64 pages of each of an object's first 256 blocks.
    object INTEGER NOT NULL REFERENCES objects,
    first_rank INTEGER NOT NULL, -- Of those that have this copy.
    scope TEXT,               -- NULL for private data.
    memory INTEGER NOT NULL,
    bytes INTEGER NOT NULL
);

CREATE TABLE counters (
    -- With --counters: the PAPI events.
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    component TEXT NOT NULL,
    unit TEXT NOT NULL,
    is_level INTEGER NOT NULL -- 1 for a state, such as power; 0 for a sum since the start.
);

CREATE TABLE readings (
    counter INTEGER NOT NULL REFERENCES counters,
    node INTEGER NOT NULL REFERENCES nodes,
    seconds REAL NOT NULL,    -- Since the first reading or probe of the job.
    value REAL NOT NULL,
    PRIMARY KEY (counter, node, seconds)
) WITHOUT ROWID;

CREATE TABLE samples (
    -- With --latency: sampled accesses. Those that are alike may share a row.
    function TEXT NOT NULL,
    object INTEGER NOT NULL REFERENCES objects,
    node INTEGER NOT NULL REFERENCES nodes,
    domain INTEGER NOT NULL,  -- The NUMA domain of the processor.
    source TEXT NOT NULL CHECK (source IN ('local', 'remote', 'other')), -- Two are of memory.
    is_plain INTEGER NOT NULL, -- 1 if they hit the TLB, were not locked, and were not of PMEM or CXL.
    count INTEGER NOT NULL,
    latency INTEGER,          -- Their sum, in the processor's unit; NULL for simulated misses.
    events INTEGER NOT NULL   -- That they stand for.
);

CREATE TABLE idle_latencies (
    -- Of one load, in the unit of `samples`.
    node INTEGER NOT NULL REFERENCES nodes,
    source TEXT NOT NULL,
    latency REAL NOT NULL,
    PRIMARY KEY (node, source)
);

CREATE TABLE probes (
    -- With --latency where loads cannot be sampled: the time of one load from memory.
    node INTEGER NOT NULL REFERENCES nodes,
    seconds REAL,             -- As in `readings`, or NULL before the job.
    nanoseconds REAL NOT NULL
);
