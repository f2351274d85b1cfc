-- SPDX-License-Identifier: GPL-3.0-or-later
-- Puts names to the chosen objects.
INSERT INTO frames
SELECT stack, row_number() OVER (PARTITION BY stack ORDER BY position, depth) - 1,
       function, file, line, path, frame & ((1 << 48) - 1)
FROM wanted_frames JOIN source_lines USING (frame) JOIN raw_modules ON id = frame >> 48
WHERE stack IS NOT NULL
  AND NOT (is_fortran AND function IS 'main' AND position + depth > 0); -- The compiler's own.

-- The calls that a user would recognise: those with lines outside the system's code or, failing
-- that, those outside its libraries.
CREATE TEMP TABLE own_frames (stack INTEGER, position INTEGER, file, line, text,
                              PRIMARY KEY (stack, position));
INSERT INTO own_frames
SELECT stack, row_number() OVER (PARTITION BY stack ORDER BY depth), file, line,
       coalesce(basename(file) || ':' || line,
                nullif(substr(function, 1, instr(function || '(', '(') - 1), ''),
                printf('%s!0x%x', basename(module), offset))
FROM (SELECT *, rank() OVER (PARTITION BY stack ORDER BY
                                 file IS NULL OR is_system(module, file),
                                 is_system(module, NULL)) AS class
      FROM frames)
WHERE class = 1;

INSERT INTO objects
SELECT id, kind,
       CASE kind
       WHEN 'global' THEN iif(symbol GLOB '_ZN*' OR name IS NULL,
                              replace(replace(demangle(symbol), '(anonymous namespace)::', ''),
                                      '[abi:cxx11]', ''),
                              name)
       WHEN 'heap' THEN (SELECT group_concat(text, ' > ') FROM own_frames
                         WHERE stack = id AND position <= 4)
       WHEN 'stack' THEN 'locals of ' || (
           SELECT ifnull(function, printf('%s!0x%x', basename(module), offset)) FROM frames
           WHERE stack = id ORDER BY depth DESC)
       ELSE '(other memory)' END,
       CASE kind
       WHEN 'global' THEN iif(is_constant, NULL, symbol) -- Its pages are the file's.
       WHEN 'heap' THEN (
           SELECT group_concat(ifnull(basename(file) || ':' || line,
                                      printf('%s!0x%x', basename(module), offset)), ' > ')
           FROM frames WHERE stack = id) END,
       ifnull(declarations.file, first.file), ifnull(declarations.line, first.line),
       iif(kind = 'heap', id, NULL), size, blocks, copies, is_shared
FROM chosen
LEFT JOIN declarations ON kind = 'global' AND frame = json_extract(frames, '$[0]')
LEFT JOIN own_frames AS first ON first.stack = id AND first.position = 1;

INSERT INTO mappings
SELECT DISTINCT id FROM chosen JOIN raw_objects USING (key) WHERE is_mapping;
UPDATE objects SET placement = NULL WHERE id IN mappings;

INSERT INTO lifetimes
SELECT id, born, died
FROM chosen JOIN (SELECT key, min(rank), born, died FROM raw_objects GROUP BY key) USING (key)
WHERE kind = 'heap';

INSERT INTO residence
SELECT id, first_rank, scope, memory, sum(bytes) FROM raw_residence JOIN chosen USING (key)
GROUP BY id, first_rank, scope, memory;

DELETE FROM frames WHERE stack IN (SELECT id FROM chosen WHERE kind = 'stack');

INSERT INTO notes
SELECT printf('only %d of the %d ranks left data; every node needs the variables HLSRUN_RECORD and '
              || 'LD_PRELOAD, as with ''mpirun -x HLSRUN_RECORD -x LD_PRELOAD''',
              sum(nodes.ranks), run.ranks)
FROM nodes, run GROUP BY run.ranks HAVING sum(nodes.ranks) < run.ranks;

INSERT INTO notes
SELECT 'a rank allocates from too many call stacks, so its later small blocks go by their innermost call'
WHERE (SELECT max(has_cut_stacks) FROM raw_nodes);
