/** A probe's figures on axes and in legends: three digits and a decimal prefix. */

const PREFIXES = ['p', 'n', 'µ', 'm', '', 'k', 'M', 'G', 'T'];
const NO_PREFIX = PREFIXES.indexOf('');

/**
 * @param {number} value
 * @param {string} unit
 */
function format(value, unit) {
  const rounded = Number(value.toPrecision(3));
  const thousands = rounded > 0 ? Math.floor(Math.log10(rounded) / 3) : 0;
  const prefix = Math.max(0, Math.min(NO_PREFIX + thousands, PREFIXES.length - 1));
  const number = rounded / 1000 ** (prefix - NO_PREFIX);
  return `${Number(number.toPrecision(3))} ${PREFIXES[prefix]}${unit}`;
}

/** @param {number} value */
export function seconds(value) {
  return format(value, 's');
}

/** @param {number} bytesPerSecond */
export function rate(bytesPerSecond) {
  return format(bytesPerSecond, 'B/s');
}
