/** Draws a scene's rows: their names, calls and messages. */
import { ticks } from './axis-picture.js';
import { blank, fitted, theme } from './surface.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./scene.js').Region} Region
 * @typedef {import('./surface.js').Pen} Pen
 */

/** All the palette's colours are light. */
const INK = '#10181d';
const LEAST_LABEL_PIXELS = 26;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 * @param {import('./palette.js').Palette} palette
 * @param {string | null} stressed the name of a region, beside which the others fade
 * @returns {Map<Region, number>} the width that each region has got
 */
export function drawLanes(canvas, scene, palette, stressed) {
  const pen = blank(canvas, scene.width, scene.height);
  const colours = theme();
  pen.fillStyle = colours.line;
  ticks(scene).times.forEach((time) => pen.fillRect(Math.round(scene.x(time)), 0, 1, scene.height));
  drawNames(pen, scene, colours);

  const widths = new Map();
  const height = scene.rows.laneHeight - (scene.rows.style === 'dense' ? 0 : 1);
  for (const row of scene.visibleRows()) {
    for (const { x, y, width, region } of scene.boxes(row)) {
      if (y + height > 0 && y < scene.height) {
        widths.set(region, (widths.get(region) ?? 0) + width);
        pen.globalAlpha = stressed === null || stressed === region.name ? 1 : 0.18;
        pen.fillStyle = palette.of(region);
        pen.fillRect(x, y, width > 4 && height > 4 ? width - 1 : width, height);
        if (width > LEAST_LABEL_PIXELS && height > 12) {
          pen.fillStyle = INK;
          pen.fillText(label(pen, region.name, width - 7), x + 3, y + height / 2 + 0.5);
        }
      }
    }
  }
  drawArrows(pen, scene, colours.text);
  return widths;
}

/**
 * Where room is short, the colour says that a call is MPI's, and the label says which.
 * @param {Pen} pen
 * @param {string} name
 * @param {number} width
 */
function label(pen, name, width) {
  const whole = fitted(pen, name, width);
  return whole === name ? name : fitted(pen, name.replace(/^P?MPI_/i, ''), width);
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {ReturnType<typeof theme>} colours
 */
function drawNames(pen, scene, colours) {
  const { all, gap, laneHeight } = scene.rows;
  const rankWidth = pen.measureText(String(all.at(-1)?.rank ?? '')).width + 7;
  const every = Math.ceil(16 / laneHeight);
  const rows = scene.visibleRows();
  rows.forEach((row, place) => {
    const y = row.top - scene.top;
    const isBorder = place > 0 && rows[place - 1].site !== row.site;
    if (isBorder || (gap > 0 && row.top > 0)) {
      pen.fillStyle = isBorder ? colours.text : colours.line;
      pen.fillRect(0, y - 1, scene.width, 1);
    }
    if ((row.top / laneHeight) % every === 0 || every === 1) {
      // A tall row keeps its name in sight.
      const inset = Math.max(gap + laneHeight, 14) / 2;
      const middle = Math.max(y + inset, Math.min(inset, y + row.height - inset));
      const site = fitted(pen, row.site, scene.left / 4);
      const siteWidth = site ? pen.measureText(site).width + 6 : 0;
      pen.fillStyle = colours.text;
      pen.fillText(row.rank < 0 ? '' : String(row.rank), 0, middle);
      pen.fillStyle = colours.muted;
      // The rank stands before the name already.
      const name = row.name.replace(new RegExp(`^(MPI )?Rank ${row.rank}: `), '');
      pen.fillText(fitted(pen, name, scene.left - rankWidth - siteWidth - 6), rankWidth, middle);
      pen.fillStyle = colours.accent;
      pen.fillText(site, scene.left - siteWidth, middle);
    }
  });
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {string} colour
 */
function drawArrows(pen, scene, colour) {
  const arrows = scene.arrows();
  pen.beginPath();
  pen.rect(scene.left, 0, scene.across, scene.height);
  pen.clip();
  pen.strokeStyle = pen.fillStyle = colour;
  // The denser they are the fainter, so that the calls stay in sight.
  pen.globalAlpha = Math.min(Math.max(scene.across / 14 / arrows.length, 0.07), 0.75);
  for (const { start, end } of arrows) {
    // Zoomed far in, an end lies further out than a canvas can count.
    const [first, last] = [start, end].map(({ x, y }) => {
      const near = Math.min(Math.max(x, -20), scene.width + 20);
      return { x: near, y: y + ((near - x) * (end.y - start.y)) / (end.x - start.x || 1) };
    });
    pen.beginPath();
    pen.moveTo(first.x, first.y);
    pen.lineTo(last.x, last.y);
    pen.stroke();
    const angle = Math.atan2(end.y - start.y, end.x - start.x);
    pen.beginPath();
    pen.moveTo(last.x, last.y);
    for (const side of [angle - 0.4, angle + 0.4]) {
      pen.lineTo(last.x - 7 * Math.cos(side), last.y - 7 * Math.sin(side));
    }
    pen.fill();
  }
}
