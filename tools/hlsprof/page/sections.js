// SPDX-License-Identifier: GPL-3.0-or-later
// The sections of the page. `run` is what json.sql makes. Each section returns its elements, or
// none if the run has nothing for it.

/** @typedef {Object<string, any>} Entry */

const MOST_CARDS = 6;
const MOST_RESIDENTS = 5;

/** @type {Entry} */
const run = JSON.parse(document.getElementById('run').textContent);
/** @type {Map<number, Entry>} */
const objects = new Map(run.objects.map(object => [object.id, object]));

/** @type {(object: Entry) => number} */
const missesOf = object => object.misses ? object.misses.loads + object.misses.stores : 0;
/** @type {(object: Entry) => string|null} */
const lineOf = object => object.file && `${object.file.split('/').pop()}:${object.line}`;
/** @type {<T>(items: T[], value: (item: T) => number) => T[]} */
const ranked = (items, value) =>
    items.filter(item => value(item) > 0).sort((a, b) => value(b) - value(a));
/** @type {(cards: HTMLElement[]) => HTMLElement} */
const deck = cards => make('div.cards', ...cards);

const missing = ranked(run.objects, missesOf);
const allMisses = sumOf(missing, missesOf);
/** @type {Column<Entry>} */
const nameColumn = {
    title: 'Object',
    value: object => object.name,
    style: () => 'name'
};

/** @type {(name: string) => HTMLElement} */
function method(name) {
    const {method, detail} = run.measurements[name];
    return make('p.faint', `${method[0].toUpperCase()}${method.slice(1)}: ${detail}.`);
}

/** @type {(group: Entry[]) => HTMLElement} For the objects that one pragma shares. */
function sharingCard(group) {
    const {sharing} = group[0];
    const variable = objects.get(sharing.variable);
    const names = group.slice(0, 3).map(object => object.name).join(', ');
    const at = variable?.file ? ' at ' + lineOf(variable) : '';
    const where = variable ? `After the declaration of ${variable.name}${at}:` :
                             'Make its pointer static or global, and after that add:';
    const when = sharing.verdict === 'common' ?
        'Before each statement that allocates, writes or frees it:' :
        'Only if ranks write separate parts and then exchange them. Where all write the same:';
    return make('div.card',
                make('p.gain', `Save ${sizeText(sumOf(group, object => object.sharing.saved))}`),
                make('h3', 'Share ', make('code', names),
                     group.length > 3 && ` and ${group.length - 3} more`),
                make('p', where), make('pre', sharing.pragma), make('p', when),
                make('pre', sharing.single));
}

/** @type {(pair: Entry) => HTMLElement} */
function contentionCard(pair) {
    const name = objects.get(pair.object).name;
    return make(
        'div.card', make('p.gain', `Wait up to ${percentText(1 - 1 / pair.relative)} less`),
        make('h3', make('code', name), ' in ', make('code', pair.function)),
        make('p',
             `Loads take ${ratioText(pair.relative)} times as long as when idle. ${pair.remedy}`),
        pair.line && make('pre', pair.line));
}

/** @type {(object: Entry) => HTMLElement} */
function missesCard(object) {
    return make('div.card',
                make('p.gain', `Speed up ${percentText(missesOf(object) / allMisses)} of misses`),
                make('h3', 'Place ', make('code', object.name)),
                make('p', 'On a machine with faster memory, this plans what fits there:'),
                make('pre', 'hlsprof advise run.db -o app.place'));
}

/** @type {() => Child[]} */
function advice() {
    const shareable = ranked(
        run.objects, ({sharing}) => sharing && sharing.verdict !== 'parts' ? sharing.saved : 0);
    const groups =
        [...grouped(shareable, object => object.sharing.variable ?? -object.id).values()];
    const contended = run.contention.filter(pair => pair.remedy);
    const crowded = run.probes.some(probe => probe.relative > run.thresholds.high_latency);
    const cards = [
        ...groups.slice(0, MOST_CARDS).map(sharingCard),
        ...contended.slice(0, MOST_CARDS).map(contentionCard),
        ...missing.slice(0, 1).filter(object => object.placement).map(missesCard),
    ];
    return [
        shareable.length > 0 &&
            make('p', `Sharing ${plural(shareable.length, 'object')} would save an estimated `,
                 make('b', sizeText(sumOf(shareable, object => object.sharing.saved))),
                 '. Equal in one run is evidence, not proof: afterwards run with ',
                 make('code', 'hlsrun --check'), '.'),
        crowded && contended.length === 0 &&
            make('p.warning', 'Ranks contend for memory. To see over which objects, build with ',
                 'hlscc --profile and record with --latency --cache.'),
        cards.length > 0 ? deck(cards) : !crowded && make('p', 'This run shows nothing to change.'),
        !run.measurements.share && make('p.faint', 'To see what to share, record with --share.'),
    ];
}

/** @type {(object: Entry) => string} */
function stateOf(object) {
    const states = {common: 'equal on all ranks', converges: 'ends equal', parts: 'partly equal'};
    return object.shared ? 'shared' : states[object.sharing?.verdict] ?? 'private';
}

/** @type {() => Child[]} */
function memory() {
    const bytesOf = object => object.size * object.copies;
    const rows = ranked(run.objects, bytesOf);
    if (rows.length === 0) return [];
    return [
        make('p.faint', 'Counted: each object at its largest, with its untouched pages.'),
        sortableTable(rows,
                      [
                          nameColumn,
                          {title: 'On a node', value: bytesOf, format: sizeText, hasBar: true},
                          {title: 'Copies', value: object => object.copies, format: String},
                          {
                              title: 'Could save',
                              value: object => object.sharing?.saved ?? null,
                              format: sizeText
                          },
                          {title: 'State', value: stateOf},
                          {title: 'Kind', value: object => object.kind},
                          {title: 'From', value: lineOf},
                      ]),
    ];
}

/** @type {(numbers: number[]) => string} Such as "0-3, 8". */
function rangesText(numbers) {
    const streaks = grouped([...numbers.keys()], i => numbers[i] - i);
    return [...streaks.values()]
        .map(span => numbers[span[0]] + (span.length > 1 ? `–${numbers[span.at(-1)]}` : ''))
        .join(', ');
}

/** @type {(copies: Entry[]) => number} */
const bytesIn = copies => sumOf(copies, copy => copy.bytes);

/** @type {(copies: Entry[]) => HTMLElement} For those of one object on one memory node. */
function resident(copies) {
    const {object, scope} = copies[0];
    const owners = scope ? plural(copies.length, `${scope} instance`) :
                           `private to ${plural(copies.length, 'rank')}`;
    return make('p', make('code', objects.get(object).name),
                make('span.faint', ` ${sizeText(bytesIn(copies))}, ${owners}`));
}

/** @type {(memory: Entry) => HTMLElement} */
function memoryPart(memory) {
    const here = run.residence.filter(copy => copy.memory === memory.memory);
    const residents = ranked([...grouped(here, copy => copy.object).values()], bytesIn);
    const others = residents.length - MOST_RESIDENTS;
    return make('div.part', make('b', `Memory ${memory.memory}`),
                make('span.faint', ` ${memory.kind ?? 'no kind'}`,
                     memory.size > 0 && `, ${sizeText(memory.size)}`),
                ...residents.slice(0, MOST_RESIDENTS).map(resident),
                others > 0 && make('p.faint', `and ${others} more`));
}

/** @type {(seats: Entry[]) => HTMLElement} For those under one cache. */
function cachePart(seats) {
    const ranks =
        `${seats.length > 1 ? 'ranks' : 'rank'} ${rangesText(seats.map(seat => seat.rank))}`;
    return make(
        'div.part', make('b', `Last cache ${seats[0].cache}`),
        make('p.faint', `${ranks} on ${plural(grouped(seats, seat => seat.core).size, 'core')}`));
}

/** @type {(numa: number|null, seats: Entry[]) => HTMLElement} */
function domainCard(numa, seats) {
    const memories = run.memories.filter(memory => memory.numa === numa);
    return make(
        'div.card', make('h3', numa === null ? 'Near no rank' : `NUMA domain ${numa}`),
        make('div.parts', ...[...grouped(seats, seat => seat.cache).values()].map(cachePart)),
        make('div.parts', ...memories.map(memoryPart)));
}

/** @type {() => Child[]} */
function topology() {
    if (run.seats.length === 0) return [];
    const domains = grouped(run.seats, seat => seat.numa);
    if (run.memories.some(memory => memory.numa === null)) domains.set(null, []);
    return [
        make('p.faint',
             `The first node, ${run.nodes[0].host}. Sampled: the kernel was asked where `,
             'some pages of each large block were.'),
        deck([...domains].map(([numa, seats]) => domainCard(numa, seats))),
    ];
}

/** @type {(object: Entry) => HTMLElement} */
function slicesCard(object) {
    const bars =
        object.misses.slices.map(slice => ({...slice, height: slice.loads + slice.stores}));
    const length = Math.max(object.size / object.blocks, peakOf(bars, bar => bar.stop));
    return make('div.card', make('h3', make('code', object.name)),
                barChart(bars, length, sizeText, count => `${countText(count)} misses in a slice`));
}

/** @type {() => Child[]} */
function misses() {
    if (missing.length === 0) return [];
    const sliced = missing.filter(object => object.misses.slices.length > 0);
    return [
        method('cache'),
        sortableTable(
            [...missing],
            [
                nameColumn,
                {
                    title: 'Part',
                    value: object => missesOf(object) / allMisses,
                    format: percentText,
                    hasBar: true
                },
                {title: 'Loads', value: object => object.misses.loads, format: countText},
                {title: 'Stores', value: object => object.misses.stores, format: countText},
                {title: 'Size', value: object => object.size || null, format: sizeText},
            ]),
        deck(sliced.slice(0, MOST_CARDS).map(slicesCard)),
    ];
}

/** @type {(counter: Entry) => HTMLElement} */
function counterCard({name, unit, is_level, total, timeline}) {
    const otherText = amount => `${countText(amount)} ${unit}`.trim();
    const amountText = unit === 'B' ? sizeText : unit === 'ns' ? timeText : otherText;
    const length = timeline[0]?.[0] + timeline.at(-1)?.[0] || 0; // Each is the middle of a step.
    const step = length / timeline.length;
    const bars = timeline.map(([, height], i) => ({start: i * step, stop: (i + 1) * step, height}));
    const rateText = rate => `${amountText(rate)} per second`;
    return make('div.card', make('h3', make('code', name)),
                make('p', `${amountText(total)} ${is_level ? 'at the peak' : 'in all'}`),
                length > 0 &&
                    barChart(bars, length, seconds => `${Number(seconds.toPrecision(3))} s`,
                             is_level ? amountText : rateText));
}

/** @type {() => Child[]} */
function timeline() {
    return run.counters.length > 0 ? [method('counters'), deck(run.counters.map(counterCard))] : [];
}

/** @type {(probe: Entry) => HTMLElement} */
function probeLine({node, relative, busy, idle}) {
    return make('p', `On ${run.nodes.find(({first_rank}) => first_rank === node).host}: `,
                make('b', ratioText(relative)),
                ` (${timeText(busy)}, and ${timeText(idle)} when idle)`);
}

/** @type {() => Child[]} */
function contention() {
    if (!run.measurements.latency) return [];
    const {least_samples, high_latency, high_imbalance} = run.thresholds;
    const columns = [
        {title: 'Function', value: pair => pair.function, style: () => 'name'},
        {...nameColumn, value: pair => objects.get(pair.object).name},
        {title: 'Verdict', value: pair => pair.verdict, style: pair => pair.verdict},
        {title: 'Latency', value: pair => pair.relative, format: ratioText, hasBar: true},
        {title: 'Imbalance', value: pair => pair.imbalance, format: ratioText},
        {title: 'Samples', value: pair => pair.samples, format: countText},
    ];
    return [
        method('latency'),
        make('p.faint', `Latency is relative to idle memory, and high above ${high_latency}. `,
             `Imbalance between NUMA domains is high from ${high_imbalance}.`),
        ...ranked(run.probes, probe => probe.relative).slice(0, MOST_CARDS).map(probeLine),
        run.contention.length > 0 ?
            sortableTable([...run.contention], columns) :
            make('p',
                 `A verdict needs ${least_samples} sampled loads of one object in one function.`),
    ];
}

/** @type {(links: HTMLElement[]) => HTMLElement} */
function heading(links) {
    const job = run.ranks > 0 ?
        `${plural(run.ranks, 'rank')} on ${plural(run.nodes.length, 'node')}, ` :
        '';
    return make(
        'header', make('h1', 'hlsprof'), make('p', make('code', run.command)),
        make('p.faint',
             `${job}${timeText(run.seconds * 1e9)}, exit status ${run.status}, ${run.started}`),
        run.partial && make('p.warning', 'Partial: the figures end where the data does.'),
        ...run.notes.map(note => make('p.faint', `Note: ${note}.`)), make('nav', ...links));
}

/** @type {Object<string, () => Child[]>} */
const builders = {
    'What to do': advice,
    'Memory': memory,
    'Topology': topology,
    'Cache misses': misses,
    'Timeline': timeline,
    'Contention': contention,
};

/** @type {(title: string) => HTMLElement} */
function section(title) {
    const build = builders[title];
    return Object.assign(make('section', make('h2', title), ...build()), {id: build.name});
}

const sections = Object.keys(builders).map(section).filter(built => built.childElementCount > 1);
const links = sections.map(
    section => Object.assign(make('a', section.firstChild.textContent), {href: `#${section.id}`}));
document.title = `hlsprof: ${run.command}`;
document.querySelector('main').append(heading(links), ...sections);
