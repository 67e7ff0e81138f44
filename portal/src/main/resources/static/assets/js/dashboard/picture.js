/** Draws the portal and its sites on a ring, and the links of running jobs across it. */
import { svg } from '../lib/dom.js';
import { count, rate } from '../lib/format.js';

/**
 * @typedef {import('./rates.js').Link} Link
 * @typedef {{name: string, online: boolean, load: number, machine?: {cores: number}}} Site
 * @typedef {{x: number, y: number}} Point
 */

const RADIUS = 26;
const MAX_LABELLED_LINKS = 6;
const RACK = 'M-10-10h20v8h-20zM-10 2h20v8h-20zM-6-6h1M-6 6h1';

/**
 * How many sites fit.
 * @param {number} width
 */
export function capacity(width) {
  return width < 600 ? 5 : 11;
}

/**
 * @param {Site[]} sites
 * @param {Link[]} links
 * @param {number} width
 */
export function draw(sites, links, width) {
  const height = sites.length < 3 ? 250 : sites.length < 6 ? 340 : 460;
  const [portal, ...points] = ring(sites.length + 1, width, height);
  const places = new Map(sites.map((site, index) => [site.name, points[index]]));
  const lines = merge(links, places);
  return svg(
    'svg',
    { viewBox: `0 0 ${width} ${height}`, role: 'group', 'aria-label': 'Sites and links' },
    svg(
      'g',
      {},
      ...points.filter((_, index) => sites[index].online).map((at) => line(portal, at, 'call')),
    ),
    svg(
      'g',
      {},
      ...lines.map(({ from, to, total }) => line(from, to, total ? 'link busy' : 'link')),
    ),
    pill(portal, 'portal'),
    svg('g', {}, ...sites.map((site, index) => node(site, points[index]))),
    svg('g', {}, ...(lines.length > MAX_LABELLED_LINKS ? [] : lines.map(label))),
  );
}

/**
 * Points on an ellipse, from the top and against the clock, stretched to fill the picture.
 * @param {number} number
 * @param {number} width
 * @param {number} height
 * @returns {Point[]}
 */
function ring(number, width, height) {
  const angles = Array.from({ length: number }, (_, index) => (2 * Math.PI * index) / number);
  const widest = Math.max(0.5, ...angles.map(Math.sin));
  const deepest = Math.max(...angles.map((angle) => 1 - Math.cos(angle)));
  const reach = Math.min(width / 2 - 60, 150 + 35 * number);
  return angles.map((angle) => ({
    x: Math.round(width / 2 - (reach * Math.sin(angle)) / widest),
    y: Math.round(36 + ((height - 120) * (1 - Math.cos(angle))) / deepest),
  }));
}

/**
 * One line for all jobs and both directions between two sites.
 * @param {Link[]} links
 * @param {Map<string, Point>} places
 */
function merge(links, places) {
  /** @type {Map<string, {from: Point, to: Point, total: number | null}>} */
  const lines = new Map();
  for (const { ends, rates } of links) {
    const [from, to] = ends.map((site) => places.get(site));
    if (from && to) {
      const key = [...ends].sort().join(' ');
      const before = lines.get(key)?.total ?? null;
      lines.set(key, { from, to, total: rates ? (before ?? 0) + rates[0] + rates[1] : before });
    }
  }
  return [...lines.values()];
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {string} kind
 */
function line(from, to, kind) {
  return svg('line', { class: kind, x1: from.x, y1: from.y, x2: to.x, y2: to.y });
}

/** @param {{from: Point, to: Point, total: number | null}} link */
function label({ from, to, total }) {
  const middle = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
  return pill(middle, total === null ? 'linked' : total === 0 ? 'idle' : rate(total));
}

/**
 * @param {Point} at
 * @param {string} text
 */
function pill(at, text) {
  const width = 22 + 6.5 * text.length;
  return svg(
    'g',
    { transform: `translate(${at.x} ${at.y})` },
    svg('rect', { class: 'pill', x: -width / 2, y: -12, width, height: 24, rx: 12 }),
    svg('text', { y: 4 }, text),
  );
}

/**
 * The ring round a site shows its load.
 * @param {Site} site
 * @param {Point} at
 */
function node(site, at) {
  const cores = site.machine?.cores || 1;
  const busy = site.online ? Math.min(1, site.load / cores) : 0;
  const caption = site.online
    ? `load ${site.load.toFixed(1)} · ${count(cores, 'core')}`
    : 'offline';
  return svg(
    'a',
    {
      href: `/sites/${site.name}`,
      class: site.online ? 'online' : 'offline',
      transform: `translate(${at.x} ${at.y})`,
    },
    svg('title', {}, `Site ${site.name}, ${caption}`),
    svg('circle', { class: 'disc', r: RADIUS }),
    svg('circle', {
      class: 'load',
      r: RADIUS,
      pathLength: 1,
      'stroke-dasharray': `${busy} 1`,
      transform: 'rotate(-90)',
    }),
    svg('path', { class: 'rack', d: RACK }),
    svg(
      'text',
      { y: RADIUS + 21 },
      site.name.length > 14 ? `${site.name.slice(0, 13)}…` : site.name,
    ),
    svg('text', { class: 'caption', y: RADIUS + 38 }, caption),
  );
}
