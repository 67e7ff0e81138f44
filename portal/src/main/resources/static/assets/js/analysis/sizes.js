/** The histogram of message sizes. */
import { find, html } from '../lib/dom.js';
import { size } from '../lib/format.js';
import { Feed } from './requests.js';
import { barCell } from './table.js';
import { whole } from './units.js';

/** @typedef {{leastBytes: number, mostBytes: number, messages: number, bytes: number}} SizeClass */

/** @param {SizeClass} sizes */
function label({ leastBytes, mostBytes }) {
  return leastBytes === mostBytes
    ? size(leastBytes)
    : `${size(leastBytes)} to < ${size(mostBytes + 1)}`;
}

/**
 * @param {HTMLElement} box
 * @param {string} trace
 */
export function showSizes(box, trace) {
  /** @param {SizeClass[]} classes */
  function show(classes) {
    const messages = Math.max(1, ...classes.map((sizes) => sizes.messages));
    const bytes = Math.max(1, ...classes.map((sizes) => sizes.bytes));
    find('tbody', HTMLElement, box).replaceChildren(
      ...classes.map((sizes) =>
        html(
          'tr',
          {},
          html('th', { scope: 'row', class: 'whole' }, label(sizes)),
          barCell(whole(sizes.messages), sizes.messages / messages),
          barCell(size(sizes.bytes), sizes.bytes / bytes, 'var(--series-2)'),
        ),
      ),
    );
  }
  new Feed(box, () => `/traces/${trace}/sizes`, show).renew();
}
