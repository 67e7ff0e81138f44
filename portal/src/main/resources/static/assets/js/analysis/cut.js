/** The form that cuts a segment. Its times follow the timeline's window. */
import { post } from '../lib/api.js';
import { find } from '../lib/dom.js';
import { windowOf } from './controls.js';
import { attempt } from './requests.js';
import { readTime } from './units.js';

export class Cutter {
  #trace;

  /**
   * @param {HTMLFormElement} form
   * @param {string} trace
   * @param {import('./viewport.js').Viewport} viewport
   */
  constructor(form, trace, viewport) {
    this.#trace = trace;
    const [from, to, ranks, name] = ['from', 'to', 'ranks', 'name'].map((field) =>
      find(`#cut-${field}`, HTMLInputElement),
    );
    const follow = () => ({ from: from.value, to: to.value } = windowOf(viewport));
    follow();
    viewport.addEventListener('change', follow);
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      this.cut(form, () => ({
        from: readTime(from.value),
        to: readTime(to.value),
        ranks: ranks.value,
        name: name.value,
      }));
    });
    find('fieldset', HTMLFieldSetElement, form).disabled = false;
  }

  /**
   * Goes on to the new segment's page.
   * @param {HTMLElement} box shows a refusal
   * @param {() => object} request
   */
  cut(box, request) {
    return attempt(box, async () => {
      const { id } = await post(`/traces/${this.#trace}/segments`, JSON.stringify(request()));
      location.assign(`/traces/${id}`);
    });
  }
}
