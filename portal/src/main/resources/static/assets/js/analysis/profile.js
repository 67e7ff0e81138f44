/** Where a trace's time went, by region. The portal sorts, since regions may be very many. */
import { get } from '../lib/api.js';
import { find, html } from '../lib/dom.js';
import { Palette } from './palette.js';
import { Feed, query } from './requests.js';
import { swatch } from './surface.js';
import { Order, Pager, barCell, numberCell, rowButton } from './table.js';
import { duration, percent, whole } from './units.js';

/**
 * @typedef {import('./scene.js').Region} Region
 * @typedef {object} Line
 * @property {Region} region
 * @property {number} calls
 * @property {number} inclusiveSeconds
 * @property {number} exclusiveSeconds
 * @property {number} exclusiveShare
 * @property {number} longestSeconds
 * @property {number} imbalance
 * @property {number} slowestRank
 */

const ROWS = 15;

/**
 * Gives the regions with the most time the first choice of colours.
 * @param {string} trace
 */
export async function paletteFor(trace) {
  /** @type {{items: Line[]}} */
  const { items } = await get(`/traces/${trace}/profile?sort=inclusive&limit=100`);
  const palette = new Palette(items.some(({ region }) => region.mpi));
  items.forEach(({ region }) => palette.of(region));
  return palette;
}

/**
 * @param {{name: string, mpi: boolean}} region
 * @param {Palette} palette
 */
export function regionCell(region, palette) {
  const name = html('span', { title: region.name }, region.name);
  const parts = html('div', { class: 'region' }, swatch(palette.of(region)), name);
  return html('th', { scope: 'row' }, parts);
}

/** @param {number} imbalance */
export function factor(imbalance) {
  return `${imbalance.toFixed(2)}×`;
}

/**
 * A table of regions that is filtered, sorted and paged by the portal.
 * @param {HTMLElement} box
 * @param {string} sort
 * @param {(parameters: string) => string} path
 * @param {(answer: any) => HTMLElement[]} rows
 */
export function regionTable(box, sort, path, rows) {
  const filter = find('input[type=search]', HTMLInputElement, box);
  const restart = () => {
    pager.offset = 0;
    feed.renew();
  };
  const order = new Order(find('table', HTMLElement, box), sort, restart);
  const pager = new Pager(find('.pager', HTMLElement, box), ROWS, () => feed.renew());
  const feed = new Feed(
    box,
    () => path(query({ ...order, ...pager, q: filter.value })),
    (answer) => {
      find('tbody', HTMLElement, box).replaceChildren(...rows(answer));
      find('.empty', HTMLElement, box).hidden = answer.total > 0;
      pager.show(answer.total);
    },
  );
  filter.addEventListener('input', restart);
  restart();
  return restart;
}

/**
 * @param {HTMLElement} box
 * @param {string} trace
 * @param {Palette} palette
 * @param {(region: Region) => void} showEvents
 */
export function showProfile(box, trace, palette, showEvents) {
  const most = (/** @type {string} */ name) => Number(box.dataset[name]) || 1;

  /** @param {Line} line */
  function row(line) {
    const colour = palette.of(line.region);
    const events = rowButton('Events', () => showEvents(line.region));
    const imbalance = numberCell(factor(line.imbalance));
    imbalance.title = line.slowestRank < 0 ? '' : `Rank ${line.slowestRank} spends the most time`;
    return html(
      'tr',
      {},
      regionCell(line.region, palette),
      numberCell(whole(line.calls)),
      barCell(duration(line.inclusiveSeconds), line.inclusiveSeconds / most('inclusive'), colour),
      barCell(duration(line.exclusiveSeconds), line.exclusiveSeconds / most('exclusive'), colour),
      numberCell(percent(line.exclusiveShare)),
      numberCell(duration(line.inclusiveSeconds / line.calls)),
      numberCell(duration(line.longestSeconds)),
      imbalance,
      html('td', { class: 'tools' }, events),
    );
  }
  const path = (/** @type {string} */ parameters) => `/traces/${trace}/profile?${parameters}`;
  regionTable(box, 'exclusive', path, ({ items }) => items.map(row));
}
