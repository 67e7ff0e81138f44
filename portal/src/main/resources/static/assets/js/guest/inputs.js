const BLOCK_BYTES = 1 << 20;
const KEPT_BLOCKS = 8;
const RETRY_MS = 500;
const DOWNLOAD_MS = 120_000;

/** The job's input files, fetched in blocks, since programs read a few bytes at a time. */
export class Inputs {
  #url;
  /** @type {Map<string, Uint8Array>} the most recently used last */
  #blocks = new Map();

  /** @param {string} url of the invitation */
  constructor(url) {
    this.#url = url;
  }

  /**
   * @param {number} file
   * @param {number} offset
   * @param {Uint8Array} target
   * @returns {Promise<number>} the bytes read, which are fewer only at the file's end, or -1
   */
  async read(file, offset, target) {
    if (file < 0 || offset < 0 || !Number.isSafeInteger(offset)) {
      return -1;
    }
    let done = 0;
    while (done < target.length) {
      const within = (offset + done) % BLOCK_BYTES;
      const block = await this.#block(file, offset + done - within);
      if (!block) {
        return -1;
      }
      const piece = block.subarray(within, within + target.length - done);
      target.set(piece, done);
      done += piece.length;
      if (block.length < BLOCK_BYTES) {
        break;
      }
    }
    return done;
  }

  /**
   * @param {number} file
   * @param {number} start
   */
  async #block(file, start) {
    const key = `${file} ${start}`;
    const block = this.#blocks.get(key) ?? (await this.#download(file, start));
    if (block) {
      this.#blocks.delete(key);
      this.#blocks.set(key, block);
      [...this.#blocks.keys()].slice(0, -KEPT_BLOCKS).forEach((old) => this.#blocks.delete(old));
    }
    return block;
  }

  /**
   * @param {number} file
   * @param {number} start
   */
  async #download(file, start) {
    for (;;) {
      try {
        const response = await fetch(`${this.#url}/inputs/${file}`, {
          headers: { Range: `bytes=${start}-${start + BLOCK_BYTES - 1}` },
          cache: 'no-store',
          signal: AbortSignal.timeout(DOWNLOAD_MS),
        });
        if (response.ok) {
          const bytes = new Uint8Array(await response.arrayBuffer());
          return response.status === 206 ? bytes : bytes.slice(start, start + BLOCK_BYTES);
        }
        if (response.status < 500 && response.status !== 408 && response.status !== 429) {
          return response.status === 416 ? new Uint8Array() : undefined;
        }
      } catch {
        // A short drop must not fail the read, and a long one ends this worker.
      }
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  }
}
