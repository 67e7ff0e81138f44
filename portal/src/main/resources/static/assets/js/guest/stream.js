import { MAX_PIECE_BYTES, attach, carry, detach, parse } from './messages.js';
import { ByteQueue } from './queue.js';

const ANSWER_BYTES = 32 << 10;
const ANSWER_MS = 1000;

/**
 * One rank's stream across all its connections: offsets, replay and acknowledgements. It has no
 * socket and no timer.
 */
export class Stream {
  #key;
  #name;
  #unacknowledged = new ByteQueue();
  #sent = 0;
  #told = 0;
  #spokeMs = 0;
  #owesAnswer = false;
  #resumes = false;
  #isOpen = false;
  /** @type {string | undefined} */
  #cause;
  acknowledged = 0;
  received = 0;

  /**
   * @param {Uint8Array} key the rank's 16 random bytes
   * @param {string} name of the machine
   */
  constructor(key, name) {
    this.#key = key;
    this.#name = name;
  }

  /** The first message of a connection. Nothing follows until the gateway has answered it. */
  hello() {
    this.#isOpen = false;
    this.#told = this.received;
    return attach(this.#key, this.#resumes, this.received, this.#name);
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    this.#unacknowledged.add(bytes);
  }

  /**
   * Has DETACH follow the last byte, on this connection and any later one.
   * @param {string} cause
   */
  finish(cause) {
    this.#cause = cause;
  }

  /**
   * Throws a RangeError for what breaks the protocol.
   * @param {Uint8Array} bytes
   */
  onMessage(bytes) {
    const message = parse(bytes);
    if (message.kind === 'ended') {
      return message;
    }
    const count = message.received;
    if (count < this.acknowledged || count > this.#sent) {
      throw new RangeError(`${count} bytes received, not ${this.acknowledged} to ${this.#sent}`);
    }
    this.#unacknowledged.drop(count - this.acknowledged);
    this.acknowledged = count;
    if (message.kind === 'attached') {
      this.#sent = count;
      this.#isOpen = this.#resumes = true;
    } else {
      this.received += message.piece.length;
      this.#owesAnswer ||= message.piece.length === 0;
    }
    return message;
  }

  /**
   * What to send now, if anything.
   * @param {number} nowMs
   */
  next(nowMs) {
    if (!this.#isOpen) {
      return undefined;
    }
    const piece = this.#unacknowledged.view(this.#sent - this.acknowledged, MAX_PIECE_BYTES);
    if (piece.length === 0 && this.#cause !== undefined) {
      this.#isOpen = false;
      return detach(this.#cause);
    }
    const untold = this.received - this.#told;
    // A trickle of small messages may leave the gateway no need to send an empty one.
    const isDue = untold >= ANSWER_BYTES || (untold > 0 && nowMs - this.#spokeMs >= ANSWER_MS);
    if (piece.length === 0 && !this.#owesAnswer && !isDue) {
      return undefined;
    }
    this.#sent += piece.length;
    this.#told = this.received;
    this.#spokeMs = nowMs;
    this.#owesAnswer = false;
    return carry(this.received, piece);
  }
}
