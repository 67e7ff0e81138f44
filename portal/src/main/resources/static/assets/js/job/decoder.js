/* eslint no-control-regex: off -- terminals' escape sequences are what it removes. */

/** Colours and cursor movements. */
const ESCAPE = /\x1b\[[0-?]{0,32}[@-~]/g;
/** What the next piece may turn into an escape sequence or a CRLF. */
const UNFINISHED = /(\x1b(\[[0-?]{0,32})?|\r)$/;

/** Turns one stream of one site into text, however its bytes are cut into pieces. */
export class Decoder {
  #utf8 = new TextDecoder();
  #held = '';

  /**
   * Bytes that are not UTF-8 become U+FFFD.
   * @param {Uint8Array} bytes
   */
  push(bytes) {
    const text = this.#held + this.#utf8.decode(bytes, { stream: true });
    this.#held = UNFINISHED.exec(text.slice(-40))?.[0] ?? '';
    return plain(text.slice(0, text.length - this.#held.length));
  }

  /** What was held back, when nothing more follows. */
  finish() {
    const rest = this.#held + this.#utf8.decode();
    this.#held = '';
    return plain(rest);
  }
}

/** @param {string} text */
function plain(text) {
  return text.replace(ESCAPE, '').replace(/\r\n?/g, '\n');
}
