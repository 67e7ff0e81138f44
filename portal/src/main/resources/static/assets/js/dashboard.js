/** Keeps the dashboard's picture, and the list of links under it, current. */
import { capacity, draw } from './dashboard/picture.js';
import { Rates } from './dashboard/rates.js';
import { get } from './lib/api.js';
import { find, html, patchChildren } from './lib/dom.js';
import { count, rate } from './lib/format.js';
import { watch } from './lib/watch.js';

/**
 * @typedef {import('./dashboard/picture.js').Site} Site
 * @typedef {import('./dashboard/rates.js').Link} Link
 * @typedef {import('./dashboard/rates.js').LiveJob} LiveJob
 */

const MAX_LISTED_LINKS = 12;

const picture = find('#picture', HTMLElement);
const rates = new Rates();

/** @param {Link} link */
function describe({ job, ends: [one, other], rates: both }) {
  const figures = both
    ? `${one} → ${other} ${rate(both[0])} · ${other} → ${one} ${rate(both[1])}`
    : `${one} ↔ ${other}`;
  return html(
    'li',
    {},
    html('a', { href: `/jobs/${job.job}` }, `#${job.job} ${job.name}`),
    html('span', {}, figures + (job.relayed ? ' · through the relay' : '')),
  );
}

/**
 * @param {Site[]} sites
 * @param {LiveJob[]} jobs
 * @param {Link[]} links
 */
function show(sites, jobs, links) {
  const busy = new Set(jobs.flatMap((job) => job.sites));
  const interest = (/** @type {Site} */ site) =>
    2 * Number(busy.has(site.name)) + Number(site.online);
  const fitting = [...sites]
    .sort((a, b) => interest(b) - interest(a))
    .slice(0, capacity(picture.clientWidth));
  const shown = sites.filter((site) => fitting.includes(site));
  const empty = html(
    'p',
    { class: 'empty' },
    'There is no site yet. ',
    html('a', { href: '/sites' }, 'Go to the sites'),
  );
  patchChildren(picture, [shown.length > 0 ? draw(shown, links, picture.clientWidth) : empty]);
  patchChildren(find('#links', HTMLElement), links.slice(0, MAX_LISTED_LINKS).map(describe));

  const online = sites.filter((site) => site.online).length;
  find('#summary', HTMLElement).textContent =
    `${online} of ${count(sites.length, 'site')} online · ${count(jobs.length, 'job')} running` +
    (shown.length < sites.length ? ` · ${shown.length} sites drawn` : '');
}

let redraw = () => {};
addEventListener('resize', () => redraw());
watch(async () => {
  const [sites, jobs] = await Promise.all([get('/sites?limit=1000'), get('/links')]);
  const links = rates.update(jobs, performance.now());
  redraw = () => show(sites.items, jobs, links);
  redraw();
  return true;
}, 2000);
