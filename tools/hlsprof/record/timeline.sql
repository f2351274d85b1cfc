-- SPDX-License-Identifier: GPL-3.0-or-later
-- Brings the readings and probes of all nodes to one axis.
CREATE TEMP TABLE origin AS
SELECT min(seconds) AS start
FROM (SELECT seconds FROM raw_readings UNION ALL SELECT seconds FROM probes);

INSERT OR IGNORE INTO readings
SELECT counter, node, seconds - start, value FROM raw_readings, origin;
UPDATE probes SET seconds = seconds - start FROM origin;

-- Few components say which of their events are states, but no sum ever falls. Only our own time of
-- waiting may, by the moment that it takes to read.
UPDATE counters SET is_level = 1 WHERE name != 'sde:::HLS::WAIT_TIME' AND id IN (
    SELECT counter FROM (
        SELECT counter,
               value < lag(value) OVER (PARTITION BY counter, node ORDER BY seconds) AS falls
        FROM readings)
    WHERE falls);

INSERT INTO measurements
SELECT 'counters', 'counted', 'by PAPI, summed over all ranks'
WHERE EXISTS (SELECT * FROM readings);
