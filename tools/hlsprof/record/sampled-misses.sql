-- SPDX-License-Identifier: GPL-3.0-or-later
-- Without --cache, the loads that memory served are the misses. A sample does not say whether it is
-- part of a stream, and all count as such: their latency rises as bandwidth runs out.
INSERT INTO misses
SELECT object, sum(events), 0, sum(events) FROM samples WHERE source != 'other' GROUP BY object;

INSERT INTO measurements
SELECT 'cache', 'sampled', 'loads that waited for memory, scaled up'
WHERE EXISTS (SELECT * FROM misses);
