/** Who sent how much to whom. With many ranks a cell sums a block, and a click opens it. */
import { find, html } from '../lib/dom.js';
import { count, size } from '../lib/format.js';
import { Heat } from './heat.js';
import { MatrixPicture } from './matrix-picture.js';
import { Feed, query } from './requests.js';
import { hideTip, onPoint, onRestyle, pointIn, showTip } from './surface.js';
import { whole } from './units.js';

/** @typedef {{row: number, column: number}} Place */

const ZOOM = 4;
const LEAST_CELLS = 16;
const LEAST_CELL_PIXELS = 4;
/** @type {Record<string, number[]>} */
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class MatrixView {
  #box;
  #canvas;
  #measure;
  #out;
  #feed;
  /** @type {{sender: number, receiver: number, span: number}[]} the parts zoomed into */
  #parts = [];
  /** @type {import('./matrix-picture.js').Matrix | undefined} */
  #matrix;
  /** @type {MatrixPicture | undefined} */
  #picture;
  /** @type {Place | null} where the keyboard points */
  #cursor = null;

  /**
   * @param {HTMLElement} box
   * @param {string} trace
   */
  constructor(box, trace) {
    this.#box = box;
    this.#canvas = find('canvas', HTMLCanvasElement, box);
    this.#measure = find('select', HTMLSelectElement, box);
    this.#out = find('button', HTMLButtonElement, box);
    const cells = () => Math.max(Math.floor(Math.min(box.clientWidth, 512) / LEAST_CELL_PIXELS), 1);
    this.#feed = new Feed(
      box,
      () => `/traces/${trace}/matrix?${query({ ...this.#parts.at(-1), cells: cells() })}`,
      (matrix) => {
        this.#matrix = matrix;
        this.#cursor = null;
        this.#draw();
      },
    );
    this.#listen();
    this.#feed.renew();
  }

  #listen() {
    const canvas = this.#canvas;
    const under = (/** @type {MouseEvent} */ event) =>
      this.#picture?.cellAt(pointIn(event, canvas));
    onRestyle(this.#box, () => this.#draw());
    onPoint(canvas, (event) => this.#describe(event, under(event)));
    canvas.addEventListener('click', (event) => this.#zoomIn(under(event)));
    canvas.addEventListener('keydown', (event) => this.#onKey(event));
    canvas.addEventListener('blur', hideTip);
    this.#measure.addEventListener('change', () => this.#draw());
    this.#out.addEventListener('click', () => {
      this.#parts.pop();
      this.#feed.renew();
    });
  }

  #draw() {
    const matrix = this.#matrix;
    if (!matrix) {
      return;
    }
    const measure = this.#measure.value === 'bytes' ? 'bytes' : 'messages';
    const values = matrix.cells.map((cell) => cell[measure]);
    const heat = new Heat(values, matchMedia('(prefers-color-scheme: dark)').matches);
    this.#picture = new MatrixPicture(this.#canvas, this.#box.clientWidth, matrix);
    this.#picture.draw((cell) => heat.colour(cell[measure]));
    if (this.#cursor) {
      this.#picture.outline(this.#cursor);
    }

    const scale = find('.scale', HTMLElement, this.#box);
    const marks = [heat.least, heat.middle, heat.most].map(measure === 'bytes' ? size : whole);
    scale.style.backgroundImage = heat.gradient;
    scale.replaceChildren(...marks.map((mark) => html('small', {}, mark)));
    const side = matrix.ranksPerCell;
    find('.hint', HTMLElement, this.#box).textContent = [
      heat.logarithmic ? 'The scale is logarithmic.' : '',
      matrix.sites.length > 1 ? 'Lines are the borders between sites.' : '',
      side > 1 ? `A cell sums ${side} × ${side} ranks.` : '',
      matrix.span > LEAST_CELLS * matrix.grain ? 'Click to zoom in.' : '',
    ]
      .join(' ')
      .trim();
    this.#out.hidden = this.#parts.length === 0;
  }

  /**
   * @param {{clientX: number, clientY: number}} at
   * @param {Place | null} [place]
   */
  #describe(at, place) {
    const matrix = this.#matrix;
    if (!matrix || !place) {
      hideTip();
      return;
    }
    const cell = matrix.cells.find(
      ({ row, column }) => row === place.row && column === place.column,
    );
    const facts = [
      ['From', ranksOf(matrix, matrix.sender, place.row)],
      ['To', ranksOf(matrix, matrix.receiver, place.column)],
    ];
    if (cell) {
      facts.push(['Volume', size(cell.bytes)], ['Mean size', size(cell.bytes / cell.messages)]);
    }
    showTip(at, cell ? count(cell.messages, 'message') : 'No messages', facts);
  }

  /** @param {Place | null} [place] */
  #zoomIn(place) {
    const matrix = this.#matrix;
    if (!matrix || !place || matrix.span <= LEAST_CELLS * matrix.grain) {
      return;
    }
    const span = Math.max(Math.ceil(matrix.span / ZOOM), LEAST_CELLS * matrix.grain);
    const around = (/** @type {number} */ first, /** @type {number} */ cell) => {
      const middle = first + (cell + 0.5) * matrix.ranksPerCell;
      return Math.min(Math.max(Math.round(middle - span / 2), 0), matrix.ranks - span);
    };
    const [sender, receiver] = [
      around(matrix.sender, place.row),
      around(matrix.receiver, place.column),
    ];
    this.#parts.push({ sender, receiver, span });
    hideTip();
    this.#feed.renew();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const step = STEPS[event.key];
    if (event.key === 'Enter') {
      this.#zoomIn(this.#cursor);
    } else if (step && this.#matrix && this.#picture && !event.altKey) {
      event.preventDefault();
      const last = Math.ceil(this.#matrix.span / this.#matrix.ranksPerCell) - 1;
      const [row, column] = [this.#cursor?.row, this.#cursor?.column].map((at, axis) =>
        at === undefined ? 0 : Math.min(Math.max(at + step[axis], 0), last),
      );
      this.#cursor = { row, column };
      this.#draw();
      const { x, y, width, height } = this.#picture.box(this.#cursor);
      const { left, top } = this.#canvas.getBoundingClientRect();
      this.#describe({ clientX: left + x + width, clientY: top + y + height }, this.#cursor);
    }
  }
}

/**
 * @param {import('./matrix-picture.js').Matrix} matrix
 * @param {number} start the first rank along the axis
 * @param {number} cell
 */
function ranksOf({ ranksPerCell, span, sites }, start, cell) {
  const first = start + cell * ranksPerCell;
  const last = Math.min(first + ranksPerCell, start + span) - 1;
  const names = sites
    .filter((site) => site.name && site.firstRank <= last && site.firstRank + site.ranks > first)
    .map((site) => site.name);
  const ranks = first === last ? `rank ${first}` : `ranks ${first}–${last}`;
  return names.length > 0 ? `${ranks} at ${[...new Set(names)].join(', ')}` : ranks;
}
