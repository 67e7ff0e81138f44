/** Draws a square part of the communication matrix. Rows send, and columns receive. */
import { blank, fitted, theme } from './surface.js';
import { roundStep } from './units.js';

/**
 * @typedef {{name: string, firstRank: number, ranks: number}} Site
 * @typedef {{row: number, column: number, messages: number, bytes: number}} Cell
 * @typedef {object} Matrix
 * @property {number} ranks of the whole trace
 * @property {number} grain the fewest ranks that the portal tells apart
 * @property {number} sender the first row's first rank
 * @property {number} receiver the first column's
 * @property {number} span ranks along a side
 * @property {number} ranksPerCell
 * @property {Site[]} sites
 * @property {Cell[]} cells
 * @typedef {import('./surface.js').Pen} Pen
 */

const MAX_WIDTH = 540;
const LEFT = 66;
const TOP = 52;

export class MatrixPicture {
  #matrix;
  #pen;
  #colours = theme();
  #side;
  #rankSide;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} width that there is room for
   * @param {Matrix} matrix
   */
  constructor(canvas, width, matrix) {
    this.#matrix = matrix;
    this.#side = Math.max(Math.min(Math.min(width, MAX_WIDTH) - LEFT - 2, matrix.span * 110), 1);
    this.#rankSide = this.#side / matrix.span;
    this.#pen = blank(canvas, LEFT + this.#side + 2, TOP + this.#side + 2);
    this.#pen.textAlign = 'center';
    this.#pen.fillStyle = this.#colours.sunken;
    this.#pen.fillRect(LEFT, TOP, this.#side, this.#side);
  }

  /** @param {(cell: Cell) => string} colour */
  draw(colour) {
    const gap = this.#rankSide * this.#matrix.ranksPerCell >= 10 ? 1 : 0;
    for (const cell of this.#matrix.cells) {
      const { x, y, width, height } = this.box(cell);
      this.#pen.fillStyle = colour(cell);
      this.#pen.fillRect(x, y, width - gap, height - gap);
    }
    this.#drawAxis(true);
    this.#drawAxis(false);
  }

  /** @param {{row: number, column: number}} cell */
  outline(cell) {
    const { x, y, width, height } = this.box(cell);
    this.#pen.strokeStyle = this.#colours.text;
    this.#pen.lineWidth = 2;
    this.#pen.strokeRect(x, y, width, height);
  }

  /** @param {{row: number, column: number}} cell */
  box({ row, column }) {
    const [x, y] = [LEFT + this.#edge(column), TOP + this.#edge(row)];
    return {
      x,
      y,
      width: LEFT + this.#edge(column + 1) - x,
      height: TOP + this.#edge(row + 1) - y,
    };
  }

  /** @param {{x: number, y: number}} point */
  cellAt({ x, y }) {
    const inside = (/** @type {number} */ at) => at >= 0 && at < this.#side;
    const cellSide = this.#rankSide * this.#matrix.ranksPerCell;
    return inside(x - LEFT) && inside(y - TOP)
      ? { row: Math.floor((y - TOP) / cellSide), column: Math.floor((x - LEFT) / cellSide) }
      : null;
  }

  /** @param {number} cell */
  #edge(cell) {
    return Math.round(Math.min(cell * this.#matrix.ranksPerCell * this.#rankSide, this.#side));
  }

  /** @param {boolean} senders */
  #drawAxis(senders) {
    const pen = this.#pen;
    const { span, sites, sender, receiver } = this.#matrix;
    const first = senders ? sender : receiver;
    const along = (/** @type {number} */ rank) =>
      Math.min(Math.max(rank - first, 0), span) * this.#rankSide;
    pen.fillStyle = this.#colours.muted;
    this.#label(senders, senders ? 'Sender' : 'Receiver', this.#side / 2, 7);

    const room = senders ? 18 : pen.measureText(String(first + span)).width + 12;
    const step = Math.max(roundStep(room / this.#rankSide), 1);
    for (let rank = Math.ceil(first / step) * step; rank < first + span; rank += step) {
      const at = along(rank + 0.5);
      const half = pen.measureText(String(rank)).width / 2;
      if (senders) {
        pen.fillText(String(rank), LEFT - 5 - half, TOP + Math.min(at, this.#side - 4));
      } else {
        pen.fillText(String(rank), LEFT + Math.min(at, this.#side - half), TOP - 9);
      }
    }

    pen.fillStyle = this.#colours.text;
    for (const site of sites) {
      const [start, end] = [along(site.firstRank), along(site.firstRank + site.ranks)];
      this.#label(senders, fitted(pen, site.name, end - start - 4), (start + end) / 2, 24);
      if (start > 0 && start < this.#side - 0.5) {
        const at = Math.round(start) - 1;
        if (senders) {
          pen.fillRect(18, TOP + at, 12, 1);
          pen.fillRect(LEFT, TOP + at, this.#side, 1.5);
        } else {
          pen.fillRect(LEFT + at, 18, 1, 12);
          pen.fillRect(LEFT + at, TOP, 1.5, this.#side);
        }
      }
    }
  }

  /**
   * @param {boolean} senders
   * @param {string} text
   * @param {number} along the axis
   * @param {number} inset from the canvas's edge
   */
  #label(senders, text, along, inset) {
    const pen = this.#pen;
    pen.save();
    pen.translate(senders ? inset : LEFT + along, senders ? TOP + along : inset);
    pen.rotate(senders ? -Math.PI / 2 : 0);
    pen.fillText(text, 0, 0);
    pen.restore();
  }
}
