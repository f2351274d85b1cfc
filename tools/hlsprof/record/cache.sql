-- SPDX-License-Identifier: GPL-3.0-or-later
-- Adds up the misses. If a region was marked anywhere, a node without one counts for nothing.
INSERT INTO measurements
SELECT 'cache', 'simulated',
       iif(max(sets_per_sample) > 1, printf('1 set in %d, scaled up', max(sets_per_sample)), 'all sets')
       || iif(max(has_region), ', in the marked regions', ', over the whole run')
FROM raw_nodes;

INSERT INTO notes
SELECT 'no instrumented code ran, so only library copies were counted; build with ''hlscc --profile'''
WHERE NOT (SELECT max(is_instrumented) FROM raw_nodes);

CREATE TEMP VIEW counted_nodes AS
SELECT first_rank FROM raw_nodes WHERE has_region = (SELECT max(has_region) FROM raw_nodes);

INSERT INTO misses
SELECT id, sum(loads), sum(stores), sum(streamed) FROM raw_objects JOIN chosen USING (key)
WHERE node IN counted_nodes GROUP BY id HAVING sum(loads + stores) > 0;

-- Ranks with larger blocks have wider slices, and all are brought to the widest.
INSERT INTO slices
SELECT id, start >> widest << widest, min(((start >> widest) + 1) << widest, largest),
       sum(loads), sum(stores)
FROM (SELECT *, max(shift) OVER copies AS widest, max(largest_block) OVER copies AS largest
      FROM raw_slices WHERE node IN counted_nodes WINDOW copies AS (PARTITION BY key))
JOIN chosen USING (key) GROUP BY id, start >> widest;
