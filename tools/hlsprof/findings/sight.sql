-- SPDX-License-Identifier: GPL-3.0-or-later
-- How much of the program's accesses a simulation of the caches saw. One row.
--
-- Code built without --profile is not seen. It shows in objects that are in memory but had no miss.
-- A heap block that fits in the cache proves nothing, since it may lie where a freed one did; nor
-- does a run that counted only some regions.
CREATE TEMP TABLE sight AS
WITH used AS (
    SELECT name, total(bytes) AS bytes,
           id NOT IN (SELECT object FROM misses)
           AND (kind = 'global' OR size / blocks > (SELECT max(size) FROM caches)) AS is_unseen
    FROM residence JOIN objects ON id = object
    WHERE placement IS NOT NULL AND EXISTS (
        SELECT * FROM measurements m WHERE m.name = 'cache' AND detail LIKE '%over the whole run')
    GROUP BY id HAVING 2 * total(bytes) >= size)
SELECT *, is_blind OR unseen_part >= 1.0 / 3 AS is_too_poor
FROM (SELECT EXISTS (SELECT * FROM notes WHERE text LIKE 'no instrumented code ran%') AS is_blind,
             (SELECT name FROM used WHERE is_unseen ORDER BY bytes DESC) AS unseen_name,
             (SELECT ifnull(total(bytes * is_unseen) / sum(bytes), 0) FROM used) AS unseen_part);
