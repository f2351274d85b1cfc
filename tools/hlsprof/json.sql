-- SPDX-License-Identifier: GPL-3.0-or-later
-- What `report --json` prints. An aggregate takes its rows in the order of the query under it.
WITH stacks AS (
    SELECT stack, json_group_array(json_object(
               'function', function, 'file', file, 'line', line, 'module', module, 'offset', offset
           )) AS frames
    FROM (SELECT * FROM frames ORDER BY stack, depth) GROUP BY stack
)
SELECT json_object(
    'version', (SELECT * FROM pragma_user_version), 'hls_version', hls_version,
    'command', command, 'started', started, 'seconds', seconds, 'status', status,
    'partial', json(iif(partial, 'true', 'false')), 'ranks', ranks,
    'measurements', (SELECT json_group_object(name, json_object('method', method, 'detail', detail))
                     FROM measurements),
    'notes', (SELECT json_group_array(text) FROM notes),
    'headline', json((
        SELECT json_object('peak', peak, 'saved_by_pragmas', saved_by_pragmas,
                           'saved_by_auto_share', saved_by_auto_share)
        FROM headline)),
    'findings', (
        SELECT json_group_array(json_object(
            'topic', topic, 'subject', subject, 'gain', gain,
            'lines', (SELECT json_group_array(json_object('style', style, 'text', text))
                      FROM finding_lines WHERE finding = findings.id)))
        FROM findings),
    'missed_cache', (SELECT text FROM missed_cache),
    'nodes', (
        SELECT json_group_array(json_object(
            'host', host, 'first_rank', first_rank, 'ranks', ranks,
            'complete', json(iif(complete, 'true', 'false')),
            'caches', (SELECT json_group_array(json_object(
                           'level', level, 'size', size, 'ways', ways, 'ranks', caches.ranks))
                       FROM caches WHERE node = first_rank)))
        FROM nodes),
    'phases', (
        SELECT json_group_array(json_object(
            'id', id, 'collective', collective, 'call', call, 'stack', json(frames)))
        FROM phases LEFT JOIN stacks USING (stack)),
    'seats', (
        SELECT json_group_array(json_object('rank', rank, 'numa', numa, 'cache', cache, 'core', core))
        FROM seats),
    'memories', (
        SELECT json_group_array(json_object('memory', memory, 'size', size, 'kind', kind, 'numa', numa))
        FROM memories),
    'residence', (
        SELECT json_group_array(json_object(
            'object', object, 'first_rank', first_rank, 'scope', scope, 'memory', memory,
            'bytes', bytes))
        FROM residence),
    'counters', (
        SELECT json_group_array(json_object(
            'name', name, 'component', component, 'unit', unit,
            'is_level', json(iif(is_level, 'true', 'false')), 'total', total,
            'timeline', (SELECT json_group_array(json_array(round(seconds, 4), value))
                         FROM timeline WHERE counter = id)))
        FROM counters JOIN totals ON counter = id),
    'probes', (
        SELECT json_group_array(json_object(
            'node', node, 'idle', idle, 'busy', busy, 'relative', relative))
        FROM machine_latency),
    'thresholds', (
        SELECT json_object('least_samples', least_samples, 'high_latency', high_latency,
                           'high_imbalance', high_imbalance)
        FROM thresholds),
    'contention', (
        SELECT json_group_array(json_object(
            'function', function, 'object', object, 'samples', samples, 'relative', relative,
            'imbalance', imbalance, 'verdict', verdict, 'remedy', remedy, 'line', line))
        FROM remedies),
    'objects', (
        SELECT json_group_array(json_object(
            'id', id, 'kind', kind, 'name', name, 'label', label, 'state', state,
            'placement', placement, 'file', file,
            'line', line, 'stack', json(frames), 'size', size, 'blocks', blocks, 'copies', copies,
            'shared', json(iif(shared, 'true', 'false')),
            'sharing', json((
                SELECT json_object(
                    'verdict', verdict, 'since', since, 'bytes', bytes, 'saved', saved,
                    'variable', variable, 'pragma', "pragma", 'single', single,
                    'changes', (SELECT json_group_array(phase) FROM changes WHERE object = id),
                    'parts', (SELECT json_group_array(json_object('start', start, 'stop', stop))
                              FROM equal_parts WHERE object = id))
                FROM sharing WHERE object = id)),
            'misses', json((
                SELECT json_object(
                    'loads', loads, 'stores', stores, 'streamed', streamed,
                    'slices', (SELECT json_group_array(json_object(
                                   'start', start, 'stop', stop, 'loads', loads, 'stores', stores))
                               FROM slices WHERE object = id))
                FROM misses WHERE object = id))))
        FROM objects JOIN labels ON labels.object = id LEFT JOIN stacks USING (stack)))
FROM run
