-- SPDX-License-Identifier: GPL-3.0-or-later
-- What the reports derive from a run's readings and samples.

-- Each counter at up to 240 even steps, summed over the nodes: a level as it is, and a sum as its
-- rate per second. `seconds` is the middle of the step.
CREATE TEMP TABLE timeline AS
WITH RECURSIVE
series AS (
    SELECT counter, node, count(*) AS count, max(seconds) AS length
    FROM readings GROUP BY counter, node),
axis AS (SELECT max(length) AS length, min(240, max(count) - 1) AS steps FROM series),
edges (step, seconds) AS (
    SELECT 0, 0
    UNION ALL SELECT step + 1, length * (step + 1) / steps FROM edges, axis WHERE step < steps),
heights AS (
    SELECT s.counter, step, e.seconds,
           total(a.value + ifnull((b.value - a.value) * (e.seconds - a.seconds)
                                  / (b.seconds - a.seconds), 0)) AS value
    FROM series s, edges e
    LEFT JOIN readings a ON (a.counter, a.node) = (s.counter, s.node) AND a.seconds = (
        SELECT max(seconds) FROM readings
        WHERE counter = s.counter AND node = s.node AND seconds <= e.seconds)
    LEFT JOIN readings b ON (b.counter, b.node) = (s.counter, s.node) AND b.seconds = (
        SELECT min(seconds) FROM readings
        WHERE counter = s.counter AND node = s.node AND seconds > e.seconds)
    GROUP BY s.counter, step)
SELECT * FROM (
    SELECT counter, step, (seconds + lag(seconds) OVER steps) / 2 AS seconds,
           iif(is_level, value,
               max(0, value - lag(value) OVER steps) / (seconds - lag(seconds) OVER steps)) AS value
    FROM heights JOIN counters ON id = counter WINDOW steps AS (PARTITION BY counter ORDER BY step))
WHERE step > 0;

-- The nodes' last values, or for a level their peaks. `value` is from the row with the maximum.
CREATE TEMP VIEW totals AS
SELECT counter, sum(value) AS total
FROM (SELECT counter, max(iif(is_level, value, seconds)), value
      FROM readings JOIN counters ON id = counter GROUP BY counter, node)
GROUP BY counter;

-- The probe's medians, which ignore the laps that an interrupt has stretched.
CREATE TEMP TABLE machine_latency (node INTEGER PRIMARY KEY, idle, busy, relative);
WITH medians AS (
    SELECT node, is_idle, avg(nanoseconds) AS median
    FROM (SELECT node, seconds IS NULL AS is_idle, nanoseconds, count(*) OVER laps AS count,
                 row_number() OVER (laps ORDER BY nanoseconds) AS position
          FROM probes WINDOW laps AS (PARTITION BY node, seconds IS NULL))
    WHERE count >= 5 AND position IN ((count + 1) / 2, count / 2 + 1) GROUP BY node, is_idle)
INSERT INTO machine_latency
SELECT node, idle.median, busy.median, busy.median / idle.median
FROM medians idle JOIN medians busy USING (node) WHERE idle.is_idle AND NOT busy.is_idle;

CREATE TEMP TABLE thresholds AS
SELECT 25 AS least_samples, 5 AS least_in_domain, 1.25 AS high_latency, 0.5 AS high_imbalance;

-- After Helm and Taura. A simulated miss has no latency of its own, and takes the machine's.
CREATE TEMP TABLE contention AS
WITH by_domain AS (
    SELECT function, object, node, sum(count) AS samples,
           total(count * (source = 'local')) / sum(count) AS local_ratio,
           sum(relatives) AS relatives, sum(count * (relatives IS NOT NULL)) AS timed
    FROM (SELECT s.*, iif(s.latency IS NULL, count * relative, s.latency / i.latency) AS relatives
          FROM samples s LEFT JOIN idle_latencies i USING (node, source)
                         LEFT JOIN machine_latency USING (node)
          WHERE is_plain AND source != 'other')
    GROUP BY function, object, node, domain),
by_node AS (
    SELECT function, object, sum(samples) AS samples, sum(relatives) AS relatives,
           sum(timed) AS timed,
           max(local_ratio) FILTER (WHERE samples >= least_in_domain)
           - min(local_ratio) FILTER (WHERE samples >= least_in_domain) AS imbalance
    FROM by_domain, thresholds GROUP BY function, object, node),
by_pair AS (
    SELECT function, object, sum(samples) AS samples, sum(timed) AS timed,
           sum(relatives) / sum(timed) AS relative, ifnull(max(imbalance), 0) AS imbalance
    FROM by_node GROUP BY function, object)
SELECT function, object, samples, relative, imbalance,
       CASE WHEN timed < least_samples THEN NULL
            WHEN relative <= high_latency THEN 'none'
            WHEN imbalance < high_imbalance THEN 'bandwidth'
            ELSE 'placement' END AS verdict
FROM by_pair, thresholds WHERE samples >= least_samples;

-- Worst first: by the time that the loads waited beyond the idle latency.
CREATE TEMP VIEW remedies AS
SELECT contention.*, name,
       CASE WHEN verdict = 'bandwidth' THEN
                'Move it to a faster kind of memory'
                || iif(placement IS NULL, '.', ', with this line in a placement file:')
            WHEN verdict = 'placement' AND shared AND kind = 'global' THEN
                'Interleave it if it is often written. Otherwise narrow its scope:'
            WHEN verdict = 'placement' AND shared THEN
                'Interleave it, or give numa scope to the variable whose single allocates it.'
            WHEN verdict = 'placement' THEN
                'Interleave it, as numactl --interleave=all does, or give each NUMA domain a copy '
                || 'with numa scope.'
       END AS remedy,
       CASE WHEN verdict = 'bandwidth' THEN placement || ' @ high_bw'
            WHEN verdict = 'placement' AND shared AND kind = 'global' THEN
                iif(file LIKE '%.f' OR file LIKE '%.f__', '!$hls', '#pragma hls')
                || ' numa(' || name || ')'
       END AS line
FROM contention JOIN objects ON id = object
ORDER BY remedy IS NULL, samples * (ifnull(relative, 1) - 1) DESC, samples DESC, object;
