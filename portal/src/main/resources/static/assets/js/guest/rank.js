import { Link } from './link.js';
import { takeWorker } from './spare.js';

/** @typedef {import('./link.js').Ending} Ending */

const MAX_UNREAD_BYTES = 256 << 20;
/** The worker needs acknowledgements only to reopen a window that is far larger. */
const ACKNOWLEDGE_BYTES = 64 << 10;

/** One member of the job: a worker that runs the program, and its link. */
export class Rank {
  #onChange;
  #worker = takeWorker();
  #link;
  #unread = 0;
  #acknowledged = 0;
  #computedMs = 0;
  /** @type {number | undefined} */
  #computesSinceMs;
  /** @type {Ending | undefined} known when the program ends, which is before the link does */
  #verdict;
  /** @type {(ending: Ending) => void} */
  #resolve = () => {};
  /** @type {Promise<Ending>} */
  ended = new Promise((resolve) => (this.#resolve = resolve));
  isConnected = false;
  /** @type {number | undefined} */
  id;
  /** @type {number | undefined} its rank in the job's communicator, once it is admitted */
  number;
  size = 0;
  tasks = 0;
  sent = 0;
  received = 0;

  /**
   * @param {import('./invitation.js').Invitation} invitation
   * @param {WebAssembly.Module} module
   * @param {string} name of the machine
   * @param {() => void} onChange called when its state changes, and not for its counts
   */
  constructor(invitation, module, name, onChange) {
    this.#onChange = onChange;
    this.#worker.onmessage = ({ data }) => this.#onNews(data);
    this.#worker.onerror = () => this.#abandon('lost', "the page's scripts could not be loaded");
    this.#worker.postMessage({ module, url: invitation.url });
    this.#link = new Link(invitation, name, {
      onAttached: (id) => {
        this.id = id;
        this.isConnected = true;
        onChange();
      },
      onBroken: () => {
        this.isConnected = false;
        onChange();
      },
      onBytes: (piece, acknowledged) => this.#onBytes(piece, acknowledged),
      onEnded: (ending) => this.#end(ending),
    });
  }

  get computedMs() {
    const nowMs = performance.now();
    return this.#computedMs + nowMs - (this.#computesSinceMs ?? nowMs);
  }

  detach() {
    this.#abandon('detached', '');
  }

  /**
   * @param {Uint8Array} bytes
   * @param {number} total that the gateway has acknowledged
   */
  #onBytes(bytes, total) {
    const acknowledged = total - this.#acknowledged;
    this.received += bytes.length;
    this.#unread += bytes.length;
    if (this.#unread > MAX_UNREAD_BYTES) {
      this.#abandon('failed', `the program left over ${MAX_UNREAD_BYTES >> 20} MiB unread`);
    } else if (bytes.length > 0 || acknowledged >= ACKNOWLEDGE_BYTES) {
      this.#acknowledged = total;
      this.#worker.postMessage({ bytes, acknowledged }, [bytes.buffer]);
    }
  }

  /** @param {import('./program.js').News} news */
  #onNews(news) {
    switch (news.kind) {
      case 'bytes':
        this.sent += news.bytes.length;
        this.#link.write(news.bytes);
        break;
      case 'computes':
        this.#computedMs = news.computedMs;
        this.#computesSinceMs = news.isComputing ? performance.now() : undefined;
        break;
      case 'read':
        this.#unread -= news.count;
        break;
      case 'report':
        this.#onReport(news.what, news.value);
        break;
      case 'ended':
        this.#verdict = news.cause
          ? { kind: 'failed', text: news.cause }
          : { kind: 'finished', text: 'the program has finished' };
        this.#link.finish(news.cause);
    }
  }

  /**
   * @param {number} what
   * @param {number} value
   */
  #onReport(what, value) {
    const isFirst = what === 1 ? this.number === undefined : what === 3 && this.tasks === 0;
    if (what === 1) {
      this.number = value;
    } else if (what === 2) {
      this.size = value;
    } else if (what === 3) {
      this.tasks = value;
    }
    if (isFirst) {
      this.#onChange();
    }
  }

  /**
   * @param {Ending['kind']} kind
   * @param {string} text
   */
  #abandon(kind, text) {
    this.#link.detach(text);
    this.#end({ kind, text });
  }

  /** @param {Ending} ending */
  #end(ending) {
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
    this.#computedMs = this.computedMs;
    this.#computesSinceMs = undefined;
    this.#resolve(this.#verdict ?? ending);
  }
}
