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
const lineOf = object => object.file && `${object.file}:${object.line}`;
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
    value: object => object.label,
    style: () => 'name'
};

/** @type {(name: string) => HTMLElement} */
function method(name) {
    const {method, detail} = run.measurements[name];
    return make('p.faint', `${method[0].toUpperCase()}${method.slice(1)}: ${detail}.`);
}

/** @type {(line: Entry) => HTMLElement} */
function findingLine({style, text}) {
    return make(style === 'code' ? 'pre' : `p.${style}`, text);
}

/** @type {(finding: Entry) => HTMLElement} */
function findingCard({subject, gain, lines}) {
    if (subject === null) return make('div.remark', ...lines.map(findingLine));
    return make('div.card', make('h3', make('code', subject), ': ', make('span.gain', gain)),
                ...lines.map(findingLine));
}

/** @type {() => Child[]} */
function advice() {
    return run.findings.length > 0 ? [deck(run.findings.map(findingCard))] : [];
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
                          {title: 'State', value: object => object.state},
                          {title: 'Kind', value: object => object.kind},
                          {title: 'From', value: lineOf, style: () => 'name'},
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
    return make('p', make('code', objects.get(object).label),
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
    return make('div.card', make('h3', make('code', object.label)),
                barChart(bars, length, {name: 'Position in the object', text: sizeText},
                         {name: 'Misses in a slice', text: countText}));
}

/** @type {() => Child[]} */
function misses() {
    if (missing.length === 0) return [];
    const sliced = missing.filter(object => object.misses.slices.length > 0);
    return [
        make('p', `These are the misses of ${run.missed_cache}, which go to memory.`),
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

/** @type {Object<string, string>} By the end of an event's name. */
const COUNTER_TITLES = {
    'PAGE-FAULTS': 'Page faults',
    'TASK-CLOCK': 'Processor time',
    'CONTEXT-SWITCHES': 'Context switches',
    'CPU-MIGRATIONS': 'Moves between processors',
    'MESSAGE_BYTES': 'Bytes sent point to point',
    'COLLECTIVE_BYTES': 'Bytes given to collectives',
    'WAIT_TIME': 'Time that ranks waited for each other',
    'HLS_BYTES': 'Size of all HLS data',
    'PAPI_TOT_CYC': 'Processor cycles',
    'PAPI_TOT_INS': 'Instructions',
    'PAPI_L3_TCM': 'Misses of the level 3 cache',
};

/** @type {(counter: Entry) => HTMLElement} */
function counterCard({name, unit, is_level, total, timeline}) {
    const otherText = amount => `${countText(amount)} ${unit}`.trim();
    const amountText = unit === 'B' ? sizeText : unit === 'ns' ? timeText : otherText;
    const length = timeline[0]?.[0] + timeline.at(-1)?.[0] || 0; // Each is the middle of a step.
    const step = length / timeline.length;
    const bars = timeline.map(([, height], i) => ({start: i * step, stop: (i + 1) * step, height}));
    const title = COUNTER_TITLES[name.split(':').pop()];
    return make('div.card', make('h3', title ?? make('code', name)),
                make('p', `${amountText(total)} ${is_level ? 'at the peak' : 'in all'} `,
                     title && make('code.faint', name)),
                length > 0 &&
                    barChart(bars, length, {
                        name: 'Time since the start',
                        text: seconds => `${Number(seconds.toPrecision(3))} s`
                    },
                             {name: is_level ? 'Level' : 'Amount per second', text: amountText}));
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
    const {high_latency, high_imbalance} = run.thresholds;
    const columns = [
        {title: 'Function', value: pair => pair.function, style: () => 'name'},
        {...nameColumn, value: pair => objects.get(pair.object).label},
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
        run.contention.length > 0 && sortableTable([...run.contention], columns),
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
