import { Asyncify } from './asyncify.js';
import { Inputs } from './inputs.js';
import { ByteQueue } from './queue.js';

const WINDOW_BYTES = 1 << 20;
const PIECE_BYTES = 256 << 10;
const MAX_RANDOM_BYTES = 65_536;

/**
 * What a worker tells the page. A worker that computes can tell nothing, so it says when it starts
 * and stops.
 * @typedef {{kind: 'bytes', bytes: Uint8Array}
 *   | {kind: 'computes', isComputing: boolean, computedMs: number}
 *   | {kind: 'read', count: number}
 *   | {kind: 'report', what: number, value: number}
 *   | {kind: 'ended', cause: string}} News
 */

class Exit {
  /** @param {number} status */
  constructor(status) {
    this.status = status;
  }
}

/** One run of the module, with the imports of docs/guest-protocol.md, which are all that it has. */
export class Program {
  #tell;
  #inputs;
  #module = new Asyncify();
  #inbox = new ByteQueue();
  #unacknowledged = 0;
  #untoldBytes = 0;
  #computedMs = 0;
  #sinceMs = 0;
  #wake = () => {};
  /** A message to oneself lets the others in. A timer would too, but takes 4 ms. */
  #turns = new MessageChannel();

  /**
   * @param {string} url of the invitation
   * @param {(news: News, transfer?: Transferable[]) => void} tell
   */
  constructor(url, tell) {
    this.#inputs = new Inputs(url);
    this.#tell = tell;
  }

  /**
   * @param {Uint8Array} bytes from the job
   * @param {number} acknowledged how many more of the program's own it has
   */
  onBytes(bytes, acknowledged) {
    this.#inbox.add(bytes);
    this.#unacknowledged -= acknowledged;
    this.#wake();
  }

  /** @param {WebAssembly.Module} module */
  async run(module) {
    let cause = '';
    this.#setComputing(true);
    try {
      await this.#module.run(await WebAssembly.instantiate(module, { gridspan: this.#imports() }));
    } catch (error) {
      if (!(error instanceof Exit)) {
        cause = `the program crashed: ${error instanceof Error ? error.message : error}`;
      } else if (error.status !== 0) {
        cause = `the program exited with status ${error.status}`;
      }
    }
    this.#turns.port1.close();
    this.#setComputing(false);
    this.#tell({ kind: 'ended', cause });
  }

  /** @returns {Record<string, (...parameters: number[]) => number | void>} */
  #imports() {
    const module = this.#module;
    return {
      send: module.wrap((address, bytes) => this.#send(module.view(address, bytes))),
      receive: module.wrap((address, room, ms) => this.#receive(module.view(address, room), ms)),
      input: module.wrap((file, offset, address, bytes) =>
        this.#rest(this.#inputs.read(file, offset, module.view(address, bytes))),
      ),
      clock: (which) => (which === 0 ? Date.now() : performance.now()),
      random: (address, bytes) => {
        const target = module.view(address, bytes);
        for (let done = 0; done < target.length; done += MAX_RANDOM_BYTES) {
          crypto.getRandomValues(target.subarray(done, done + MAX_RANDOM_BYTES));
        }
      },
      report: (what, value) => this.#tell({ kind: 'report', what, value }),
      exit: (status) => {
        throw new Exit(status);
      },
    };
  }

  /**
   * @param {Uint8Array} source
   * @returns {number | Promise<number>}
   */
  #send(source) {
    const left = this.#pass(source);
    return left.length === 0 ? 0 : this.#rest(this.#sendSlowly(left));
  }

  /** @param {Uint8Array} left */
  async #sendSlowly(left) {
    while (left.length > 0) {
      await new Promise((wake) => (this.#wake = () => wake(undefined)));
      left = this.#pass(left);
    }
    return 0;
  }

  /**
   * Gives the page what the window has room for, and returns the rest.
   * @param {Uint8Array} source
   */
  #pass(source) {
    while (source.length > 0 && this.#unacknowledged <= WINDOW_BYTES) {
      const bytes = source.slice(0, PIECE_BYTES);
      source = source.subarray(bytes.length);
      this.#unacknowledged += bytes.length;
      this.#tell({ kind: 'bytes', bytes }, [bytes.buffer]);
    }
    return source;
  }

  /**
   * @param {Uint8Array} target
   * @param {number} ms
   */
  #receive(target, ms) {
    if (this.#inbox.length > 0) {
      return this.#take(target);
    }
    return (ms === 0 ? this.#turn() : this.#rest(this.#arrival(ms))).then(() => this.#take(target));
  }

  #turn() {
    return new Promise((wake) => {
      this.#turns.port1.onmessage = wake;
      this.#turns.port2.postMessage(0);
    });
  }

  /** @param {number} ms */
  #arrival(ms) {
    return new Promise((wake) => {
      const timer = ms < 0 ? undefined : setTimeout(wake, ms);
      this.#wake = () => {
        if (this.#inbox.length > 0) {
          clearTimeout(timer);
          wake(undefined);
        }
      };
    });
  }

  /** @param {Uint8Array} target */
  #take(target) {
    const piece = this.#inbox.view(0, target.length);
    target.set(piece);
    this.#inbox.drop(piece.length);
    this.#untoldBytes += piece.length;
    if (this.#untoldBytes >= WINDOW_BYTES) {
      this.#tell({ kind: 'read', count: this.#untoldBytes });
      this.#untoldBytes = 0;
    }
    return piece.length;
  }

  /**
   * Does not count the wait as computing.
   * @template T
   * @param {Promise<T>} wait
   */
  async #rest(wait) {
    this.#setComputing(false);
    const result = await wait;
    this.#setComputing(true);
    return result;
  }

  /** @param {boolean} isComputing */
  #setComputing(isComputing) {
    const nowMs = performance.now();
    this.#computedMs += isComputing ? 0 : nowMs - this.#sinceMs;
    this.#sinceMs = nowMs;
    this.#tell({ kind: 'computes', isComputing, computedMs: this.#computedMs });
  }
}
