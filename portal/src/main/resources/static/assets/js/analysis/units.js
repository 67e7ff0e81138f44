/** Times and counts of traces, which span many orders of magnitude. */

const UNITS = /** @type {const} */ ([
  ['s', 1],
  ['ms', 1e-3],
  ['µs', 1e-6],
  ['ns', 1e-9],
]);

/** @param {number} seconds */
function unitOf(seconds) {
  return UNITS.find(([, length]) => seconds >= length * 0.9995) ?? UNITS[UNITS.length - 1];
}

/** @param {number} number */
export function whole(number) {
  return number.toLocaleString('en', { maximumFractionDigits: 0 });
}

/**
 * With three digits, or all those of whole seconds.
 * @param {number} seconds
 */
export function duration(seconds) {
  if (seconds === 0) {
    return '0 s';
  }
  const [unit, length] = unitOf(seconds);
  return `${seconds >= 100 ? whole(seconds) : Number((seconds / length).toPrecision(3))} ${unit}`;
}

/**
 * A point in time, with the digits that tell it from one a step away.
 * @param {number} seconds
 * @param {number} step
 * @param {number} [latest] chooses the unit, so that the times along an axis share it
 */
export function moment(seconds, step, latest = seconds) {
  const [unit, length] = unitOf(latest || 1);
  return `${(seconds / length).toFixed(decimals(step / length))} ${unit}`;
}

/**
 * Seconds as a plain decimal, for an address or a field.
 * @param {number} seconds
 * @param {number} step
 */
export function decimal(seconds, step) {
  return seconds.toFixed(decimals(step)).replace(/\.0*$|(\..*[1-9])0+$/, '$1');
}

/** @param {number} step */
function decimals(step) {
  return Math.min(Math.max(Math.ceil(-Math.log10(step) - 1e-9), 0), 18);
}

/** @param {number} share */
export function percent(share) {
  return `${(share * 100).toFixed(share >= 9.995 ? 0 : 1)}%`;
}

/**
 * The least of 1, 2 and 5 times a power of ten that is no less than the given step.
 * @param {number} least
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/**
 * Reads a typed time such as "0.25", "0,25" or "250 ms", and gives its seconds without rounding.
 * @param {string} text
 * @returns {string | null} null for an empty field
 */
export function readTime(text) {
  if (text.trim() === '') {
    return null;
  }
  const parts = /^(\d+[.,]?\d*|[.,]\d+)(?:e([-+]?\d{1,2}))?\s*(?:([mµμun]?)s)?$/i.exec(text.trim());
  if (!parts) {
    throw new RangeError(`'${text.trim()}' is no time; write it like 0.25 or 250 ms`);
  }
  const shift = { '': 0, m: -3, n: -9 }[(parts[3] ?? '').toLowerCase()] ?? -6;
  const digits = parts[1].replace(',', '.').replace(/^\./, '0.').replace(/\.$/, '');
  return `${digits}e${Number(parts[2] ?? 0) + shift}`;
}
