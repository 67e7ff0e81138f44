const LEAST_BYTES = 64 << 10;
const KEPT_BYTES = 4 << 20;

/** Bytes that are added at one end and dropped at the other. */
export class ByteQueue {
  #buffer = new Uint8Array(LEAST_BYTES);
  #start = 0;
  length = 0;

  /** @param {Uint8Array} bytes */
  add(bytes) {
    const needed = this.length + bytes.length;
    if (this.#start + needed > this.#buffer.length) {
      const held = this.view(0, this.length);
      if (2 * needed > this.#buffer.length) {
        this.#buffer = new Uint8Array(2 * needed);
      }
      this.#buffer.set(held);
      this.#start = 0;
    }
    this.#buffer.set(bytes, this.#start + this.length);
    this.length = needed;
  }

  /**
   * Valid until the next change.
   * @param {number} offset
   * @param {number} most
   */
  view(offset, most) {
    const end = Math.min(offset + most, this.length);
    return this.#buffer.subarray(this.#start + offset, this.#start + end);
  }

  /** @param {number} count */
  drop(count) {
    this.#start += count;
    this.length -= count;
    if (this.length === 0 && this.#buffer.length > KEPT_BYTES) {
      this.#buffer = new Uint8Array(LEAST_BYTES);
      this.#start = 0;
    }
  }
}
