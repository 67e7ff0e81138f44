import { find, html } from '../lib/dom.js';
import { count, size } from '../lib/format.js';
import { checkCount, unwrap } from './picking.js';
import { discard } from './upload.js';

/** @typedef {import('./upload.js').Entry} Entry */

const MAX_SHOWN = 200;
const ARCHIVE = /\.(zip|tar|tar\.(gz|bz2|xz|zstd?)|tgz|tbz2?|txz|tzst)$/i;

/** The files that the form will send. */
export class FileList {
  /** @type {Map<string, Entry>} */
  #byPath = new Map();

  #forJob;
  #clear;

  /**
   * @param {HTMLElement} box holds the drop zone, the list and its total
   * @param {{forJob?: boolean}} options a job's archives and own folder are unpacked
   */
  constructor(box, { forJob = false } = {}) {
    this.box = box;
    this.drop = find('.drop', HTMLElement, box);
    this.#forJob = forJob;
    this.#clear = find('.file-total button', HTMLElement, box);
    this.#clear.addEventListener('click', () => this.#remove(this.entries));
  }

  /** As a request about traces names them, once they are sent. */
  get uploads() {
    return this.entries.map(({ upload, path }) => ({ upload, path }));
  }

  get entries() {
    return [...this.#byPath.values()].sort((a, b) => a.path.localeCompare(b.path));
  }

  /**
   * A file replaces an earlier one of the same path.
   * @param {import('./picking.js').Picked[]} picked
   */
  add(picked) {
    const added = this.#forJob ? unwrap(picked, [...this.#byPath.keys()]) : picked;
    checkCount(this.#byPath.size + added.filter(({ path }) => !this.#byPath.has(path)).length);
    for (const entry of added) {
      const earlier = this.#byPath.get(entry.path);
      if (earlier) {
        discard(earlier);
      }
      this.#byPath.set(entry.path, entry);
    }
    this.#show();
  }

  /** @param {Entry[]} entries */
  async #remove(entries) {
    entries.forEach(({ path }) => this.#byPath.delete(path));
    this.#show();
    find('input', HTMLElement, this.drop).focus();
    for (const entry of entries) {
      await discard(entry);
    }
  }

  #show() {
    const { entries } = this;
    const bytes = entries.reduce((sum, { file }) => sum + file.size, 0);
    const cut = entries.length > MAX_SHOWN ? `; the first ${MAX_SHOWN} are listed` : '';
    find('.chosen', HTMLElement, this.box).replaceChildren(
      ...entries.slice(0, MAX_SHOWN).map((entry) => this.#row(entry)),
    );
    find('.file-total small', HTMLElement, this.box).textContent =
      entries.length > 0 ? `${count(entries.length, 'file')}, ${size(bytes)}${cut}` : '';
    this.#clear.hidden = entries.length < 2;
  }

  /** @param {Entry} entry */
  #row(entry) {
    const row = html('li', {}, html('span', {}, entry.path));
    if (this.#forJob && ARCHIVE.test(entry.path)) {
      const unpack = html('input', { type: 'checkbox', 'aria-label': `Unpack ${entry.path}` });
      unpack.checked = !entry.packed;
      unpack.addEventListener('change', () => (entry.packed = !unpack.checked));
      row.append(html('label', { class: 'check' }, unpack, 'Unpack'));
    }
    const remove = html(
      'button',
      { type: 'button', class: 'quiet small', 'aria-label': `Remove ${entry.path}` },
      'Remove',
    );
    remove.addEventListener('click', () => this.#remove([entry]));
    row.append(html('small', {}, size(entry.file.size)), remove);
    return row;
  }
}
