/** Moves a viewport by mouse, wheel, fingers and keys. Going up and down is native scrolling. */

/** @typedef {import('./viewport.js').Viewport} Viewport */

const LINE_PIXELS = 32;
const PIXELS_PER_DOUBLING = 200;
const SCROLL_REST_MS = 400;

/** @type {Record<string, (viewport: Viewport) => void>} */
const KEYS = {
  '+': (viewport) => viewport.zoom(2),
  '=': (viewport) => viewport.zoom(2),
  w: (viewport) => viewport.zoom(1.5),
  '-': (viewport) => viewport.zoom(1 / 2),
  s: (viewport) => viewport.zoom(1 / 1.5),
  a: (viewport) => viewport.pan(-0.2),
  d: (viewport) => viewport.pan(0.2),
  arrowleft: (viewport) => viewport.pan(-0.2),
  arrowright: (viewport) => viewport.pan(0.2),
  0: (viewport) => viewport.reset(),
};

export class Gestures {
  #viewport;
  #share;
  #mark;
  /** @type {Map<number, number>} where each pointer that is down was last */
  #pointers = new Map();
  /** @type {number | null} where the marking of a stretch began */
  #anchor = null;
  #lastScroll = -Infinity;

  /**
   * @param {Viewport} viewport
   * @param {(event: MouseEvent) => number} share how far across the times an event is
   * @param {(from: number, to: number) => void} mark shows a stretch that is being marked
   */
  constructor(viewport, share, mark) {
    this.#viewport = viewport;
    this.#share = share;
    this.#mark = mark;
  }

  /**
   * @param {HTMLElement} element
   * @param {boolean} marks whether dragging marks a stretch even without Shift
   */
  listen(element, marks) {
    element.addEventListener('pointerdown', (event) => {
      if (event.button === 0) {
        element.setPointerCapture(event.pointerId);
        this.#pointers.set(event.pointerId, this.#share(event));
        const isMarking = (marks || event.shiftKey) && this.#pointers.size === 1;
        this.#anchor = isMarking ? this.#share(event) : null;
      }
    });
    element.addEventListener('pointermove', (event) => this.#onMove(event));
    element.addEventListener('pointerup', (event) => this.#onRelease(event));
    element.addEventListener('pointercancel', (event) => this.#onRelease(event));
    element.addEventListener('wheel', (event) => this.#onWheel(event), { passive: false });
    element.addEventListener('dblclick', (event) =>
      this.#viewport.zoom(3, clamp(this.#share(event))),
    );
    document.addEventListener('wheel', (event) => {
      this.#lastScroll = event.defaultPrevented ? -Infinity : event.timeStamp;
    });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const action = KEYS[event.key.toLowerCase()];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action(this.#viewport);
    }
  }

  /** @param {PointerEvent} event */
  #onMove(event) {
    const before = this.#pointers.get(event.pointerId);
    if (before === undefined) {
      return;
    }
    const now = this.#share(event);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, now);
    if (this.#anchor !== null) {
      this.#mark(...between(this.#anchor, now));
    } else if (other === undefined) {
      this.#viewport.pan(before - now);
    } else if (Math.min(Math.abs(now - other), Math.abs(before - other)) > 0.02) {
      this.#viewport.zoom(Math.abs((now - other) / (before - other)), other);
    }
  }

  /** @param {PointerEvent} event */
  #onRelease(event) {
    this.#pointers.delete(event.pointerId);
    if (this.#anchor !== null) {
      const [first, last] = between(this.#anchor, this.#share(event));
      const { from, span } = this.#viewport;
      this.#anchor = null;
      this.#mark(0, 0);
      if (event.type === 'pointerup' && last - first > 0.004) {
        this.#viewport.show(from + first * span, from + last * span);
      }
    }
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
    const [across, down] = [event.deltaX * scale, event.deltaY * scale];
    if (event.shiftKey || Math.abs(across) > Math.abs(down)) {
      event.preventDefault();
      this.#viewport.pan((across || down) / 800);
      return;
    }
    // A reader who scrolls through the page is not caught by the timeline.
    const scrolls =
      this.#share(event) < 0 ||
      (down > 0 && this.#viewport.isWhole) ||
      event.timeStamp - this.#lastScroll < SCROLL_REST_MS;
    if (event.ctrlKey || !scrolls) {
      event.preventDefault();
      // A pinch on a touchpad comes as small turns with Ctrl.
      const pixels = event.ctrlKey && Math.abs(down) < 40 ? down * 3 : down;
      this.#viewport.zoom(2 ** (-pixels / PIXELS_PER_DOUBLING), clamp(this.#share(event)));
    }
  }
}

/** @param {number} share */
function clamp(share) {
  return Math.min(Math.max(share, 0), 1);
}

/**
 * @param {number} one
 * @param {number} other
 * @returns {[number, number]}
 */
function between(one, other) {
  return [clamp(Math.min(one, other)), clamp(Math.max(one, other))];
}
