/** What the pictures share: sharp canvases, the colour scheme, and a box beside the pointer. */
import { html } from '../lib/dom.js';

/** @typedef {CanvasRenderingContext2D} Pen */

/** @returns {Record<'surface' | 'sunken' | 'line' | 'edge' | 'text' | 'muted' | 'accent', string>} */
export function theme() {
  const style = getComputedStyle(document.documentElement);
  const of = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  return {
    surface: of('surface'),
    sunken: of('sunken'),
    line: of('line'),
    edge: of('edge'),
    text: of('text'),
    muted: of('muted'),
    accent: of('accent'),
  };
}

/**
 * Clears a canvas and gives it the screen's resolution. The pen counts in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function blank(canvas, width, height) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const pen = /** @type {Pen} */ (canvas.getContext('2d'));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  pen.textBaseline = 'middle';
  return pen;
}

/**
 * Calls back at first, and whenever a picture in this box has to be drawn again.
 * @param {HTMLElement} box
 * @param {() => void} draw
 */
export function onRestyle(box, draw) {
  // A frame later, since drawing may change the box's height.
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(box);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', draw);
}

/**
 * As much of a text as fits.
 * @param {Pen} pen
 * @param {string} text
 * @param {number} width
 */
export function fitted(pen, text, width) {
  let start = text.slice(0, Math.max(width / 2, 0));
  if (start === text && pen.measureText(text).width <= width) {
    return text;
  }
  for (let over; start && (over = pen.measureText(`${start}…`).width / width) > 1;) {
    start = start.slice(0, Math.min(start.length - 1, start.length / over + 1));
  }
  return start.length > 1 ? `${start}…` : '';
}

/**
 * @param {MouseEvent} event
 * @param {Element} element
 */
export function pointIn(event, element) {
  const box = element.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

/** @param {string} colour */
export function swatch(colour) {
  const patch = html('span', { class: 'swatch' });
  patch.style.background = colour;
  return patch;
}

const tip = html('div', { id: 'tip', role: 'tooltip', hidden: '' });

/**
 * @param {{clientX: number, clientY: number}} at
 * @param {string} title
 * @param {string[][]} facts each a term and its value
 */
export function showTip(at, title, facts) {
  const rows = facts.flatMap(([term, value]) => [html('dt', {}, term), html('dd', {}, value)]);
  tip.replaceChildren(html('b', {}, title.slice(0, 400)), html('dl', {}, ...rows));
  tip.hidden = false;
  document.body.append(tip);
  const right = document.documentElement.clientWidth - tip.offsetWidth - 4;
  const fitsBelow = at.clientY + 18 + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(Math.min(at.clientX + 14, right), 4)}px`;
  tip.style.top = `${fitsBelow ? at.clientY + 18 : at.clientY - 10 - tip.offsetHeight}px`;
}

export function hideTip() {
  tip.hidden = true;
}

/**
 * Follows a mouse over an element, and a finger that taps it.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => void} describe shows or hides the tip
 */
export function onPoint(element, describe) {
  element.addEventListener('pointermove', (event) => (event.buttons ? hideTip() : describe(event)));
  element.addEventListener(
    'pointerup',
    (event) => event.pointerType !== 'mouse' && describe(event),
  );
  element.addEventListener('pointerleave', (event) => event.pointerType === 'mouse' && hideTip());
}

document.addEventListener('scroll', hideTip, true);
document.addEventListener('pointerdown', hideTip);
document.addEventListener('keydown', ({ key }) => key === 'Escape' && hideTip());
