/** @typedef {import('./link.js').Ending} Ending */

const CLOSED_PAUSE_MS = 500;
const OPEN_PAUSE_MS = 10_000;
const ANSWER_MS = 5000;
const DOWNLOAD_MS = 300_000;
const FINAL_STATES = ['SUCCEEDED', 'FAILED', 'CANCELLED'];

/** What the portal says of the invited job, and its module, compiled as soon as there is one. */
export class Invitation {
  #onChange;
  /** @type {WebAssembly.Module | undefined} */
  #module;
  /** @type {((module: WebAssembly.Module | undefined) => void)[]} */
  #waiting = [];
  #isOpen = false;
  #askNow = () => {};
  /** The job's state, once the portal has told it. */
  state = '';
  isReachable = true;
  /** @type {Ending | undefined} why no rank can attach any more */
  ending;

  /**
   * @param {string} base the invitation's path
   * @param {() => void} onChange
   */
  constructor(base, onChange) {
    this.url = new URL(base, location.href).href;
    this.socketUrl = `${this.url.replace(/^http/, 'ws')}/socket`;
    this.#onChange = onChange;
  }

  async watch() {
    while (!this.ending) {
      try {
        await this.#ask();
        this.isReachable = true;
      } catch {
        this.#isOpen = this.isReachable = false;
      }
      if (this.#isOpen || this.ending) {
        this.#waiting.splice(0).forEach((wake) => wake(this.ending ? undefined : this.#module));
      }
      this.#onChange();
      await new Promise((wake) => {
        this.#askNow = () => wake(undefined);
        setTimeout(wake, this.#isOpen ? OPEN_PAUSE_MS : CLOSED_PAUSE_MS);
      });
    }
  }

  /** Takes the job for closed until the portal has said otherwise. */
  doubt() {
    if (this.#isOpen) {
      this.#isOpen = false;
      this.#askNow();
    }
  }

  /**
   * Waits until ranks can attach.
   * @returns {Promise<WebAssembly.Module | undefined>} nothing if they never will
   */
  async whenOpen() {
    if (this.ending) {
      return undefined;
    }
    return this.#isOpen ? this.#module : new Promise((wake) => this.#waiting.push(wake));
  }

  async #ask() {
    const response = await this.#get('job', ANSWER_MS);
    // A proxy's 404 for a portal that is away is no JSON, and so counts as no answer.
    const job = await response.json();
    if (response.status === 404) {
      this.ending = { kind: 'refused', text: "the job's owner has revoked this invitation" };
      return;
    }
    if (!response.ok) {
      throw new Error(`status ${response.status}`);
    }
    this.state = job.state;
    if (FINAL_STATES.includes(job.state)) {
      this.ending = { kind: 'finished', text: 'the job has ended' };
    } else if (job.open && !this.#module) {
      await this.#compile();
    }
    this.#isOpen = job.open && Boolean(this.#module);
  }

  async #compile() {
    const response = await this.#get('module.wasm', DOWNLOAD_MS);
    if (response.ok) {
      const bytes = await response.arrayBuffer();
      try {
        this.#module = await WebAssembly.compile(bytes);
      } catch (error) {
        this.ending = { kind: 'failed', text: `this browser cannot run the program: ${error}` };
      }
    }
  }

  /**
   * @param {string} route
   * @param {number} limitMs
   */
  #get(route, limitMs) {
    const signal = AbortSignal.timeout(limitMs);
    return fetch(`${this.url}/${route}`, { cache: 'no-store', signal });
  }
}
