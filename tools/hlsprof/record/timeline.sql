-- SPDX-License-Identifier: GPL-3.0-or-later
-- Brings the readings and probes of all nodes to one axis.
CREATE TEMP TABLE origin AS
SELECT min(seconds) AS start
FROM (SELECT seconds FROM raw_readings UNION ALL SELECT seconds FROM probes);

INSERT OR IGNORE INTO readings
SELECT counter, node, seconds - start, value FROM raw_readings, origin;
UPDATE probes SET seconds = seconds - start FROM origin;

-- Few components say which of their events are states, but no sum ever falls. The kernel's and our
-- own are known, and a reading of theirs may be too high if a thread ends or wakes meanwhile.
UPDATE counters SET is_level = 1 WHERE component NOT IN ('perf_event', 'sde') AND id IN (
    SELECT counter FROM (
        SELECT counter,
               value < lag(value) OVER (PARTITION BY counter, node ORDER BY seconds) AS falls
        FROM readings)
    WHERE falls);

INSERT INTO notes
SELECT 'the counters were read only before the ranks began, so their totals say nothing'
WHERE (SELECT count(*) = count(DISTINCT counter || ' ' || node) AND count(*) > 0 FROM readings);

INSERT INTO measurements
SELECT 'counters', 'counted', 'by PAPI, summed over all ranks'
WHERE EXISTS (SELECT * FROM readings);
