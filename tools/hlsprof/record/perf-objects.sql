-- SPDX-License-Identifier: GPL-3.0-or-later
-- Makes objects of the variables and mappings that were hit. Mappings of one name and size, as
-- ranks would make for the same purpose, are one object.
CREATE TEMP TABLE targets (
    id INTEGER PRIMARY KEY, variable, mapping, size, copies, UNIQUE (variable, mapping, size));
INSERT INTO targets
SELECT NULL, variable, mapping, size, count(DISTINCT process || ' ' || base) FROM hits
GROUP BY variable, mapping, size;

INSERT INTO objects (id, kind, name, placement, size, blocks, copies, shared)
SELECT targets.id, iif(variable, 'global', 'other'),
       CASE WHEN variable THEN name
            WHEN mapping = '' THEN '(other memory)'
            ELSE printf('%s mapping of %d KiB',
                        iif(mapping = '//anon', 'anonymous', basename(mapping)), targets.size / 1024)
       END,
       symbol, ifnull(variables.size, targets.size), 1, copies, 0
FROM targets LEFT JOIN variables ON variables.id = variable;

INSERT INTO samples
SELECT function, id, 0, domain, source, is_plain, sum(count), sum(latency), sum(events)
FROM hits JOIN targets USING (variable, mapping, size)
GROUP BY function, id, domain, source, is_plain;

INSERT INTO measurements VALUES ('latency', 'sampled', 'by perf');
