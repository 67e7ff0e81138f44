/** What a timeline has on the screen at one moment, and where. */

/**
 * @typedef {{id: number, name: string, mpi: boolean}} Region
 * @typedef {{sender: number, sent: number, receiver: number, received: number, bytes: number}} Arrow
 * @typedef {object} Picture
 * @property {number} from
 * @property {number} to
 * @property {number} pixels
 * @property {{timeline: number, lanes: number[][]}[]} rows a lane has three numbers for each box
 * @property {Arrow[]} arrows
 * @property {boolean} hasAllArrows
 * @property {Region[]} regions
 * @typedef {import('./rows.js').Row} Row
 */

const NEAR_PIXELS = 3;

/** The picture may be of an earlier window; it is then stretched until the next one is here. */
export class Scene {
  /** @type {Picture | null} */
  #picture = null;
  /** @type {Map<number, number[][]>} */
  #lanes = new Map();
  /** @type {Map<number, Region>} */
  #regions = new Map();

  viewport;
  rows;
  width = 1;
  height = 0;
  /** How far the rows are scrolled. */
  top = 0;
  showsArrows = true;

  /**
   * @param {import('./viewport.js').Viewport} viewport
   * @param {import('./rows.js').Rows} rows
   */
  constructor(viewport, rows) {
    this.viewport = viewport;
    this.rows = rows;
  }

  /** @param {Picture | null} picture */
  take(picture) {
    this.#picture = picture;
    this.#lanes = new Map(picture?.rows.map(({ timeline, lanes }) => [timeline, lanes]));
    this.#regions = new Map(picture?.regions.map((region) => [region.id, region]));
  }

  /** Where the names end and the times begin. */
  get left() {
    return Math.round(Math.min(this.width * 0.24, 190));
  }

  get across() {
    return Math.max(this.width - this.left, 1);
  }

  get lacksArrows() {
    return this.showsArrows && this.#picture?.hasAllArrows === false;
  }

  /** @param {number} time */
  x(time) {
    return this.left + ((time - this.viewport.from) / this.viewport.span) * this.across;
  }

  /** @param {number} x */
  time(x) {
    return this.viewport.from + ((x - this.left) / this.across) * this.viewport.span;
  }

  visibleRows() {
    return this.rows.between(this.top, this.top + this.height);
  }

  /** @param {Row} row */
  *boxes(row) {
    const picture = this.#picture;
    const lanes = this.#lanes.get(row.timeline);
    if (!picture || !lanes) {
      return;
    }
    const origin = this.x(picture.from);
    const scale = (this.x(picture.to) - origin) / picture.pixels;
    for (const [lane, numbers] of lanes.entries()) {
      const y = row.top - this.top + Math.floor(this.rows.gap / 2) + lane * this.rows.laneHeight;
      for (let at = 0; at < numbers.length; at += 3) {
        const x = Math.max(origin + numbers[at] * scale, this.left);
        const end = Math.min(origin + numbers[at + 1] * scale, this.width);
        const region = this.#regions.get(numbers[at + 2]);
        if (end > x && region) {
          yield { lane, x, y, width: end - x, region };
        }
      }
    }
  }

  arrows() {
    return (this.showsArrows ? (this.#picture?.arrows ?? []) : []).flatMap((arrow) => {
      const [sender, receiver] = [this.rows.of(arrow.sender), this.rows.of(arrow.receiver)];
      if (!sender || !receiver) {
        return [];
      }
      const start = { x: this.x(arrow.sent), y: this.#yOfEnd(sender, arrow.sent) };
      const end = { x: this.x(arrow.received), y: this.#yOfEnd(receiver, arrow.received) };
      return [{ ...arrow, from: sender, to: receiver, start, end }];
    });
  }

  /** @param {{x: number, y: number}} point */
  arrowAt({ x, y }) {
    return this.arrows().find(({ start, end }) => {
      const [dx, dy] = [end.x - start.x, end.y - start.y];
      const along = ((x - start.x) * dx + (y - start.y) * dy) / (dx * dx + dy * dy || 1);
      const share = Math.min(Math.max(along, 0), 1);
      return Math.hypot(start.x + share * dx - x, start.y + share * dy - y) <= NEAR_PIXELS;
    });
  }

  /**
   * A message starts or ends in the innermost call at its time.
   * @param {Row} row
   * @param {number} time
   */
  #yOfEnd(row, time) {
    const { from = 0, to = 1, pixels = 1 } = this.#picture ?? {};
    const pixel = ((time - from) / (to - from)) * pixels;
    const lane = this.#lanes.get(row.timeline)?.findLastIndex((boxes) => covers(boxes, pixel)) ?? 0;
    const middle = (Math.max(lane, 0) + 0.5) * this.rows.laneHeight;
    return row.top - this.top + this.rows.gap / 2 + middle;
  }
}

/**
 * To within a pixel, since a message's end often is its call's.
 * @param {number[]} boxes
 * @param {number} pixel
 */
function covers(boxes, pixel) {
  let [low, high] = [0, boxes.length / 3];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (boxes[3 * middle + 1] < pixel - 1) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return boxes[3 * low] <= pixel + 1;
}
