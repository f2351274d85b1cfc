-- SPDX-License-Identifier: GPL-3.0-or-later
-- The tables that findings.c fills, and the words that all reports have for a run's objects.

CREATE TEMP TABLE findings (
    id INTEGER PRIMARY KEY,
    topic TEXT NOT NULL, -- A measurement, or 'run'.
    subject TEXT,        -- NULL for a remark on the whole topic.
    gain TEXT);

CREATE TEMP TABLE finding_lines (
    id INTEGER PRIMARY KEY,
    finding INTEGER NOT NULL,
    style TEXT NOT NULL CHECK (style IN ('prose', 'warning', 'code', 'item')),
    text TEXT NOT NULL);
CREATE INDEX temp.lines_by_finding ON finding_lines (finding);

-- A file keeps its folder if another has the same name.
CREATE TEMP TABLE file_names (file TEXT PRIMARY KEY, text TEXT);
INSERT INTO file_names
SELECT file, iif(count(*) OVER (PARTITION BY basename(file)) > 1, file, basename(file))
FROM (SELECT file FROM frames UNION SELECT file FROM objects) WHERE file IS NOT NULL;

-- An object's name, with its file where the name alone could be taken for another's.
CREATE TEMP TABLE labels (object INTEGER PRIMARY KEY, label TEXT, state TEXT);
INSERT INTO labels
SELECT id,
       name || ifnull(iif(count(*) OVER (PARTITION BY name) > 1 AND kind = 'global'
                          OR text = file AND kind = 'heap', ' in ' || file, NULL), ''),
       CASE WHEN shared THEN 'shared'
            WHEN verdict = 'common' THEN 'equal on all ranks'
            WHEN verdict = 'converges' THEN 'ends equal'
            WHEN verdict = 'parts' THEN 'partly equal'
            WHEN id IN (SELECT twin FROM twins UNION SELECT object FROM writes WHERE is_equal) THEN 'ends equal'
            WHEN kind IN ('stack', 'other') OR size < 4096 AND id NOT IN (SELECT object FROM writes)
                 OR (SELECT max(ranks) FROM nodes) < 2
                 OR NOT EXISTS (SELECT * FROM measurements m WHERE m.name = 'share')
            THEN 'not compared'
            ELSE 'not found equal' END
FROM objects LEFT JOIN file_names USING (file) LEFT JOIN sharing ON object = id;

-- The call that ends each phase.
CREATE TEMP TABLE landmarks AS
SELECT id, call || ifnull(' #' || collective, '') || ifnull(' at ' || (
           SELECT ifnull(text || ':' || line, function) FROM frames LEFT JOIN file_names USING (file)
           WHERE frames.stack = phases.stack AND depth = 0), '') AS text
FROM phases UNION SELECT 0, 'the start';

-- One pragma shares all that its variable leads to, so those objects are advised on together.
CREATE TEMP TABLE members (
    object INTEGER PRIMARY KEY, family INTEGER, saved INTEGER, born REAL, died REAL);
INSERT INTO members
SELECT object, iif(verdict = 'parts', -object, ifnull(variable, object)), saved, ifnull(born, 0), died
FROM sharing LEFT JOIN lifetimes USING (object);
CREATE INDEX temp.members_by_family ON members (family);

-- A family saves the most that its members do at one time. Under 1% of the peak, that is a trifle.
-- Where a run has no peak, the sum of all savings stands in.
CREATE TEMP VIEW families AS
SELECT family, family < 0 AS is_partial, max(level) AS saved,
       100 * max(level) < ifnull((SELECT peak FROM headline), (SELECT sum(saved) FROM members)) AS is_trifle
FROM (SELECT family, sum(change) OVER (PARTITION BY family ORDER BY time, step) AS level
      FROM (SELECT family, born AS time, 1 AS step, saved AS change FROM members UNION ALL
            SELECT family, died, iif(died > born, 0, 2), -saved FROM members WHERE died IS NOT NULL))
GROUP BY family;

-- Imported samples do not say which cache they missed.
CREATE TEMP VIEW missed_cache AS
SELECT ifnull((SELECT printf('the level %d cache (%s)', level, size_text(size)) FROM caches
               ORDER BY node, level DESC), 'the last cache') AS text;
