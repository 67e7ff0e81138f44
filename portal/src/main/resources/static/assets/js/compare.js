/** Several traces side by side. */
import { openTimelines } from './analysis/controls.js';
import { MatrixView } from './analysis/matrix.js';
import { factor, paletteFor, regionCell, regionTable } from './analysis/profile.js';
import { attempt } from './analysis/requests.js';
import { showSizes } from './analysis/sizes.js';
import { barCell } from './analysis/table.js';
import { duration, percent, whole } from './analysis/units.js';
import { find, html } from './lib/dom.js';

/** @typedef {{name: string, mpi: boolean, values: (number | null)[]}} Line */

/** @type {Record<string, (value: number) => string>} */
const FORMATS = { CALLS: whole, IMBALANCE: factor, SHARE: percent };

const regions = find('#regions', HTMLElement);
const traces = (regions.dataset.traces ?? '').split(',');
const ids = traces.map((trace) => `id=${trace}`).join('&');

/**
 * @param {number} value
 * @param {number | null} first the first trace's
 */
function change(value, first) {
  if (!first) {
    return '';
  }
  const ratio = value / first;
  const sign = ratio < 1 ? '−' : '+';
  return ratio >= 10 ? `${whole(ratio)}×` : sign + percent(Math.abs(ratio - 1));
}

/** @param {import('./analysis/palette.js').Palette} palette */
function showRegions(palette) {
  const measure = find('#measure', HTMLSelectElement);

  /** @param {{measure: string, most: number, items: Line[]}} answer */
  function rows({ measure, most, items }) {
    const format = FORMATS[measure] ?? duration;
    find('a[download]', HTMLAnchorElement, regions).search = `${ids}&measure=${measure}`;
    return items.map((line) => {
      const cells = line.values.map((value, place) => {
        if (value === null) {
          return barCell('–', 0);
        }
        const cell = barCell(format(value), value / most, palette.of(line));
        cell.firstElementChild?.append(
          place > 0 ? html('small', {}, change(value, line.values[0])) : '',
        );
        return cell;
      });
      return html('tr', {}, regionCell(line, palette), ...cells);
    });
  }
  const path = (/** @type {string} */ parameters) =>
    `/traces/comparison/regions?${ids}&measure=${measure.value}&${parameters}`;
  measure.addEventListener('change', regionTable(regions, '0', path, rows));
}

for (const box of document.querySelectorAll('.matrix, .sizes')) {
  if (box instanceof HTMLElement && box.matches('.matrix')) {
    new MatrixView(box, box.dataset.trace ?? '');
  } else if (box instanceof HTMLElement) {
    showSizes(box, box.dataset.trace ?? '');
  }
}
attempt(find('#timeline', HTMLElement), async () => {
  const palette = await paletteFor(traces[0]);
  showRegions(palette);
  await openTimelines(find('#timeline', HTMLElement), palette);
});
