/** Draws what lies above the rows: the window's place in the trace, the times, and events. */
import { blank, fitted, theme } from './surface.js';
import { duration, moment, roundStep } from './units.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {{from: number, to: number, label: string, noted: boolean}} Marker
 * @typedef {{title: string, markers: Marker[], remark: string}} Strip of machine-wide events
 */

export const AXIS_HEIGHT = 30;
const STRIP_HEIGHT = 22;

/** @param {Scene} scene */
export function ticks({ viewport: { from, to, span }, across }) {
  const labelPixels = 7 * moment(to, span / 20).length + 16;
  const step = roundStep((span * Math.max(labelPixels, 70)) / across);
  const first = Math.ceil(from / step);
  const length = Math.floor(to / step) - first + 1;
  return { step, times: Array.from({ length }, (_, place) => (first + place) * step) };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 * @param {Strip | null} strip
 */
export function drawAxis(canvas, scene, strip) {
  const pen = blank(canvas, scene.width, AXIS_HEIGHT + (strip ? STRIP_HEIGHT : 0));
  const colours = theme();
  const { left, across, viewport } = scene;
  const thumb = Math.max((viewport.span / viewport.end) * across, 3);
  pen.fillStyle = colours.sunken;
  pen.fillRect(left, 0, across, 4);
  pen.fillStyle = colours.accent;
  pen.fillRect(
    left + Math.min((viewport.from / viewport.end) * across, across - thumb),
    0,
    thumb,
    4,
  );

  pen.fillStyle = colours.muted;
  pen.fillText(`${duration(viewport.span)}${left > 100 ? ' shown' : ''}`, 0, 18);
  const { step, times } = ticks(scene);
  for (const time of times) {
    const [x, label] = [Math.round(scene.x(time)), moment(time, step, viewport.to)];
    pen.fillRect(x, 12, 1, AXIS_HEIGHT - 12);
    if (x + 4 + pen.measureText(label).width <= scene.width) {
      pen.fillText(label, x + 4, 18);
    }
  }
  if (strip) {
    drawStrip(pen, scene, strip, colours);
  }
}

/**
 * @param {import('./surface.js').Pen} pen
 * @param {Scene} scene
 * @param {Strip} strip
 * @param {ReturnType<typeof theme>} colours
 */
function drawStrip(pen, scene, { title, markers, remark }, colours) {
  const middle = AXIS_HEIGHT + STRIP_HEIGHT / 2 - 1;
  pen.fillStyle = colours.sunken;
  pen.fillRect(scene.left, AXIS_HEIGHT, scene.across, STRIP_HEIGHT - 3);
  pen.fillStyle = colours.muted;
  pen.fillText(fitted(pen, title, scene.left - 6), 0, middle);
  pen.fillText(fitted(pen, remark, scene.across - 8), scene.left + 4, middle);
  for (const { from, to, label, noted } of markers) {
    if (to >= scene.viewport.from && from <= scene.viewport.to) {
      const x = Math.max(scene.x(from), scene.left);
      const width = Math.max(Math.min(scene.x(to), scene.width) - x - 1, noted ? 4 : 1.5);
      // An edge, since events may overlap.
      pen.fillStyle = colours.sunken;
      pen.fillRect(x - 1, AXIS_HEIGHT + 2, width > 8 ? 1 : 0, STRIP_HEIGHT - 7);
      pen.fillStyle = noted ? colours.text : colours.accent;
      pen.fillRect(x, AXIS_HEIGHT + 2, width, STRIP_HEIGHT - 7);
      pen.fillStyle = colours.surface;
      pen.fillText(fitted(pen, label, width - 6), x + 3, middle);
    }
  }
}
