/** Shows what the machine contributes. */
import { find, html, patchChildren } from '../lib/dom.js';
import { count, size } from '../lib/format.js';
import { Tally } from './core.js';

/** @typedef {import('./core.js').Core} Core */

/** The share of time computing is taken over about this long. */
const SHARE_MS = 3000;

/** @type {Record<import('./core.js').State, [label: string, tone: string]>} */
const STATES = {
  waiting: ['Waiting', 'PENDING'],
  connecting: ['Connecting', 'PENDING'],
  attached: ['Joining', 'PENDING'],
  working: ['Working', 'RUNNING'],
  resuming: ['Reconnecting', 'PENDING'],
  rejoining: ['Rejoining', 'PENDING'],
  lost: ['Lost', 'FAILED'],
  finished: ['Finished', 'SUCCEEDED'],
  detached: ['Detached', 'CANCELLED'],
  removed: ['Removed', 'FAILED'],
  refused: ['Refused', 'FAILED'],
  failed: ['Failed', 'FAILED'],
};

/** @type {WeakMap<Core, {atMs: number, computedMs: number}[]>} */
const samples = new WeakMap();

/**
 * @param {import('./invitation.js').Invitation} invitation
 * @param {Core[]} cores of the last attachment
 * @param {Tally} earlier what the attachments before it gave
 */
export function show(invitation, cores, earlier) {
  if (invitation.state) {
    const badge = find('#job-state', HTMLElement);
    badge.dataset.state = invitation.state;
    write(badge, invitation.state[0] + invitation.state.slice(1).toLowerCase());
  }
  const [tone, text] = summary(invitation, cores);
  const status = find('#status', HTMLElement);
  status.className = text && `note sentence ${tone}`;
  write(status, text && `${text}.`);

  const shares = cores.map(share);
  const total = Tally.of(earlier, ...cores.map((core) => core.tally));
  const figures = {
    tasks: total.tasks.toLocaleString('en'),
    time: duration(total.computedMs),
    share: percent(shares.reduce((sum, each) => sum + each / shares.length, 0)),
    sent: size(total.sent),
    received: size(total.received),
  };
  for (const [name, figure] of Object.entries(figures)) {
    write(find(`#total-${name}`, HTMLElement), figure);
  }
  find('#contribution', HTMLElement).hidden = cores.length === 0;
  patchChildren(
    find('#ranks', HTMLElement),
    cores.map((core, index) => row(core, shares[index])),
  );
}

/**
 * @param {import('./invitation.js').Invitation} invitation
 * @param {Core[]} cores
 * @returns {[tone: string, text: string]}
 */
function summary(invitation, cores) {
  const live = cores.filter((core) => !core.ending);
  const endings = [
    ...cores.map((core) => core.ending),
    live.length ? undefined : invitation.ending,
  ];
  const bad = endings.find((ending) => ending && STATES[ending.kind][1] === 'FAILED');
  /** @param {import('./core.js').State} state */
  const inState = (state) => live.filter((core) => core.state === state);
  if (bad) {
    const others = live.length ? `. Still attached: ${count(live.length, 'core')}` : '';
    return ['bad', bad.text + others];
  }
  if (live.length === 0) {
    const end = invitation.ending ?? endings[0];
    if (end?.kind === 'detached') {
      return ['', 'Detached. This machine computes nothing more'];
    }
    return ['good', end ? end.text + (cores.length ? '. Thank you for your help' : '') : ''];
  }
  if (inState('resuming').length) {
    return ['warn', 'The connection broke. Calling again'];
  }
  if (inState('rejoining').length) {
    const [{ loss }] = inState('rejoining');
    return ['warn', `Dropped out: ${loss}. This machine joins again as soon as it can`];
  }
  if (inState('working').length) {
    return ['good', `Attached with ${count(live.length, 'core')}. Keep this tab open`];
  }
  if (inState('attached').length) {
    return ['good', 'Attached. The program takes new machines in at its next step'];
  }
  if (!invitation.isReachable) {
    return ['warn', 'The portal does not answer. This page keeps trying'];
  }
  return inState('waiting').length
    ? ['warn', 'Waiting for the job to open. This machine then attaches by itself']
    : ['', 'Connecting'];
}

/**
 * @param {Core} core
 * @param {number} computing
 */
function row(core, computing) {
  const { rank, state, tally } = core;
  const [label, tone] = STATES[state];
  const isMember = rank?.number !== undefined;
  const name = isMember ? `Rank ${rank.number} of ${rank.size}` : 'No rank yet';
  const id = rank?.id === undefined ? '' : ` id ${rank.id}`;
  /** @type {(label: string, text: string) => HTMLElement} */
  const cell = (label, text) => html('td', { class: 'number', 'data-label': label }, text);
  return html(
    'tr',
    { 'data-id': rank?.id ?? '' },
    html('td', { class: 'lead' }, name, html('small', { class: 'whole' }, id)),
    html('td', { class: 'end' }, html('span', { class: 'badge', 'data-state': tone }, label)),
    cell('Computing', percent(computing)),
    cell('Time', duration(tally.computedMs)),
    cell('Tasks', tally.tasks.toLocaleString('en')),
    cell('Sent', size(tally.sent)),
    cell('Received', size(tally.received)),
  );
}

/** @param {Core} core */
function share(core) {
  const now = { atMs: performance.now(), computedMs: core.tally.computedMs };
  const kept = [...(samples.get(core) ?? []), now];
  while (kept.length > 1 && now.atMs - kept[1].atMs > SHARE_MS) {
    kept.shift();
  }
  samples.set(core, kept);
  const [then] = kept;
  const part = (now.computedMs - then.computedMs) / Math.max(now.atMs - then.atMs, 1);
  return core.ending ? 0 : Math.min(Math.max(part, 0), 1);
}

/** @param {number} part */
function percent(part) {
  return `${Math.round(100 * part)}%`;
}

/** @param {number} ms */
function duration(ms) {
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) {
    return `${(Math.floor(ms / 100) / 10).toFixed(1)} s`;
  }
  return minutes < 60
    ? `${minutes} min ${seconds % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/**
 * Leaves the same text alone, which a screen reader would else read again.
 * @param {Element} element
 * @param {string} text
 */
function write(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}
