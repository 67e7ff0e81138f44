/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _start
 * @property {() => number} gridspan_stack
 * @property {(stack: number) => void} asyncify_start_unwind
 * @property {() => void} asyncify_stop_unwind
 * @property {(stack: number) => void} asyncify_start_rewind
 * @property {() => void} asyncify_stop_rewind
 */

/** Lets a module's imports wait: its stack is unwound, and rewound when their promise is kept. */
export class Asyncify {
  /** @type {Exports | undefined} */
  #exports;
  /** @type {Promise<number> | undefined} */
  #awaited;
  /** @type {number | undefined} what the import gives that is being called again */
  #result;
  #stack = 0;

  /**
   * @param {(...parameters: number[]) => number | Promise<number>} body
   * @returns {(...parameters: number[]) => number}
   */
  wrap(body) {
    return (...parameters) => {
      const exports = this.#started();
      const kept = this.#result;
      if (kept !== undefined) {
        this.#result = undefined;
        exports.asyncify_stop_rewind();
        return kept;
      }
      const result = body(...parameters);
      if (typeof result === 'number') {
        return result;
      }
      this.#awaited = result;
      this.#stack = exports.gridspan_stack();
      exports.asyncify_start_unwind(this.#stack);
      return 0;
    };
  }

  /**
   * Valid until the module runs again, which may grow its memory.
   * @param {number} address
   * @param {number} bytes
   */
  view(address, bytes) {
    const { buffer } = this.#started().memory;
    const [start, length] = [address >>> 0, bytes >>> 0];
    if (start + length > buffer.byteLength) {
      throw new RangeError(`${length} bytes at address ${start} are outside its memory`);
    }
    return new Uint8Array(buffer, start, length);
  }

  /** @param {WebAssembly.Instance} instance */
  async run(instance) {
    const exports = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
    this.#exports = exports;
    for (exports._start(); this.#awaited; exports._start()) {
      exports.asyncify_stop_unwind();
      this.#result = await this.#awaited;
      this.#awaited = undefined;
      exports.asyncify_start_rewind(this.#stack);
    }
  }

  #started() {
    if (!this.#exports) {
      throw new Error('it called its host before _start');
    }
    return this.#exports;
  }
}
