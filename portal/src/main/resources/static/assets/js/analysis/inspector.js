/** Tells what lies under the pointer in a timeline. */
import { Refusal, get } from '../lib/api.js';
import { size } from '../lib/format.js';
import { query } from './requests.js';
import { hideTip, onPoint, pointIn, showTip } from './surface.js';
import { duration, moment } from './units.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {{lane: number, region: import('./scene.js').Region, from: number, to: number}} Call
 */

const REST_MS = 60;
const CLICK_PIXELS = 4;

/** @param {import('./rows.js').Row} row */
function nameOf({ rank, name }) {
  return rank < 0 ? name : `${name} (rank ${rank})`;
}

/** @param {{from: number, to: number}} stretch */
export function timesOf({ from, to }) {
  const step = (to - from || to / 1e4 || 1) / 100;
  return [
    ['Start', moment(from, step, to)],
    ['End', moment(to, step)],
    ['Duration', duration(to - from)],
  ];
}

/**
 * As in a flat picture: the calls that are open at a time, or if there are none, all.
 * @param {Call[]} calls
 * @param {number} time
 */
function stackAt(calls, time) {
  const open = calls.filter(({ from, to }) => from <= time && time <= to);
  return open.length > 0 ? open.sort((one, other) => one.from - other.from) : calls;
}

export class Inspector {
  #canvas;
  #scene;
  #trace;
  /** Rises whenever an answer that is under way is no longer wanted. */
  #turn = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scene} scene
   * @param {string} trace
   * @param {(call: Call | undefined) => void} picked by a click
   */
  constructor(canvas, scene, trace, picked) {
    this.#canvas = canvas;
    this.#scene = scene;
    this.#trace = trace;
    let pressedAt = 0;
    const forget = () => {
      this.#turn++;
      hideTip();
    };
    canvas.addEventListener('pointerdown', ({ clientX }) => {
      pressedAt = clientX;
      forget();
    });
    canvas.addEventListener('pointerleave', (event) => event.pointerType === 'mouse' && forget());
    scene.viewport.addEventListener('change', forget);
    onPoint(canvas, (event) => this.#describe(event));
    canvas.addEventListener('click', async (event) => {
      if (Math.abs(event.clientX - pressedAt) <= CLICK_PIXELS) {
        picked((await this.#callsAt(pointIn(event, canvas))).at(-1));
      }
    });
  }

  /** @param {PointerEvent} event */
  #describe(event) {
    const scene = this.#scene;
    const point = pointIn(event, this.#canvas);
    const turn = ++this.#turn;
    const { row, lane } = scene.rows.at(point.y + scene.top) ?? {};
    if (!row) {
      hideTip();
    } else if (point.x < scene.left) {
      const place = [
        ['Site', row.site],
        ['Host', row.host],
      ];
      showTip(
        event,
        nameOf(row),
        place.filter(([, value]) => value),
      );
    } else if (!this.#describeArrow(event, point)) {
      const box = [...scene.boxes(row)].find(
        (box) => box.lane === lane && box.x <= point.x + 0.5 && point.x < box.x + box.width,
      );
      if (box) {
        showTip(event, box.region.name, [['On', nameOf(row)]]);
        setTimeout(() => turn === this.#turn && this.#addDetails(event, row, turn), REST_MS);
      } else {
        hideTip();
      }
    }
  }

  /**
   * @param {PointerEvent} event
   * @param {{x: number, y: number}} point
   */
  #describeArrow(event, point) {
    const arrow = this.#scene.arrowAt(point);
    if (arrow) {
      const flight = arrow.received - arrow.sent;
      const step = (Math.abs(flight) || this.#scene.viewport.span) / 100;
      showTip(event, `Message of ${size(arrow.bytes)}`, [
        ['From', nameOf(arrow.from)],
        ['To', nameOf(arrow.to)],
        ['Sent', moment(arrow.sent, step)],
        ['Received', `${duration(Math.abs(flight))} ${flight < 0 ? 'earlier' : 'later'}`],
      ]);
    }
    return Boolean(arrow);
  }

  /**
   * @param {PointerEvent} event
   * @param {import('./rows.js').Row} row
   * @param {number} turn
   */
  async #addDetails(event, row, turn) {
    const [call, outer] = (await this.#callsAt(pointIn(event, this.#canvas))).reverse();
    if (call && turn === this.#turn) {
      const within = outer ? [['Within', outer.region.name]] : [];
      showTip(event, call.region.name, [['On', nameOf(row)], ...timesOf(call), ...within]);
    }
  }

  /**
   * The call at a point, after those that it is nested in.
   * @param {{x: number, y: number}} point
   * @returns {Promise<Call[]>}
   */
  async #callsAt({ x, y }) {
    const scene = this.#scene;
    const { row, lane = 0 } = scene.rows.at(y + scene.top) ?? {};
    if (!row || x < scene.left) {
      return [];
    }
    const pixel = Math.floor((x + 0.5) * devicePixelRatio);
    const [from, to] = [pixel, pixel + 1].map((edge) => scene.time(edge / devicePixelRatio));
    try {
      /** @type {Call[]} */
      const calls = await get(
        `/traces/${this.#trace}/calls?${query({ timeline: row.timeline, from, to })}`,
      );
      const place = calls.findIndex((call) => call.lane === lane);
      return scene.rows.style === 'nested'
        ? calls.slice(0, place + 1)
        : stackAt(calls, (from + to) / 2);
    } catch (error) {
      // The next picture says why the portal does not answer.
      if (error instanceof Refusal) {
        return [];
      }
      throw error;
    }
  }
}
