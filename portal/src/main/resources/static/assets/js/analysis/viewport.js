/** The stretch of time that a timeline shows, in seconds from the first event. */

export class Viewport extends EventTarget {
  from = 0;
  to;
  end;
  #least;

  /**
   * @param {number} end of the trace
   * @param {number} tick the length of its clock's tick
   */
  constructor(end, tick) {
    super();
    this.end = this.to = Math.max(end, tick);
    // Beyond the second of these, a double no longer tells one pixel's time from the next.
    this.#least = Math.min(Math.max(10 * tick, this.end * 1e-12), this.end);
  }

  get span() {
    return this.to - this.from;
  }

  get isWhole() {
    return this.from === 0 && this.to === this.end;
  }

  /**
   * Shows what is nearest to this within the trace.
   * @param {number} from
   * @param {number} to
   */
  show(from, to) {
    if (!Number.isFinite(from + to)) {
      return;
    }
    const span = Math.min(Math.max(to - from, this.#least), this.end);
    const start = span > to - from ? (from + to - span) / 2 : from;
    this.from = Math.max(Math.min(start, this.end - span), 0);
    this.to = start >= this.end - span ? this.end : this.from + span;
    this.dispatchEvent(new Event('change'));
  }

  /**
   * @param {number} factor above 1 to zoom in
   * @param {number} [pivot] the place that stays, as a share of the width
   */
  zoom(factor, pivot = 0.5) {
    const span = Math.max(this.span / factor, this.#least);
    const from = this.from + (this.span - span) * pivot;
    this.show(from, from + span);
  }

  /** @param {number} share of the width; later times are positive */
  pan(share) {
    this.show(this.from + share * this.span, this.to + share * this.span);
  }

  /** @param {{from: number, to: number}} stretch is shown with a margin */
  frame({ from, to }) {
    const margin = (to - from) / 4;
    this.show(from - margin, to + margin);
  }

  reset() {
    this.show(0, this.end);
  }
}
