-- SPDX-License-Identifier: GPL-3.0-or-later
-- Gives each object that compare.sql has found equal its verdict, its saving and its pragma.
INSERT INTO measurements VALUES
    ('share', 'sampled', 'last contents were compared whole, and earlier ones at some collectives');
UPDATE measurements SET detail = 'contents were compared at some collectives, large ones in part'
WHERE name = 'share' AND (SELECT partial FROM run);

INSERT INTO notes
SELECT 'one rank has nobody to share with; record with two or more' FROM run WHERE ranks = 1;
INSERT INTO notes
SELECT 'no two ranks ran on the same node, so sharing saves nothing in this job' FROM run
WHERE ranks > 1 AND (SELECT max(ranks) FROM nodes) = 1;

INSERT INTO phases
SELECT id, nullif(number, (1 << 31) - 1), call,
       iif(frames = '[]', NULL, (SELECT count(*) FROM chosen) + id)
FROM checks;

-- The private objects at the last check, but for the small ones that installed libraries keep for
-- themselves.
CREATE TEMP TABLE ended (id INTEGER PRIMARY KEY, key INTEGER UNIQUE, kind, size, is_equal,
                         has_data, bytes, first_phase, last_unequal);
INSERT INTO ended
SELECT id, key, kind, size, is_equal, has_data, min(bytes, size),
       (SELECT min(phase) FROM compared WHERE key = chosen.key),
       (SELECT max(phase) FROM compared WHERE key = chosen.key AND NOT is_equal)
FROM chosen JOIN compared USING (key)
WHERE phase = (SELECT max(id) FROM checks) AND NOT is_temporary AND NOT is_shared
      AND (SELECT sum(ranks) FROM nodes) > 1
      AND (size >= 1 << 20 OR EXISTS (
           SELECT * FROM json_each(frames) JOIN raw_modules ON raw_modules.id = value >> 48
           WHERE is_users));

INSERT INTO sharing (object, verdict, since, bytes, saved)
SELECT id, iif(last_unequal, 'converges', 'common'), ifnull(last_unequal + 1, first_phase), bytes,
       iif(key IN (SELECT key FROM matches), bytes * (SELECT sum(ranks - 1) FROM nodes),
           (SELECT sum(saved) FROM (
                SELECT sum(min(bytes, ended.bytes)) - max(min(bytes, ended.bytes)) AS saved
                FROM raw_digests
                WHERE key = ended.key AND phase = (SELECT max(number) FROM checks) GROUP BY node)))
FROM ended
WHERE is_equal AND has_data AND bytes >= 4096 -- RAW_UNIT
      AND (key NOT IN (SELECT key FROM matches) OR key IN (SELECT leader FROM matches));

UPDATE sharing SET bytes = CAST(bytes * bulk AS INTEGER), saved = CAST(saved * bulk AS INTEGER)
FROM chosen JOIN bulks USING (key) WHERE id = object;

INSERT INTO twins
SELECT DISTINCT object, twin.id
FROM sharing JOIN chosen ON chosen.id = object JOIN matches ON leader = chosen.key
JOIN chosen AS twin ON twin.key = matches.key WHERE twin.id NOT IN (SELECT object FROM sharing);

-- A heap object is shared through a global that leads to it by way of objects that are all equal.
-- Of several, the one declared first is taken.
WITH RECURSIVE ways (root, key) AS (
    SELECT id, key FROM ended WHERE kind = 'global' AND is_equal
    UNION
    SELECT root, held FROM ways JOIN raw_pointers ON holder = ways.key
    JOIN ended ON ended.key = held WHERE is_equal)
UPDATE sharing SET variable = root
FROM (SELECT ended.id, root, row_number() OVER (PARTITION BY key ORDER BY file, line, name) AS choice
      FROM ways JOIN ended USING (key) JOIN objects ON objects.id = root)
WHERE id = object AND choice = 1;

-- The root alone had data in these until a broadcast, so they are filled in a single.
CREATE TEMP TABLE read_by_root AS
SELECT object FROM sharing JOIN ended ON ended.id = object JOIN checks AS last ON last.id = since - 1
WHERE verdict = 'converges' AND last.call = 'MPI_Bcast' AND (
    SELECT max(rank) = 0 FROM raw_digests
    WHERE key IN (SELECT ended.key UNION SELECT key FROM matches WHERE leader = ended.key)
          AND phase <= last.number AND ifnull(whole_plain, sample_plain) != 0);

-- A pragma takes no template arguments, so a template's member goes by what follows the last colon.
WITH words AS (
    SELECT id, CASE
           WHEN name GLOB '*>::*' THEN substr(name, length(rtrim(name, replace(name, ':', ''))) + 1)
           WHEN name IN ('/__BLNK__/', '__BLNK__') THEN '//'
           ELSE name END AS word
    FROM objects),
spelled AS (
    SELECT object, ifnull((SELECT word FROM words WHERE id = variable), 'POINTER') AS word,
           max(verdict = 'converges' AND object NOT IN read_by_root)
               OVER (PARTITION BY ifnull(variable, object)) AS is_concurrent,
           iif(coalesce(declarations.is_fortran,
                        (SELECT max(is_fortran) FROM source_lines
                         WHERE frame = (SELECT json_extract(frames, '$[0]') FROM chosen
                                        WHERE id = object)),
                        symbol GLOB '__*_MOD_*' OR symbol = '__BLNK__'),
               '!$hls', '#pragma hls') AS lead
    FROM sharing LEFT JOIN chosen ON id = variable
    LEFT JOIN declarations ON frame = json_extract(frames, '$[0]'))
UPDATE sharing
SET "pragma" = printf('%s node(%s)%s', lead, word, iif(is_concurrent, ' concurrent', '')),
    single = printf('%s single(%s)', lead, word)
FROM spelled WHERE spelled.object = sharing.object;

-- If only whole hashes show a change, it may have been in any phase between them.
INSERT INTO changes
WITH seen AS (
    SELECT object, raw_digests.rank, checks.id AS phase, sample_plain AS sample, whole_plain AS whole
    FROM sharing JOIN ended ON ended.id = object JOIN raw_digests USING (key)
    JOIN checks ON number = raw_digests.phase)
SELECT object, phase
FROM (SELECT *, lag(sample, 1, 0) OVER history AS earlier FROM seen
      WINDOW history AS (PARTITION BY object, rank ORDER BY phase))
WHERE sample != earlier
UNION
SELECT object, checks.id
FROM (SELECT *, lag(phase, 1, 0) OVER history AS earlier_phase,
             whole != lag(whole, 1, 0) OVER history
             AND sample = lag(sample, 1, 0) OVER history AS is_hidden
      FROM seen WHERE whole IS NOT NULL WINDOW history AS (PARTITION BY object, rank ORDER BY phase))
JOIN checks ON checks.id > earlier_phase AND checks.id <= phase
WHERE is_hidden;

CREATE TEMP TABLE equal_slices AS
SELECT id AS object, start, min(stop, size) AS stop, max(raw_parts.bytes) AS bytes,
       sum(raw_parts.bytes) - max(raw_parts.bytes) * count(DISTINCT node) AS saved
FROM raw_parts JOIN ended USING (key) WHERE NOT is_equal
GROUP BY id, start, raw_parts.stop
HAVING count(*) = (SELECT sum(ranks) FROM nodes)
       AND (min(plain) = max(plain) OR min(translated) = max(translated));

INSERT INTO sharing (object, verdict, since, bytes, saved)
SELECT object, 'parts', (SELECT max(id) FROM checks), sum(bytes), max(sum(saved), 0)
FROM equal_slices GROUP BY object HAVING sum(bytes) >= 65536;

-- Slices that touch are joined: within such a run, the bytes left out before each are the same.
INSERT INTO equal_parts
SELECT object, min(start), max(stop)
FROM (SELECT *, stop - sum(stop - start) OVER (PARTITION BY object ORDER BY start) AS left_out
      FROM equal_slices WHERE object IN (SELECT object FROM sharing))
GROUP BY object, left_out;
