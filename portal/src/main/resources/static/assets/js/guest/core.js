import { sleep } from '../lib/watch.js';
import { Rank } from './rank.js';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 30_000;

/**
 * @typedef {'waiting' | 'connecting' | 'attached' | 'working' | 'resuming' | 'rejoining'
 *   | import('./link.js').Ending['kind']} State
 */

/** What a machine has given to the job. */
export class Tally {
  computedMs = 0;
  tasks = 0;
  sent = 0;
  received = 0;

  /** @param {(Tally | Rank | undefined)[]} parts */
  static of(...parts) {
    const sum = new Tally();
    for (const part of parts.filter((each) => each !== undefined)) {
      sum.computedMs += part.computedMs;
      sum.tasks += part.tasks;
      sum.sent += part.sent;
      sum.received += part.received;
    }
    return sum;
  }
}

/** One core that the guest offers. It is one rank after another, for as long as they are lost. */
export class Core {
  #onChange;
  #earlier = new Tally();
  /** Why the last rank was lost, if one was. */
  loss = '';
  /** @type {Rank | undefined} */
  rank;
  /** @type {import('./link.js').Ending | undefined} */
  ending;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get tally() {
    return Tally.of(this.#earlier, this.rank);
  }

  /** @returns {State} */
  get state() {
    const { ending, rank } = this;
    if (ending) {
      return ending.kind;
    }
    if (rank?.id === undefined) {
      return this.loss ? 'rejoining' : rank ? 'connecting' : 'waiting';
    }
    if (!rank.isConnected) {
      return 'resuming';
    }
    return rank.number === undefined ? 'attached' : 'working';
  }

  /**
   * @param {import('./invitation.js').Invitation} invitation
   * @param {string} name of the machine
   */
  async run(invitation, name) {
    let pauseMs = FIRST_PAUSE_MS;
    for (let module; (module = await invitation.whenOpen()) && !this.ending;) {
      const startMs = performance.now();
      this.rank = new Rank(invitation, module, name, this.#onChange);
      this.#onChange();
      const ending = await this.rank.ended;
      invitation.doubt();
      if (ending.kind !== 'lost') {
        this.ending ??= ending;
        break;
      }
      this.#earlier = this.tally;
      this.rank = undefined;
      this.loss = ending.text || 'the job gave this machine up';
      this.#onChange();
      if (performance.now() - startMs > LONGEST_PAUSE_MS) {
        pauseMs = FIRST_PAUSE_MS;
      }
      await sleep((pauseMs * (1 + Math.random())) / 2);
      pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
    }
    this.ending ??= invitation.ending;
    this.#onChange();
  }

  detach() {
    this.ending ??= { kind: 'detached', text: '' };
    this.rank?.detach();
  }
}
