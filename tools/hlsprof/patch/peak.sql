-- SPDX-License-Identifier: GPL-3.0-or-later
-- The job's peak, and its fall with one copy per node of the families in `ported`. It is reckoned
-- as the headline is, in record/peaks.sql.
WITH steps AS (
    SELECT node, rank, phase, moment, bytes,
           bytes * ifnull(object IN (SELECT object FROM members WHERE family IN ported), 0) AS shared
    FROM growth
    UNION ALL -- The end of each phase, in which a rank's memory may not have changed.
    SELECT node, rank, phases.id, 1 << 62, 0, 0 FROM (SELECT DISTINCT node, rank FROM growth), phases),
levels AS (
    SELECT node, rank, phase, sum(bytes) OVER past AS level, sum(shared) OVER past AS shared
    FROM steps WINDOW past AS (PARTITION BY rank ORDER BY phase, moment)),
of_ranks AS (
    SELECT node, phase, max(level) AS before, max(level - shared + shared / ranks) AS after
    FROM levels JOIN nodes ON first_rank = node GROUP BY rank, phase),
of_nodes AS (
    SELECT node, sum(before) AS before, sum(after) AS after FROM of_ranks GROUP BY node, phase)
SELECT sum(before), sum(before - after)
FROM (SELECT max(before) AS before, max(after) AS after FROM of_nodes GROUP BY node)
