-- SPDX-License-Identifier: GPL-3.0-or-later
-- The entries of tools/collector/raw.h. A frame is a module's id above an offset, as it is there,
-- but with ids that hold for the whole job.
CREATE TEMP TABLE raw_nodes (
    first_rank INTEGER PRIMARY KEY, ranks, host, complete, job_ranks, sets_per_sample,
    is_instrumented, has_region, has_cut_stacks, has_begun, is_process);
CREATE TEMP TABLE raw_modules (id INTEGER PRIMARY KEY, identity UNIQUE, path, is_program, is_users);
CREATE TEMP TABLE raw_objects (
    key INTEGER, node INTEGER, rank INTEGER, kind, is_shared, is_temporary, copies, size, blocks,
    is_holder, is_constant, loads, stores, streamed, symbol, frames, -- A JSON array.
    is_mapping, has_unlisted_blocks, born, died);
CREATE TEMP TABLE raw_pointers (holder INTEGER, held INTEGER, PRIMARY KEY (holder, held));
CREATE TEMP TABLE raw_phases (number INTEGER, rank INTEGER, call, frames);
CREATE TEMP TABLE raw_digests (
    key INTEGER, rank INTEGER, phase INTEGER, node INTEGER, bytes,
    sample_plain, sample_translated, sample_masked, whole_plain, whole_translated, whole_masked,
    PRIMARY KEY (key, rank, phase)) WITHOUT ROWID;
CREATE TEMP TABLE raw_parts (key INTEGER, node INTEGER, start, stop, bytes, plain, translated);
CREATE TEMP TABLE raw_blocks (key INTEGER, rank INTEGER, plain INTEGER, masked INTEGER);
CREATE TEMP TABLE raw_chunks ( -- One that hlsshare cannot merge has no fingerprint.
    key INTEGER, node INTEGER, rank INTEGER, epoch, bytes, fingerprint INTEGER);
CREATE TEMP TABLE raw_moments (
    rank INTEGER, moment INTEGER, node INTEGER, collective, PRIMARY KEY (rank, moment));
CREATE TEMP TABLE raw_growth (key INTEGER, rank INTEGER, moment INTEGER, bytes);
CREATE TEMP TABLE raw_writes (
    key INTEGER, action, site INTEGER, rank INTEGER, start, past, rounds, frames);
CREATE TEMP TABLE raw_slices (
    key INTEGER, node INTEGER, shift, largest_block, start, loads, stores);
CREATE TEMP TABLE raw_residence (key INTEGER, first_rank, scope, memory, bytes);
CREATE TEMP TABLE raw_readings (counter, node, seconds, value);
CREATE TEMP TABLE raw_samples (
    key INTEGER, frame INTEGER, node, domain, source, is_plain, is_idle, count, latency, events);

-- What libdw says. `depth` counts the calls that were inlined at a frame.
CREATE TEMP TABLE source_lines (
    frame INTEGER, depth INTEGER, function, file, line, is_fortran, PRIMARY KEY (frame, depth));
CREATE TEMP TABLE functions (start INTEGER PRIMARY KEY, stop, symbol); -- As frames.
CREATE TEMP TABLE declarations (frame INTEGER PRIMARY KEY, name, file, line, is_fortran);
