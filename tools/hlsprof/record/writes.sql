-- SPDX-License-Identifier: GPL-3.0-or-later
-- Merges what the ranks' call stacks did to each object. tools/collector/writes.c says how it was seen.
INSERT INTO measurements VALUES
    ('writes', 'sampled', 'by faults on protected pages; a busy loop can hide its neighbours');

INSERT INTO writes
SELECT id, action, stack, count(*), min(rank), min(start) = max(start), max(rounds),
       ifnull((SELECT is_equal FROM compared
               WHERE key = chosen.key AND phase = (SELECT max(id) FROM checks)), 0)
FROM raw_writes JOIN chosen USING (key) JOIN writers USING (site)
GROUP BY id, action, stack;

INSERT INTO disagreements
SELECT id, stack FROM raw_writes JOIN chosen USING (key) JOIN writers USING (site)
GROUP BY id, stack HAVING min(start) = max(start) AND min(past) != max(past);
