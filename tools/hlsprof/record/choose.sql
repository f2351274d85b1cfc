-- SPDX-License-Identifier: GPL-3.0-or-later
-- Merges the ranks' objects, and keeps those of a page or more and those with a story.
INSERT INTO nodes SELECT first_rank, ranks, host, complete FROM raw_nodes;

CREATE TEMP TABLE chosen (
    id INTEGER PRIMARY KEY, key INTEGER UNIQUE, kind, size, blocks, copies, is_shared, is_temporary,
    is_constant, symbol, frames);
INSERT INTO chosen
SELECT NULL, key, kind, max(size), max(blocks), max(copies), max(is_shared), max(is_temporary),
       is_constant, symbol, frames
FROM (SELECT key, kind, max(size / copies) AS size, max((blocks + copies - 1) / copies) AS blocks,
             sum(copies) AS copies, max(is_shared) AS is_shared, max(is_temporary) AS is_temporary,
             max(is_holder) AS is_holder, sum(loads + stores) AS misses, is_constant, symbol, frames
      FROM raw_objects GROUP BY key, node)
GROUP BY key
HAVING max(size) >= 4096 OR sum(misses) > 0 OR max(is_holder) -- RAW_UNIT
    OR key IN (SELECT key FROM raw_samples WHERE NOT is_idle)
    OR key IN (SELECT key FROM raw_writes)
ORDER BY max(size) DESC, frames;

-- What the bytes of an object of small blocks take in memory, for each byte. glibc's malloc adds 8 to
-- each block, rounds up to 16, and takes at least 32.
CREATE TEMP TABLE bulks (key INTEGER PRIMARY KEY, bulk);
INSERT INTO bulks
SELECT key, max(32, (size / blocks + 23) / 16 * 16) * 1.0 / (size / blocks) FROM chosen
WHERE kind = 'heap' AND NOT is_shared AND size / blocks BETWEEN 1 AND 1023;

-- The checks that all ranks came to.
CREATE TEMP TABLE checks (id INTEGER PRIMARY KEY, number INTEGER UNIQUE, rank, call, frames);
INSERT INTO checks
SELECT NULL, number, min(rank), call, frames FROM raw_phases
GROUP BY number HAVING count(*) = (SELECT sum(ranks) FROM nodes) ORDER BY number;

CREATE TEMP TABLE writers (stack INTEGER, site INTEGER PRIMARY KEY, frames);
INSERT INTO writers
SELECT (SELECT count(*) FROM chosen) + (SELECT count(*) FROM checks) + row_number() OVER (),
       site, frames
FROM (SELECT site, frames FROM raw_writes GROUP BY site);

-- An object's stack has its id, and those of the checks and writers follow. A sample has none.
CREATE TEMP TABLE wanted_frames AS
SELECT chosen.id AS stack, call.key AS position, call.value AS frame
FROM chosen, json_each(frames) AS call WHERE kind IN ('heap', 'stack')
UNION ALL
SELECT (SELECT count(*) FROM chosen) + checks.id, call.key, call.value
FROM checks, json_each(frames) AS call
UNION ALL
SELECT stack, call.key, call.value FROM writers, json_each(frames) AS call
UNION ALL
SELECT DISTINCT NULL, 0, frame FROM raw_samples WHERE frame != 0;

CREATE TEMP VIEW wanted_globals AS
SELECT id, json_extract(frames, '$[0]') AS frame FROM chosen WHERE kind = 'global';
