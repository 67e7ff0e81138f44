/** The controls above timelines, and their state in the page's address. */
import { find } from '../lib/dom.js';
import { recall, remember } from './requests.js';
import { TimelineView } from './timeline.js';
import { decimal } from './units.js';
import { Viewport } from './viewport.js';

/** Safari refuses to change an address more often. */
const REMEMBER_MS = 350;

/**
 * The window's ends in seconds, to well within a pixel. Those of the trace itself are empty.
 * @param {Viewport} viewport
 */
export function windowOf({ from, to, span, end }) {
  return {
    from: from === 0 ? '' : decimal(from, span / 1e4),
    to: to === end ? '' : decimal(to, span / 1e4),
  };
}

/**
 * Shows all the timelines of a section in one window.
 * @param {HTMLElement} section
 * @param {import('./palette.js').Palette} palette
 */
export async function openTimelines(section, palette) {
  const boxes = [...section.querySelectorAll('div')].filter((box) => box.matches('.timeline'));
  const viewport = new Viewport(
    Math.max(...boxes.map((box) => Number(box.dataset.seconds))),
    1 / Math.max(...boxes.map((box) => Number(box.dataset.ticksPerSecond))),
  );
  viewport.show(Number(recall('from') || 0), Number(recall('to') || viewport.end));
  let timer = 0;
  viewport.addEventListener('change', () => {
    timer ||= setTimeout(() => {
      timer = 0;
      remember(windowOf(viewport));
    }, REMEMBER_MS);
  });
  const views = await Promise.all(boxes.map((box) => TimelineView.open(box, viewport, palette)));

  const style = find('#rows', HTMLSelectElement);
  const arrows = find('#arrows', HTMLInputElement);
  const usual = boxes.length > 1 ? 'flat' : views[0].usualStyle;
  style.value = recall('rows') ?? '';
  style.value ||= usual;
  arrows.checked = recall('messages') !== 'off';
  const arrange = () => {
    const chosen = /** @type {import('./rows.js').Style} */ (style.value);
    views.forEach((view) => view.arrange(chosen, arrows.checked));
    remember({ rows: chosen === usual ? '' : chosen, messages: arrows.checked ? '' : 'off' });
  };
  arrange();
  style.addEventListener('change', arrange);
  arrows.addEventListener('change', arrange);

  const rank = find('#rank', HTMLInputElement);
  rank.addEventListener('input', () => views.forEach((view) => view.showRank(Number(rank.value))));
  find('#zoom-in', HTMLElement).addEventListener('click', () => viewport.zoom(2));
  find('#zoom-out', HTMLElement).addEventListener('click', () => viewport.zoom(1 / 2));
  find('#zoom-all', HTMLElement).addEventListener('click', () => viewport.reset());
  find('fieldset', HTMLFieldSetElement, section).disabled = false;
  return { viewport, views };
}
