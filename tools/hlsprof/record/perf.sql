-- SPDX-License-Identifier: GPL-3.0-or-later
-- What `perf script` says, on its way to the tables of the schema.
CREATE TEMP TABLE domains (processor INTEGER PRIMARY KEY, domain);
CREATE TEMP TABLE mappings (process, start, stop, name, PRIMARY KEY (process, start)) WITHOUT ROWID;

-- Where the first byte of a program or library is mapped. Each rank has a clone.
CREATE TEMP TABLE images (process, start, path, PRIMARY KEY (process, start)) WITHOUT ROWID;
CREATE TEMP TABLE variables (
    id INTEGER PRIMARY KEY, path, start, size, symbol, name, UNIQUE (path, start));

-- `variable` is 0 for an address in none, which goes by its mapping. `base` is where that or the
-- variable's image starts.
CREATE TEMP TABLE hits (
    function, variable, mapping, size, process, base, domain, source, is_plain,
    count, latency, events,
    PRIMARY KEY (function, variable, mapping, size, process, base, domain, source, is_plain)
) WITHOUT ROWID;
