/** A trace's timelines. The portal draws the rows in sight, at the screen's resolution. */
import { get } from '../lib/api.js';
import { find } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { AXIS_HEIGHT, drawAxis } from './axis-picture.js';
import { Gestures } from './gestures.js';
import { Inspector, timesOf } from './inspector.js';
import { drawLanes } from './lanes-picture.js';
import { Legend } from './legend.js';
import { Feed, query } from './requests.js';
import { Rows } from './rows.js';
import { Scene } from './scene.js';
import { hideTip, onPoint, onRestyle, pointIn, showTip } from './surface.js';

/** @typedef {import('./rows.js').Style} Style */

const MAX_PIXELS = 8192;
const MAX_NESTED_ROWS = 64;
/** Browsers limit an element's height. Beyond this, a scrolled pixel counts for more. */
const MAX_HEIGHT = 8_000_000;

export class TimelineView {
  /** @type {(call: import('./inspector.js').Call | undefined) => void} */
  onPick = () => {};

  #box;
  #timelines;
  #palette;
  #scene;
  #scroller;
  #axis;
  #lanes;
  #legend;
  #feed;
  /** @type {import('./axis-picture.js').Strip | null} */
  #strip = null;
  /** @type {{from: number, to: number} | null} */
  #shaded = null;
  #frame = 0;

  /**
   * @param {HTMLElement} box its data-trace names the trace
   * @param {import('./viewport.js').Viewport} viewport
   * @param {import('./palette.js').Palette} palette
   */
  static async open(box, viewport, palette) {
    const timelines = await get(`/traces/${box.dataset.trace}/timelines`);
    return new TimelineView(box, timelines, viewport, palette);
  }

  /**
   * @param {HTMLElement} box
   * @param {import('./rows.js').Timeline[]} timelines
   * @param {import('./viewport.js').Viewport} viewport
   * @param {import('./palette.js').Palette} palette
   */
  constructor(box, timelines, viewport, palette) {
    const trace = box.dataset.trace ?? '';
    this.#box = box;
    this.#timelines = timelines;
    this.#palette = palette;
    this.#scene = new Scene(viewport, new Rows(timelines, 'nested'));
    this.#scroller = find('.lanes', HTMLElement, box);
    this.#axis = find('.axis', HTMLCanvasElement, box);
    this.#lanes = find('canvas', HTMLCanvasElement, this.#scroller);
    this.#legend = new Legend(find('.legend', HTMLElement, box), palette, () => this.#redraw());
    this.#feed = new Feed(
      box,
      () => `/traces/${trace}/timeline?${this.#wanted()}`,
      (picture) => {
        this.#scene.take(picture);
        this.#draw();
      },
    );
    new Inspector(this.#lanes, this.#scene, trace, (call) => this.onPick(call));
    this.#listen();
  }

  /** @returns {Style} */
  get usualStyle() {
    return this.#scene.rows.all.length > MAX_NESTED_ROWS ? 'flat' : 'nested';
  }

  /**
   * @param {Style} style
   * @param {boolean} showsArrows
   */
  arrange(style, showsArrows) {
    const scene = this.#scene;
    scene.showsArrows = showsArrows;
    const first = scene.rows.at(scene.top)?.row.timeline ?? 0;
    scene.rows = new Rows(this.#timelines, style);
    scene.take(null);
    const spacer = find('div', HTMLElement, this.#scroller);
    spacer.style.height = `${Math.min(scene.rows.height, MAX_HEIGHT)}px`;
    this.#scrollTo(scene.rows.of(first));
  }

  /** @param {number} rank */
  showRank(rank) {
    const { all } = this.#scene.rows;
    this.#scrollTo(all.find((row) => row.rank >= rank) ?? all.at(-1));
  }

  /**
   * @param {import('./axis-picture.js').Strip | null} strip
   * @param {{from: number, to: number} | null} shaded the chosen event
   */
  showEvents(strip, shaded) {
    this.#strip = strip;
    this.#shaded = shaded;
    this.#redraw();
  }

  #listen() {
    const scene = this.#scene;
    const gestures = new Gestures(
      scene.viewport,
      (event) => (pointIn(event, this.#axis).x - scene.left) / scene.across,
      (from, to) => this.#cover('.marking', from, to),
    );
    gestures.listen(this.#axis, true);
    gestures.listen(this.#lanes, false);
    this.#scroller.addEventListener('keydown', (event) => gestures.onKey(event));
    this.#scroller.addEventListener('scroll', () => this.#move());
    scene.viewport.addEventListener('change', () => this.#move());
    onRestyle(this.#scroller, () => this.#move());
    onPoint(this.#axis, (event) => {
      const { x, y } = pointIn(event, this.#axis);
      const marker = this.#strip?.markers.findLast(
        ({ from, to }) => scene.x(from) - 2 <= x && x <= scene.x(to) + 4,
      );
      if (marker && y >= AXIS_HEIGHT && x >= scene.left) {
        showTip(event, marker.label, timesOf(marker));
      } else {
        hideTip();
      }
    });
  }

  /** @param {import('./rows.js').Row} [row] */
  #scrollTo(row) {
    this.#scroller.scrollTop = (row?.top ?? 0) / this.#stretch();
    this.#move();
  }

  #stretch() {
    const [rows, view] = [this.#scene.rows.height, this.#scroller.clientHeight];
    return rows > MAX_HEIGHT ? (rows - view) / (MAX_HEIGHT - view) : 1;
  }

  #move() {
    const scene = this.#scene;
    scene.width = this.#scroller.clientWidth || 1;
    scene.height = this.#scroller.clientHeight;
    scene.top = Math.round(this.#scroller.scrollTop * this.#stretch());
    this.#redraw();
    this.#feed.renew();
  }

  #wanted() {
    const { viewport, rows, across, top, height } = this.#scene;
    const near = rows.between(top - height / 4, top + height * 1.25);
    const first = near[0]?.timeline ?? 0;
    return query({
      from: viewport.from,
      to: viewport.to,
      pixels: Math.min(Math.round(across * devicePixelRatio), MAX_PIXELS),
      first,
      count: (near.at(-1)?.timeline ?? 0) - first + 1,
      flat: rows.style !== 'nested',
    });
  }

  #redraw() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    const scene = this.#scene;
    drawAxis(this.#axis, scene, this.#strip);
    const widths = drawLanes(this.#lanes, scene, this.#palette, this.#legend.stressed);
    this.#legend.show(widths);
    const { from, to } = this.#shaded ?? { from: -Infinity, to: -Infinity };
    const { from: start, span } = scene.viewport;
    this.#cover('.shade', (from - start) / span, (to - start) / span + 1 / scene.across);

    const empty = this.#timelines.length - scene.rows.all.length;
    find('.hint', HTMLElement, this.#box).textContent = [
      widths.size === 0 ? 'No calls here.' : '',
      scene.lacksArrows ? 'There are too many messages to draw; zoom in to see them.' : '',
      empty > 0 ? `Left out: ${count(empty, 'timeline')} without a call.` : '',
    ]
      .join(' ')
      .trim();
  }

  /**
   * @param {string} selector
   * @param {number} from as a share of the times' width
   * @param {number} to
   */
  #cover(selector, from, to) {
    const cover = find(selector, HTMLElement, this.#box);
    const [start, end] = [Math.max(from, 0), Math.min(to, 1)];
    cover.hidden = end <= start;
    cover.style.left = `${this.#scene.left + start * this.#scene.across}px`;
    cover.style.width = `${(end - start) * this.#scene.across}px`;
  }
}
