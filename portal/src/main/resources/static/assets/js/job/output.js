/** Follows a job's log by offset, and hands it to the terminal and the compilers' panels. */
import { get } from '../lib/api.js';
import { find, html } from '../lib/dom.js';
import { watch } from '../lib/watch.js';
import { Decoder } from './decoder.js';
import { Terminal } from './terminal.js';

/** @typedef {{site: string, stream: string, text: string}} Text */

/** A reader who is further behind than this jumps to the end. */
const MAX_BACKLOG_BYTES = 1 << 20;
const TAIL_BYTES = 128 << 10;
/** Of a compiler's messages it is the first that matter. */
const MAX_BUILD_CHARS = 100_000;

/** @param {string} job */
export function followOutput(job) {
  const box = find('#output', HTMLElement);
  const filter = find('#output-site', HTMLSelectElement);
  const sites = [...filter.options].slice(1).map((option) => option.value);
  const terminal = new Terminal(
    box,
    sites,
    () => (find('#output-cut', HTMLElement).hidden = false),
  );
  filter.addEventListener('change', () => terminal.showOnly(filter.value));

  const streams = new Streams();
  let offset = 0;
  let mayBeBehind = false;
  watch(async () => {
    if (mayBeBehind) {
      const { outputBytes } = await get(`/jobs/${job}`);
      if (outputBytes - offset > MAX_BACKLOG_BYTES) {
        offset = outputBytes - TAIL_BYTES;
        streams.skip();
        terminal.cut();
      }
    }
    const page = await get(`/jobs/${job}/output?offset=${offset}&wait=10`);
    mayBeBehind = page.next - offset > 2 * TAIL_BYTES || page.pieces.length > 500;
    offset = page.next;

    /** @type {Text[]} */
    const texts = [
      ...page.pieces.map(streams.decode, streams),
      ...(page.ended ? streams.finish() : []),
    ];
    texts.filter(({ stream, text }) => stream === 'BUILD' && text !== '').forEach(showBuild);
    terminal.write(texts.filter(({ stream }) => stream !== 'BUILD'));
    if (page.ended) {
      box.dataset.empty = 'The program wrote no output.';
    }
    return !page.ended;
  }, 200);
}

/** A decoder for each stream of each site. */
class Streams {
  /** @type {Map<string, {site: string, stream: string, decoder: Decoder}>} */
  #open = new Map();
  #skipped = false;

  /**
   * @param {{site: string, stream: string, base64: string}} piece
   * @returns {Text}
   */
  decode({ site, stream, base64 }) {
    const binary = atob(base64);
    let bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
    let open = this.#open.get(`${site} ${stream}`);
    if (!open) {
      open = { site, stream, decoder: new Decoder() };
      this.#open.set(`${site} ${stream}`, open);
      // After a jump the first line is seldom whole, and may start inside a character.
      bytes = this.#skipped ? bytes.subarray(bytes.subarray(0, -1).indexOf(10) + 1) : bytes;
      this.#skipped = false;
    }
    return { site, stream, text: open.decoder.push(bytes) };
  }

  skip() {
    this.#open.clear();
    this.#skipped = true;
  }

  /** @returns {Text[]} */
  finish() {
    return [...this.#open.values()].map(({ site, stream, decoder }) => ({
      site,
      stream,
      text: decoder.finish(),
    }));
  }
}

/** @param {Text} piece */
function showBuild({ site, text }) {
  const section = find('#build', HTMLElement);
  section.hidden = false;
  let messages = [...section.querySelectorAll('pre')].find((known) => known.dataset.site === site);
  if (!messages) {
    const isPortable = site === 'portable nodes';
    const label = `Compiler messages of ${isPortable ? site : `site ${site}`}`;
    messages = html('pre', {
      class: 'messages',
      'data-site': site,
      tabindex: 0,
      role: 'region',
      'aria-label': label,
    });
    section.append(
      html('div', {}, html('h3', {}, isPortable ? 'Portable nodes' : `Site ${site}`), messages),
    );
  }
  const room = MAX_BUILD_CHARS - (messages.textContent?.length ?? 0);
  if (room > 0) {
    messages.append(text.length < room ? text : `${text.slice(0, room)}\n… The log has the rest.`);
  }
}
