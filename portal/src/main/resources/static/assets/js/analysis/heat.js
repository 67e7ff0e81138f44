/** The colours of the matrix. */

/** From light to dark, and told apart without seeing red and green. */
const STOPS = [
  [250, 225, 110],
  [130, 200, 110],
  [35, 155, 145],
  [45, 100, 160],
  [75, 45, 135],
];

/** Logarithmic where the values differ so much that a linear scale would hide most of them. */
export class Heat {
  least;
  most;
  logarithmic;
  #stops;

  /**
   * @param {number[]} values
   * @param {boolean} onDark then the largest values are the lightest
   */
  constructor(values, onDark) {
    this.most = values.reduce((most, value) => Math.max(most, value), 0);
    const least = values.reduce(
      (low, value) => (value > 0 ? Math.min(low, value) : low),
      this.most,
    );
    this.logarithmic = this.most > 50 * least;
    this.least = this.logarithmic ? least : 0;
    this.#stops = onDark ? STOPS.toReversed() : STOPS;
  }

  /** @param {number} value */
  colour(value) {
    const share = this.logarithmic
      ? Math.log(Math.max(value / this.least, 1)) / Math.log(this.most / this.least)
      : value / (this.most || 1);
    const place = share * (STOPS.length - 1);
    const below = Math.min(Math.floor(place), STOPS.length - 2);
    const mixed = this.#stops[below].map((part, at) =>
      Math.round(part + (this.#stops[below + 1][at] - part) * (place - below)),
    );
    return `rgb(${mixed})`;
  }

  /** The value half way along the scale. */
  get middle() {
    return this.logarithmic ? Math.sqrt(this.least * this.most) : this.most / 2;
  }

  get gradient() {
    return `linear-gradient(to right, ${this.#stops.map((stop) => `rgb(${stop})`)})`;
  }
}
