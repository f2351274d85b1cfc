-- SPDX-License-Identifier: GPL-3.0-or-later
-- Adds one sample. The parameters are its function, process, address, processor, source, plainness,
-- latency and period.
INSERT INTO hits
SELECT ?1, variable, ifnull(name, ''), ifnull(stop - start, 0), ?2,
       iif(variable, (SELECT max(start) FROM images WHERE process = ?2 AND start <= ?3), ifnull(start, 0)),
       ifnull((SELECT domain FROM domains WHERE processor = ?4), 0), ?5, ?6, 1, ?7, ?8
FROM (SELECT ifnull((
          SELECT (SELECT iif(?3 - image.start < start + size, id, 0) FROM variables
                  WHERE path = image.path AND start <= ?3 - image.start ORDER BY start DESC)
          FROM images AS image WHERE process = ?2 AND start <= ?3 ORDER BY start DESC), 0) AS variable)
LEFT JOIN mappings ON variable = 0 AND process = ?2 AND ?3 < stop
     AND start = (SELECT max(start) FROM mappings WHERE process = ?2 AND start <= ?3)
WHERE true
ON CONFLICT (function, variable, mapping, size, process, base, domain, source, is_plain)
DO UPDATE SET count = count + 1, latency = latency + ?7, events = events + ?8
