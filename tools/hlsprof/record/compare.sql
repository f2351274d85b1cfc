-- SPDX-License-Identifier: GPL-3.0-or-later
-- Compares the ranks' digests. tools/collector/share.c says how they were taken.
CREATE TEMP TABLE job AS
SELECT sum(ranks) AS ranks, (SELECT max(id) FROM checks) AS last_phase,
       (SELECT max(number) FROM checks) AS last_number
FROM nodes;

CREATE TEMP TABLE compared (key INTEGER, phase INTEGER, is_everywhere, is_equal, is_alike, has_data,
                            bytes, PRIMARY KEY (key, phase));
INSERT INTO compared
SELECT key, checks.id, count(*) = job.ranks,
       count(*) = job.ranks
       AND (min(sample_plain) = max(sample_plain) OR min(sample_translated) = max(sample_translated))
       AND (min(whole_plain) IS max(whole_plain) OR min(whole_translated) = max(whole_translated)),
       count(*) = job.ranks
       AND min(sample_masked) = max(sample_masked) AND min(whole_masked) IS max(whole_masked),
       max(ifnull(whole_plain, sample_plain) != 0), max(bytes)
FROM raw_digests JOIN checks ON number = phase, job GROUP BY key, checks.id;

-- An object that some ranks lack may hold what those have allocated in other lines. It is matched
-- as a whole, or else block by block. Either way by its bytes, or by those apart from its pointers.
CREATE TEMP TABLE holdings AS
WITH lopsided AS (
    SELECT key FROM compared JOIN chosen USING (key), job
    WHERE phase = last_phase AND NOT is_everywhere AND has_data AND kind = 'heap'
          AND NOT is_temporary),
items AS (
    SELECT key, rank, 0 AS block, whole_plain AS plain, whole_masked AS masked FROM raw_digests, job
    WHERE key IN lopsided AND phase = last_number AND whole_plain != 0
    UNION ALL
    SELECT key, rank, rowid, plain, masked FROM raw_blocks WHERE key IN lopsided)
SELECT key, rank, block, plain AS hash, 0 AS is_masked FROM items
UNION ALL
SELECT key, rank, block, masked, 1 FROM items WHERE masked != plain;

-- Pointers count as equal only if all that they lead to is held by every rank.
CREATE TEMP VIEW universal_hashes AS
SELECT hash FROM holdings, job GROUP BY hash HAVING count(DISTINCT rank) = job.ranks;
CREATE TEMP VIEW doubtful_holders AS
SELECT holder FROM raw_pointers JOIN compared ON key = held, job
WHERE phase = last_phase AND has_data AND NOT is_equal
      AND key NOT IN (SELECT key FROM holdings WHERE hash IN universal_hashes);
DELETE FROM holdings WHERE is_masked AND key IN doubtful_holders;

-- The leader is the object of the lowest rank.
CREATE TEMP TABLE matches AS
WITH leaders AS (
    SELECT hash, min(rank), key AS leader FROM holdings WHERE hash IN universal_hashes GROUP BY hash),
items AS (
    SELECT key, rank, block, min(leader) AS leader FROM holdings LEFT JOIN leaders USING (hash)
    GROUP BY key, rank, block),
copies AS (
    SELECT key, max(block = 0 AND leader IS NOT NULL)
                OR (max(block) > 0 AND min(block = 0 OR leader IS NOT NULL)
                    AND key NOT IN (SELECT key FROM raw_objects WHERE has_unlisted_blocks))
                AS is_matched
    FROM items GROUP BY key, rank),
matched AS (SELECT key FROM copies GROUP BY key HAVING min(is_matched))
SELECT DISTINCT key, leader FROM items WHERE key IN matched AND leader IN matched;

-- A match holds from the phase on in which the last of its objects got its final contents.
WITH settled AS (
    SELECT leader, max(phase) AS phase
    FROM (SELECT leader, min(checks.id) AS phase
          FROM matches JOIN raw_digests AS earlier USING (key) JOIN checks ON number = earlier.phase
          JOIN raw_digests AS last ON (last.key, last.rank) = (earlier.key, earlier.rank), job
          WHERE last.phase = last_number AND last.sample_masked = earlier.sample_masked
          GROUP BY leader, earlier.key, earlier.rank)
    GROUP BY leader)
UPDATE compared SET is_equal = 1 FROM matches JOIN settled USING (leader)
WHERE matches.key = compared.key AND compared.phase >= settled.phase;

-- What points to matched objects differs only in that.
UPDATE compared SET is_equal = 1
WHERE is_alike AND key NOT IN (SELECT holder FROM doubtful_holders)
      AND key IN (SELECT holder FROM raw_pointers WHERE held IN (SELECT key FROM matches));
