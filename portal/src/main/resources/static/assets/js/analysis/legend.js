/** Names the colours that take the most room in a timeline. A click stresses one. */
import { html } from '../lib/dom.js';
import { swatch } from './surface.js';

const MAX_ENTRIES = 12;

export class Legend {
  /** @type {string | null} */
  stressed = null;
  #list;
  #palette;

  /**
   * @param {HTMLElement} list
   * @param {import('./palette.js').Palette} palette
   * @param {() => void} changed
   */
  constructor(list, palette, changed) {
    this.#list = list;
    this.#palette = palette;
    list.addEventListener('click', ({ target }) => {
      const name = target instanceof Element ? target.closest('button')?.title : undefined;
      if (name !== undefined) {
        this.stressed = name === this.stressed ? null : name;
        changed();
      }
    });
  }

  /** @param {Map<import('./scene.js').Region, number>} widths */
  show(widths) {
    const regions = [...widths].sort((one, other) => other[1] - one[1]).map(([region]) => region);
    const shown = regions.filter(({ name }, at) => at < MAX_ENTRIES || name === this.stressed);
    /** @type {HTMLElement[]} */
    const entries = shown.map(({ name, mpi }) => this.#entry(name, mpi));
    if (this.stressed !== null && !shown.some(({ name }) => name === this.stressed)) {
      entries.push(this.#entry(this.stressed, false));
    }
    if (regions.length > shown.length) {
      entries.push(html('small', {}, `and ${regions.length - shown.length} more`));
    }
    const present = [...this.#list.children];
    if (entries.length !== present.length || entries.some((e, at) => !e.isEqualNode(present[at]))) {
      const focused = this.#list.querySelector(':focus')?.getAttribute('title');
      this.#list.replaceChildren(...entries);
      entries.find(({ title }) => title === focused)?.focus({ preventScroll: true });
    }
  }

  /**
   * @param {string} name
   * @param {boolean} mpi
   */
  #entry(name, mpi) {
    const pressed = String(name === this.stressed);
    return html(
      'button',
      { type: 'button', class: 'quiet small', title: name, 'aria-pressed': pressed },
      swatch(this.#palette.of({ name, mpi })),
      html('span', {}, name),
    );
  }
}
