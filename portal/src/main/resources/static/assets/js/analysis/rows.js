/** Where each timeline lies in the scrolled picture. Those without a call are left out. */

/**
 * @typedef {{name: string, rank: number, site: string, host: string, lanes: number}} Timeline
 * @typedef {Timeline & {timeline: number, top: number, height: number}} Row
 * @typedef {'nested' | 'flat' | 'dense'} Style
 */

const LANE_HEIGHTS = { nested: 17, flat: 19, dense: 3 };
const GAPS = { nested: 6, flat: 3, dense: 0 };
/** Few rows have room for the arrows between them. */
const FEW_ROWS = 12;
const WIDE_GAP = 14;

export class Rows {
  /** @type {Row[]} */
  all = [];
  height = 0;
  style;
  laneHeight;
  gap;
  /** @type {Map<number, Row>} */
  #byTimeline = new Map();

  /**
   * @param {Timeline[]} timelines
   * @param {Style} style
   */
  constructor(timelines, style) {
    this.style = style;
    this.laneHeight = LANE_HEIGHTS[style];
    const withCalls = timelines.filter(({ lanes }) => lanes > 0).length;
    this.gap = withCalls <= FEW_ROWS && style !== 'dense' ? WIDE_GAP : GAPS[style];
    timelines.forEach((timeline, place) => {
      if (timeline.lanes > 0 || withCalls === 0) {
        const lanes = style === 'nested' ? Math.max(timeline.lanes, 1) : 1;
        const height = lanes * this.laneHeight + this.gap;
        const row = { ...timeline, timeline: place, top: this.height, height };
        this.all.push(row);
        this.#byTimeline.set(place, row);
        this.height += height;
      }
    });
  }

  /** @param {number} timeline */
  of(timeline) {
    return this.#byTimeline.get(timeline);
  }

  /**
   * The rows that reach in between two heights.
   * @param {number} top
   * @param {number} bottom
   */
  between(top, bottom) {
    return this.all.slice(this.#placeAt(top), this.#placeAt(bottom) + 1);
  }

  /** @param {number} y */
  at(y) {
    const row = this.all[this.#placeAt(y)];
    if (!row || y < 0 || y >= this.height) {
      return null;
    }
    const lane = Math.floor((y - row.top - this.gap / 2) / this.laneHeight);
    const lanes = this.style === 'nested' ? row.lanes : 1;
    return { row, lane: Math.max(Math.min(lane, lanes - 1), 0) };
  }

  /** @param {number} y */
  #placeAt(y) {
    let [low, high] = [0, this.all.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.all[middle].top <= y) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }
}
