// SPDX-License-Identifier: GPL-3.0-or-later
// The page's elements, tables and charts. Strings become text nodes, and never markup.
'use strict';

/** @typedef {Node|string|false|null|undefined} Child */
/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string|number|null} value What it is sorted by.
 * @property {(value: number) => string} [format] For a column of numbers.
 * @property {(row: Row) => string} [style] A class.
 * @property {boolean} [hasBar]
 */
/** @typedef {{name: string, text: (value: number) => string}} Axis */

const ROWS_AT_FIRST = 15;
const ROWS_MORE = 200;

/**
 * @param {string} selector A tag, and perhaps a class after a dot.
 * @param {...Child} children
 * @returns {HTMLElement}
 */
function make(selector, ...children) {
    const [tag, style] = selector.split('.');
    const element = document.createElement(tag);
    if (style) element.className = style;
    element.append(...children.filter(Boolean));
    return element;
}

/** @type {(amount: number, step: number, units: string[]) => string} */
function scaled(amount, step, units) {
    let unit = 0;
    for (; Math.abs(amount) >= 999.5 && unit < units.length - 1; unit++) amount /= step;
    return `${Number(amount.toPrecision(3))}${units[unit]}`;
}

/** @type {(bytes: number) => string} */
const sizeText = bytes => scaled(bytes, 1024, [' B', ' KiB', ' MiB', ' GiB', ' TiB', ' PiB']);
/** @type {(count: number) => string} */
const countText = count => scaled(count, 1000, ['', ' k', ' M', ' G', ' T']);
/** @type {(nanoseconds: number) => string} */
const timeText = nanoseconds => scaled(nanoseconds, 1000, [' ns', ' µs', ' ms', ' s']);
/** @type {(part: number) => string} */
const percentText = part => `${Math.round(100 * part)}%`;
/** @type {(ratio: number) => string} */
const ratioText = ratio => ratio.toFixed(2);
/** @type {(count: number, noun: string) => string} */
const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** @type {<T>(items: T[], value: (item: T) => number) => number} */
const sumOf = (items, value) => items.reduce((sum, item) => sum + value(item), 0);
/** @type {<T>(items: T[], value: (item: T) => number) => number} */
const peakOf = (items, value) => items.reduce((peak, item) => Math.max(peak, value(item)), 0);

/** @type {<T, Key>(items: T[], key: (item: T) => Key) => Map<Key, T[]>} */
function grouped(items, key) {
    const groups = new Map();
    for (const item of items) {
        if (!groups.has(key(item))) groups.set(key(item), []);
        groups.get(key(item)).push(item);
    }
    return groups;
}

/** @type {<Row>(column: Column<Row>, row: Row, peak: number) => HTMLElement} */
function cell(column, row, peak) {
    const value = column.value(row);
    const element = make('td', value === null ? '–' : column.format?.(value) ?? value);
    element.className = column.format ? 'number' : column.style?.(row) ?? '';
    if (column.hasBar) {
        element.classList.add('bar');
        element.style.setProperty('--part', String(value / peak || 0));
    }
    return element;
}

/** @type {<Row>(column: Column<Row>, a: Row, b: Row) => number} */
function compare(column, a, b) {
    return column.format ? (column.value(a) ?? -1) - (column.value(b) ?? -1) :
                           (column.value(a) ?? '').localeCompare(column.value(b) ?? '');
}

/** @type {<Row>(rows: Row[], columns: Column<Row>[]) => HTMLElement} */
function sortableTable(rows, columns) {
    const peaks = columns.map(column => column.hasBar ? peakOf(rows, column.value) : 0);
    const body = make('tbody');
    const more = make('button', `Show more of the ${rows.length}`);
    let shown = ROWS_AT_FIRST;
    const fill = () => {
        body.replaceChildren(...rows.slice(0, shown).map(
            row => make('tr', ...columns.map((column, i) => cell(column, row, peaks[i])))));
        more.hidden = shown >= rows.length;
    };
    more.onclick = () => {
        shown += ROWS_MORE;
        fill();
    };
    const headings = columns.map(column => {
        const heading = make(column.format ? 'th.number' : 'th', make('button', column.title));
        heading.onclick = () => {
            const before = heading.getAttribute('aria-sort');
            const descends = before ? before === 'ascending' : Boolean(column.format);
            headings.forEach(other => other.removeAttribute('aria-sort'));
            heading.setAttribute('aria-sort', descends ? 'descending' : 'ascending');
            rows.sort((a, b) => descends ? compare(column, b, a) : compare(column, a, b));
            fill();
        };
        return heading;
    });
    fill();
    const table = make('table', make('thead', make('tr', ...headings)), body);
    return make('div', make('div.scroll', table), more);
}

/** @type {(tag: string, attributes: Object<string, string|number>) => SVGElement} */
function shape(tag, attributes) {
    const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
    for (const [name, value] of Object.entries(attributes))
        element.setAttribute(name, String(value));
    return element;
}

/**
 * Bars over an axis from 0 to `length`, with the labels outside so that any width is readable.
 * @param {{start: number, stop: number, height: number}[]} bars
 * @param {number} length
 * @param {Axis} across
 * @param {Axis} up
 * @returns {HTMLElement}
 */
function barChart(bars, length, across, up) {
    const peak = peakOf(bars, bar => bar.height);
    const picture = shape('svg', {
        'viewBox': '0 0 1000 100',
        'preserveAspectRatio': 'none',
        'role': 'img',
        'aria-label': `${up.name}: peaks at ${up.text(peak)}`,
    });
    for (const bar of bars.filter(bar => bar.height > 0)) {
        const height = Math.max(100 * bar.height / peak, 1);
        const width = 1000 * (bar.stop - bar.start) / length;
        const box = shape('rect', {x: 1000 * bar.start / length, y: 100 - height, width, height});
        box.appendChild(shape('title', {})).textContent =
            `${across.text(bar.start)} to ${across.text(bar.stop)}: ${up.text(bar.height)}`;
        picture.append(box);
    }
    const ticks = [0, length / 2, length].map(position => make('span', across.text(position)));
    const heights = [make('span', `peak ${up.text(peak)}`), make('span', '0')];
    return make('figure', make('p.faint', up.name), make('div.heights', ...heights), picture,
                make('div.axis', ...ticks), make('figcaption.faint', across.name));
}
