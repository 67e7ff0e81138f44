import { detach } from './messages.js';
import { Stream } from './stream.js';

/** Until the gateway has told its own. */
const FIRST_PATIENCE_MS = 8000;
const LONGEST_PAUSE_MS = 1000;
/** To the portal, a usual code of closing means that the guest has gone. */
const WILL_CALL_AGAIN = 4000;

/**
 * Why a rank is no more. Only after `lost` does its core join again.
 * @typedef {object} Ending
 * @property {'finished' | 'detached' | 'lost' | 'removed' | 'refused' | 'failed'} kind
 * @property {string} text
 */

/** @type {Record<number, Ending['kind']>} */
const REASONS = { 1: 'finished', 2: 'lost', 3: 'removed' };

/**
 * @typedef {object} Listener
 * @property {(id: number) => void} onAttached also after a break
 * @property {() => void} onBroken
 * @property {(piece: Uint8Array, acknowledged: number) => void} onBytes
 * @property {(ending: Ending) => void} onEnded
 */

/**
 * One rank's WebSocket, called again after every break. Only the gateway's messages drive it while
 * all is well, since a hidden tab's timers are slow.
 */
export class Link {
  #invitation;
  #listener;
  #stream;
  /** @type {WebSocket | undefined} */
  #socket;
  #timer = 0;
  #patienceMs = FIRST_PATIENCE_MS;
  #heardMs = performance.now();
  #pauseMs = 0;

  /**
   * @param {import('./invitation.js').Invitation} invitation
   * @param {string} name of the machine
   * @param {Listener} listener
   */
  constructor(invitation, name, listener) {
    this.#invitation = invitation;
    this.#listener = listener;
    this.#stream = new Stream(crypto.getRandomValues(new Uint8Array(16)), name);
    this.#call();
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    this.#stream.write(bytes);
    this.#flush();
  }

  /**
   * Detaches once the gateway has all that was written.
   * @param {string} cause
   */
  finish(cause) {
    this.#stream.finish(cause);
    this.#flush();
  }

  /**
   * Detaches now. The listener hears no more.
   * @param {string} cause
   */
  detach(cause) {
    if (this.#socket?.readyState === WebSocket.OPEN) {
      this.#socket.send(detach(cause));
    }
    this.#hangUp(1000);
  }

  #call() {
    const socket = new WebSocket(this.#invitation.socketUrl);
    this.#socket = socket;
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => socket.send(this.#stream.hello());
    socket.onmessage = ({ data }) => this.#onMessage(new Uint8Array(data));
    socket.onclose = () => this.#onBroken();
    this.#expectMessage();
  }

  #expectMessage() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#onBroken(), this.#patienceMs / 2);
  }

  /** @param {Uint8Array} bytes */
  #onMessage(bytes) {
    let message;
    try {
      message = this.#stream.onMessage(bytes);
    } catch (error) {
      const text = `the job broke the protocol: ${/** @type {Error} */ (error).message}`;
      this.detach(text);
      this.#listener.onEnded({ kind: 'failed', text });
      return;
    }
    if (message.kind === 'ended') {
      this.#hangUp(1000);
      this.#listener.onEnded({ kind: REASONS[message.reason] ?? 'refused', text: message.text });
      return;
    }
    if (message.kind === 'attached') {
      this.#patienceMs = message.patienceMs;
    } else {
      this.#pauseMs = 0;
    }
    this.#heardMs = performance.now();
    this.#expectMessage();
    this.#flush();
    if (message.kind === 'attached') {
      this.#listener.onAttached(message.id);
    } else {
      this.#listener.onBytes(message.piece, message.received);
    }
  }

  #flush() {
    const socket = this.#socket;
    if (socket?.readyState === WebSocket.OPEN) {
      for (let bytes; (bytes = this.#stream.next(performance.now()));) {
        socket.send(bytes);
      }
    }
  }

  #onBroken() {
    this.#hangUp(WILL_CALL_AGAIN);
    // A WebSocket does not say why it was refused.
    this.#invitation.doubt();
    const isLate = performance.now() - this.#heardMs > this.#patienceMs;
    if (this.#invitation.ending) {
      this.#listener.onEnded(this.#invitation.ending);
    } else if (isLate && this.#pauseMs > 0) {
      this.#listener.onEnded({ kind: 'lost', text: 'no WebSocket reaches the job' });
    } else {
      this.#timer = setTimeout(() => this.#call(), this.#pauseMs);
      this.#pauseMs = Math.min(2 * this.#pauseMs + 100, LONGEST_PAUSE_MS, this.#patienceMs / 8);
      this.#listener.onBroken();
    }
  }

  /** @param {number} code */
  #hangUp(code) {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close(code);
      this.#socket = undefined;
    }
  }
}
