/** Parts of the tables: bars behind numbers, headings that sort, and paging. */
import { html } from '../lib/dom.js';
import { whole } from './units.js';

/**
 * @param {string} text
 * @param {number} share of the longest bar
 * @param {string} [colour]
 */
export function barCell(text, share, colour = 'var(--series-1)') {
  const bar = html('i', {});
  bar.style.width = share > 0 ? `max(1px, ${Math.min(share, 1) * 100}%)` : '0';
  bar.style.background = colour;
  const parts = html('div', { class: 'bar' }, html('span', {}, text), html('span', {}, bar));
  return html('td', { class: 'number' }, parts);
}

/** @param {string} text */
export function numberCell(text) {
  return html('td', { class: 'number' }, text);
}

/** Which column a table is sorted by. Its headings hold buttons with data-sort. */
export class Order {
  sort;
  ascending = false;

  /**
   * @param {HTMLElement} table
   * @param {string} sort
   * @param {() => void} changed
   */
  constructor(table, sort, changed) {
    this.sort = sort;
    const buttons = [...table.querySelectorAll('button')].filter((button) => button.dataset.sort);
    const mark = () => {
      for (const button of buttons) {
        const direction = this.ascending ? 'ascending' : 'descending';
        button
          .closest('th')
          ?.setAttribute('aria-sort', button.dataset.sort === this.sort ? direction : 'none');
      }
    };
    for (const button of buttons) {
      button.addEventListener('click', () => {
        const chosen = button.dataset.sort ?? '';
        this.ascending = chosen === this.sort ? !this.ascending : chosen === 'name';
        this.sort = chosen;
        mark();
        changed();
      });
    }
    mark();
  }
}

export class Pager {
  offset = 0;
  limit;
  #box;
  #place = html('small', { role: 'status' });
  #back = html('button', { type: 'button', class: 'small' }, 'Previous');
  #on = html('button', { type: 'button', class: 'small' }, 'Next');

  /**
   * @param {HTMLElement} box
   * @param {number} limit rows on a page
   * @param {() => void} changed
   */
  constructor(box, limit, changed) {
    this.limit = limit;
    this.#box = box;
    box.hidden = true;
    box.append(this.#place, this.#back, this.#on);
    const turn = (/** @type {number} */ pages) => {
      this.offset = Math.max(this.offset + pages * limit, 0);
      changed();
    };
    this.#back.addEventListener('click', () => turn(-1));
    this.#on.addEventListener('click', () => turn(1));
  }

  /** @param {number} total */
  show(total) {
    const last = Math.min(this.offset + this.limit, total);
    this.#box.hidden = total <= this.limit && this.offset === 0;
    this.#place.textContent = `${whole(Math.min(this.offset + 1, total))}–${whole(last)} of ${whole(total)}`;
    this.#back.disabled = this.offset === 0;
    this.#on.disabled = last === total;
  }
}

/**
 * @param {string} label
 * @param {() => unknown} action
 */
export function rowButton(label, action) {
  const button = html('button', { type: 'button', class: 'quiet small' }, label);
  button.addEventListener('click', action);
  return button;
}
