/** Asks the portal for views, and says in a view's box why one is missing. */
import { Refusal, get } from '../lib/api.js';
import { html } from '../lib/dom.js';

/** @typedef {Record<string, string | number | boolean | null | undefined>} Parameters */

/** @param {Parameters} parameters those without a value are left out */
export function query(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? '') !== '');
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

/**
 * Keeps a view's state in the page's address, so that it can be shared.
 * @param {Parameters} parameters
 */
export function remember(parameters) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(parameters)) {
    if ((value ?? '') === '') {
      url.searchParams.delete(name);
    } else {
      url.searchParams.set(name, String(value));
    }
  }
  history.replaceState(null, '', url);
}

/** @param {string} name */
export function recall(name) {
  return new URLSearchParams(location.search).get(name);
}

/**
 * Does something, and shows at the end of a box why it failed.
 * @param {HTMLElement} box
 * @param {() => unknown} action it may throw a RangeError about what was typed
 */
export async function attempt(box, action) {
  let problem;
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof RangeError)) {
      throw error;
    }
    problem = html('p', { class: 'note bad sentence', role: 'alert' }, error.message);
  }
  box.querySelector(':scope > [role=alert]')?.remove();
  box.append(problem ?? '');
  return !problem;
}

/** Has one request under way at most. Wishes that come meanwhile become one further request. */
export class Feed {
  #box;
  #path;
  #show;
  #stale = false;
  #busy = false;

  /**
   * @param {HTMLElement} box is aria-busy until it shows the latest
   * @param {() => string} path what is wanted now
   * @param {(answer: any) => void} show
   */
  constructor(box, path, show) {
    this.#box = box;
    this.#path = path;
    this.#show = show;
  }

  async renew() {
    this.#stale = true;
    if (this.#busy) {
      return;
    }
    this.#busy = true;
    this.#box.ariaBusy = 'true';
    try {
      while (this.#stale) {
        this.#stale = false;
        await attempt(this.#box, async () => this.#show(await get(this.#path())));
      }
    } finally {
      this.#busy = false;
      this.#box.ariaBusy = 'false';
    }
  }
}
