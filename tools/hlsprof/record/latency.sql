-- SPDX-License-Identifier: GPL-3.0-or-later
-- Names the samples, and takes the idle latencies from those of the collector's own loads.
INSERT INTO samples
SELECT name, id, node, domain, source, is_plain, sum(count), sum(latency), sum(events)
FROM (SELECT *, ifnull((SELECT ifnull(function, basename(path)) FROM source_lines, raw_modules
                        WHERE frame = raw_samples.frame AND id = frame >> 48 ORDER BY depth DESC),
                       '(unknown)') AS name
      FROM raw_samples WHERE NOT is_idle)
JOIN chosen USING (key) GROUP BY name, id, node, domain, source, is_plain, latency IS NULL;

INSERT INTO idle_latencies
SELECT node, source, total(latency) / sum(count) FROM raw_samples
WHERE is_idle AND is_plain AND source != 'other' GROUP BY node, source HAVING sum(count) >= 25;

INSERT INTO measurements
SELECT 'latency', iif(is_probed, 'estimated', 'sampled'),
       iif(is_probed, 'by a probe thread, for the whole machine', 'by the processor')
FROM (SELECT EXISTS (SELECT * FROM probes) AS is_probed);

INSERT INTO notes
SELECT 'idle memory gave too few samples to compare with, so some verdicts are missing'
WHERE EXISTS (SELECT * FROM samples WHERE latency IS NOT NULL AND is_plain AND source = 'local'
              AND node NOT IN (SELECT node FROM idle_latencies WHERE source = 'local'));

INSERT INTO notes
SELECT 'the job ended before the probe had run five times; record a longer one'
WHERE EXISTS (SELECT * FROM probes) AND (SELECT count(seconds) FROM probes) < 5;
