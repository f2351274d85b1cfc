-- SPDX-License-Identifier: GPL-3.0-or-later
-- Finds each node's peak as it was, and as it would be with each way to share. Ranks do not wait for
-- each other between two phases, so all are taken to be at their highest there at once.
CREATE TEMP TABLE moments (rank INTEGER, moment INTEGER, node INTEGER, phase INTEGER,
                           PRIMARY KEY (rank, moment));
INSERT INTO moments
SELECT rank, moment, node,
       ifnull((SELECT min(id) FROM checks WHERE number >= collective), ifnull(last_phase, 0) + 1)
FROM raw_moments, job;

UPDATE raw_growth SET bytes = CAST(bytes * bulk AS INTEGER) FROM bulks WHERE bulks.key = raw_growth.key;

-- With pragmas each rank is charged its part of the one copy.
CREATE TEMP TABLE ported (key INTEGER PRIMARY KEY, object);
INSERT OR IGNORE INTO ported
SELECT key, object FROM sharing JOIN chosen ON id = object WHERE verdict != 'parts'
UNION ALL
SELECT key, object FROM twins JOIN chosen ON id = twin;

INSERT INTO growth
SELECT node, rank, phase, moment, object, sum(bytes)
FROM raw_growth JOIN moments USING (rank, moment) LEFT JOIN ported USING (key)
GROUP BY rank, moment, object HAVING sum(bytes) != 0;

-- hlsshare keeps one of all equal chunks on a node. Each object is taken to have the part that it
-- could spare at its end from the start, or from when the ranks came to agree. Zeros save nothing:
-- hlsshare waits a second before it drops them, and most are written again and again.
CREATE TEMP TABLE mergeable (key INTEGER, rank INTEGER, part, first_moment, PRIMARY KEY (key, rank));
WITH holders AS (
    SELECT node, fingerprint, count(DISTINCT rank) AS ranks FROM raw_chunks
    GROUP BY node, fingerprint),
chunks AS (
    SELECT *, ranks * count(*) OVER (PARTITION BY fingerprint, rank, epoch) AS copies
    FROM raw_chunks LEFT JOIN holders USING (node, fingerprint))
INSERT INTO mergeable
SELECT key, rank, total(bytes * (1 - 1.0 / copies)) / sum(bytes),
       (SELECT min(moment) FROM moments WHERE rank = chunks.rank AND phase > (
            SELECT ifnull(max(last_unequal), 0) FROM ended WHERE key = chunks.key AND is_equal))
FROM chunks GROUP BY key, rank;

-- hlsshare stops merging new data once it has lost 8 MiB more than a rank holds at most. It forgets
-- 10 MB of that in a second. See least_age in runtime/share/helper/pace.c.
WITH events AS (
    SELECT key, born AS time, 0 AS lost FROM chosen JOIN lifetimes ON object = id
    UNION ALL
    SELECT NULL, died, size * min(1, 2 * part) FROM chosen JOIN lifetimes ON object = id
    JOIN (SELECT key, avg(part) AS part FROM mergeable GROUP BY key) USING (key)
    WHERE died > 0 AND part > 0),
losses AS (
    SELECT key, sum(lost) OVER (ORDER BY time)
                - 1e7 * (time - min(iif(lost > 0, time, NULL)) OVER (ORDER BY time)) AS loss
    FROM events),
heights AS (SELECT sum(bytes) OVER (PARTITION BY rank ORDER BY moment) AS height FROM raw_growth)
DELETE FROM mergeable
WHERE key IN (SELECT key FROM losses WHERE loss > (SELECT max(height) FROM heights) + (8 << 20));

-- What grows right after these calls is taken to have come from another rank. It merges at once, and
-- until the ranks agree, the sender is charged the one copy.
CREATE TEMP VIEW deliveries AS
SELECT id + 1 FROM checks WHERE call IN ('MPI_Bcast', 'MPI_Allgather', 'MPI_Allgatherv');

-- hlsshare merges in batches of 1 to 4 MiB, so each rank is 2.5 MiB behind.
WITH gains AS (
    SELECT rank, moment, max(moment, first_moment) AS agreement, bytes * part AS lasting,
           iif(bytes > 0 AND phase IN deliveries, bytes * min(1, part * ranks / max(ranks - 1, 1)), 0) AS early
    FROM raw_growth JOIN mergeable USING (key, rank) JOIN moments USING (rank, moment)
    JOIN nodes ON first_rank = node),
steps AS (
    SELECT rank, moment, bytes AS recorded,
           bytes * (key IN (SELECT key FROM ported)) AS ported, 0 AS merged
    FROM raw_growth
    UNION ALL
    SELECT rank, moment, 0, 0, early FROM gains
    UNION ALL
    SELECT rank, agreement, 0, 0, lasting - early FROM gains
    UNION ALL
    SELECT rank, moment, 0, 0, 0 FROM moments),
levels AS (
    SELECT rank, moment, sum(sum(recorded)) OVER past AS recorded,
           sum(sum(ported)) OVER past AS ported, sum(total(merged)) OVER past AS merged
    FROM steps GROUP BY rank, moment WINDOW past AS (PARTITION BY rank ORDER BY moment)),
of_ranks AS (
    SELECT node, phase, max(recorded) AS recorded,
           max(recorded - ported + ported / ranks) AS with_pragmas,
           max(recorded - max(merged - (5 << 19), 0)) AS with_auto_share
    FROM levels JOIN moments USING (rank, moment) JOIN nodes ON first_rank = node
    GROUP BY rank, phase),
of_nodes AS (
    SELECT node, sum(recorded) AS recorded, sum(with_pragmas) AS with_pragmas,
           sum(with_auto_share) AS with_auto_share
    FROM of_ranks GROUP BY node, phase)
INSERT INTO peaks
SELECT node, max(recorded), max(with_pragmas), CAST(max(with_auto_share) AS INTEGER)
FROM of_nodes, job WHERE job.ranks > 1 AND last_phase IS NOT NULL GROUP BY node;
