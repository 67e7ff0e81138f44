/** Runs a form that takes files, uploads them, and posts. A refusal leaves the form as it is. */
import { loadPage, post, Refusal } from '../lib/api.js';
import { find } from '../lib/dom.js';
import { size } from '../lib/format.js';
import { fromDrop, fromInput } from './picking.js';
import { discard, uploadAll } from './upload.js';
import { Slip } from './words.js';

/** @typedef {'editing' | 'uploading' | 'submitting'} Phase */
/** @typedef {import('./file-list.js').FileList} FileList */
/** @typedef {import('./upload.js').Entry} Entry */

/**
 * @typedef {object} Request
 * @property {string} path below /api/v1
 * @property {() => object} body called once the files have their uploads
 * @property {(answer: any) => void} done
 */

export class Sending {
  #form;
  #entries;
  /** @type {Phase} */
  #phase = 'editing';
  /** A request that is sent again keeps its key, so that a lost answer does nothing twice. */
  #attempt = { json: '', key: '' };

  /**
   * @param {HTMLFormElement} form
   * @param {() => Entry[]} entries all its files
   * @param {() => Request} read throws a Slip for what the user must mend first
   */
  constructor(form, entries, read) {
    this.#form = form;
    this.#entries = entries;
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      if (this.#phase === 'editing') {
        this.#submit(read);
      }
    });
    addEventListener('beforeunload', (event) => {
      if (this.#phase === 'uploading') {
        event.preventDefault();
      }
    });
    addEventListener('pagehide', () => {
      if (this.#phase !== 'submitting') {
        entries().forEach(discard);
      }
      this.#enter('editing');
    });
    // A browser cannot point to a field that is folded away.
    for (const details of form.querySelectorAll('details')) {
      details.addEventListener('invalid', () => (details.open = true), { capture: true });
    }
    find('#submit', HTMLButtonElement).disabled = false;
  }

  /**
   * Fills lists from their buttons and from drops. The first gets a drop anywhere else on the page,
   * since a near miss would leave it and lose the form.
   * @param {FileList[]} lists
   */
  takeFiles(...lists) {
    for (const list of lists) {
      for (const input of list.drop.querySelectorAll('input')) {
        input.addEventListener('change', () => {
          try {
            list.add(fromInput(input.files ?? []));
          } catch (error) {
            this.#refuse(error);
          }
          input.value = '';
        });
      }
    }
    /** @param {DragEvent} event */
    const under = (event) =>
      lists.find((list) => event.composedPath().includes(list.box)) ?? lists[0];
    /** @param {FileList} [target] */
    const mark = (target) =>
      lists.forEach((list) => list.drop.classList.toggle('over', list === target));
    addEventListener('dragover', (event) => {
      if (event.dataTransfer?.types.includes('Files')) {
        event.preventDefault();
        mark(under(event));
      }
    });
    addEventListener('dragleave', () => mark());
    addEventListener('drop', (event) => {
      mark();
      if (event.dataTransfer?.types.includes('Files')) {
        event.preventDefault();
        const list = under(event);
        if (this.#phase === 'editing') {
          fromDrop(event.dataTransfer)
            .then((picked) => list.add(picked))
            .catch((error) => this.#refuse(error));
        }
      }
    });
  }

  /** @param {() => Request} read */
  async #submit(read) {
    find('#refusal', HTMLElement).hidden = true;
    this.#form.querySelector('[aria-invalid]')?.removeAttribute('aria-invalid');
    try {
      await this.#send(read());
    } catch (error) {
      if (error instanceof Refusal && error.status === 404) {
        // An upload may have expired, so the next attempt sends all of them again.
        this.#entries().forEach(discard);
      }
      this.#enter('editing');
      this.#refuse(error);
    }
  }

  /** @param {Request} request */
  async #send(request) {
    const entries = this.#entries();
    const stop = new AbortController();
    find('#stop', HTMLButtonElement).onclick = () => stop.abort();
    this.#enter('uploading');
    showProgress('Uploading…', 0);
    // The login may have been renewed while the form was filled in.
    await loadPage(location.pathname);
    await uploadAll(
      entries,
      (sent, total) =>
        showProgress(`Uploading: ${size(sent)} of ${size(total)}`, sent / (total || 1)),
      stop.signal,
    );

    this.#enter('submitting');
    showProgress('Submitting…', 1);
    const json = JSON.stringify(request.body());
    if (json !== this.#attempt.json) {
      this.#attempt = { json, key: crypto.getRandomValues(new Uint32Array(4)).join('-') };
    }
    const answer = await post(request.path, json, this.#attempt.key);
    entries.forEach((entry) => delete entry.upload);
    this.#attempt = { json: '', key: '' };
    request.done(answer);
  }

  /** @param {Phase} phase */
  #enter(phase) {
    this.#phase = phase;
    this.#form.ariaBusy = String(phase !== 'editing');
    this.#form
      .querySelectorAll('section')
      .forEach((section) => (section.inert = phase !== 'editing'));
    find('#sending', HTMLElement).hidden = phase === 'editing';
    find('#stop', HTMLElement).hidden = phase !== 'uploading';
  }

  /** @param {unknown} error */
  #refuse(error) {
    const refusal = find('#refusal', HTMLElement);
    refusal.textContent = error instanceof Error ? error.message : String(error);
    refusal.hidden = false;
    refusal.focus();
    if (error instanceof Slip && error.field) {
      const field = find(`#${error.field}`, HTMLElement);
      field.closest('details')?.setAttribute('open', '');
      field.setAttribute('aria-invalid', 'true');
    }
  }
}

/**
 * @param {string} text
 * @param {number} share
 */
function showProgress(text, share) {
  find('#sending-text', HTMLElement).textContent = text;
  find('#sending progress', HTMLProgressElement).value = share;
}
