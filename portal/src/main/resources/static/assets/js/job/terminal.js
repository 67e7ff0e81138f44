import { html } from '../lib/dom.js';

/** A browser lays out this much without a stutter. */
const MAX_CHARS = 200_000;
const MAX_BLOCKS = 1500;
const BLOCK_CHARS = 4000;

/** Shows the end of a job's output, in blocks that each come from one stream of one site. */
export class Terminal {
  #box;
  #sites;
  #onCut;
  #chars = 0;
  #filter = '';
  /** @type {Map<string, HTMLElement>} the latest block of each stream */
  #latest = new Map();

  /**
   * @param {HTMLElement} box
   * @param {string[]} sites
   * @param {() => void} onCut called when earlier output is dropped
   */
  constructor(box, sites, onCut) {
    this.#box = box;
    this.#sites = sites;
    this.#onCut = onCut;
    box.style.setProperty(
      '--label',
      String(Math.min(8, Math.max(...sites.map((site) => site.length)))),
    );
  }

  /**
   * Follows the end, unless the reader has scrolled away from it.
   * @param {{site: string, stream: string, text: string}[]} pieces
   */
  write(pieces) {
    const box = this.#box;
    const follows = box.scrollHeight - box.scrollTop - box.clientHeight < 30;
    for (const { site, stream, text } of pieces) {
      let start = 0;
      while (start < text.length) {
        start += this.#append(site, stream, text.slice(start, start + BLOCK_CHARS));
      }
    }
    while (this.#chars > MAX_CHARS || box.childElementCount > MAX_BLOCKS) {
      this.#chars -= box.firstElementChild?.textContent?.length ?? 0;
      box.firstElementChild?.remove();
      this.#onCut();
    }
    if (follows) {
      box.scrollTop = box.scrollHeight;
    }
  }

  /** Drops all that is shown, since what follows does not join on to it. */
  cut() {
    this.#box.replaceChildren();
    this.#chars = 0;
    this.#onCut();
  }

  /** @param {string} site empty for all */
  showOnly(site) {
    this.#filter = site;
    for (const block of this.#box.querySelectorAll('pre')) {
      block.hidden = site !== '' && block.dataset.site !== site;
    }
    this.#box.scrollTop = this.#box.scrollHeight;
  }

  /**
   * A line that has begun is finished in its block, whatever other streams have written since.
   * @param {string} site
   * @param {string} stream
   * @param {string} text
   * @returns {number} how much of the text it took
   */
  #append(site, stream, text) {
    let block = this.#latest.get(`${site} ${stream}`);
    const held = block?.isConnected ? (block.textContent ?? '') : '';
    const isMidLine = held !== '' && !held.endsWith('\n') && held.length < 4 * BLOCK_CHARS;
    const hasRoom = block === this.#box.lastElementChild && held.length < BLOCK_CHARS;
    if (!block || !(isMidLine || hasRoom)) {
      const tint = this.#sites.indexOf(site) % 4;
      block = html('pre', { 'data-site': site, 'data-stream': stream, 'data-tint': tint });
      block.hidden = this.#filter !== '' && site !== this.#filter;
      this.#box.append(block);
      this.#latest.set(`${site} ${stream}`, block);
    }
    const taken = isMidLine ? text.slice(0, text.indexOf('\n') + 1) || text : text;
    block.append(taken);
    block.normalize();
    this.#chars += taken.length;
    return taken.length;
  }
}
