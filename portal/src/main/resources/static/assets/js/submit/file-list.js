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

  constructor() {
    find('#clear', HTMLElement).addEventListener('click', () => this.#remove(this.entries));
  }

  get entries() {
    return [...this.#byPath.values()].sort((a, b) => a.path.localeCompare(b.path));
  }

  /**
   * A file replaces an earlier one of the same path.
   * @param {import('./picking.js').Picked[]} picked
   */
  add(picked) {
    const added = unwrap(picked, [...this.#byPath.keys()]);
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
    find('#pick-files', HTMLElement).focus();
    for (const entry of entries) {
      await discard(entry);
    }
  }

  #show() {
    const { entries } = this;
    const bytes = entries.reduce((sum, { file }) => sum + file.size, 0);
    const cut = entries.length > MAX_SHOWN ? `; the first ${MAX_SHOWN} are listed` : '';
    find('#files', HTMLElement).replaceChildren(
      ...entries.slice(0, MAX_SHOWN).map((entry) => this.#row(entry)),
    );
    find('#file-count', HTMLElement).textContent =
      entries.length > 0 ? `${count(entries.length, 'file')}, ${size(bytes)}${cut}` : '';
    find('#clear', HTMLElement).hidden = entries.length < 2;
  }

  /** @param {Entry} entry */
  #row(entry) {
    const row = html('li', {}, html('span', {}, entry.path));
    if (ARCHIVE.test(entry.path)) {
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
