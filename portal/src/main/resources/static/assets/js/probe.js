/** The plots of a probe's page. */
import { get } from './lib/api.js';
import { Chart } from './lib/chart.js';
import { find } from './lib/dom.js';
import { watch } from './lib/watch.js';
import { rate, seconds } from './probe/units.js';

/**
 * @typedef {{bytes: number, seconds: number}} Point
 * @typedef {{curve: Point[], fit: {latencySeconds: number, secondsPerByte: number}}} Path
 * @typedef {{site: string, name: string, laps: Point[]}} Pattern
 */

const TIMES = { format: seconds, least: 0, bySize: true };
const RATES = { format: rate, least: 0, bySize: true };

/** @param {Path[]} paths */
function plotPaths(paths) {
  /** @type {import('./lib/chart.js').Line[]} */
  const lines = [
    { label: 'Measured', colour: 1 },
    { label: 'Fit', colour: 2, dashed: true },
  ];
  const times = new Chart(find('#time-chart', HTMLElement), lines, TIMES);
  const rates = new Chart(find('#rate-chart', HTMLElement), lines, RATES);
  follow('#path', (index) => {
    const { curve, fit } = paths[Number(index)];
    const sizes = curve.map((point) => point.bytes);
    const columns = [
      curve.map((point) => point.seconds),
      sizes.map((bytes) => fit.latencySeconds + bytes * fit.secondsPerByte),
    ];
    times.show([sizes, ...columns]);
    rates.show([sizes, ...columns.map((column) => column.map((time, at) => sizes[at] / time))]);
  });
}

/**
 * @param {HTMLElement} box names its patterns
 * @param {Pattern[]} patterns
 */
function plotPatterns(box, patterns) {
  const names = (box.dataset.patterns ?? '').split(' ');
  const chart = new Chart(
    box,
    names.map((label, index) => ({ label, colour: index === 0 ? 1 : 2, dashed: index > 0 })),
    TIMES,
  );
  follow('#group', (site) => {
    const laps = names.map(
      (name) => patterns.find((one) => one.site === site && one.name === name)?.laps ?? [],
    );
    const sizes = [...new Set(laps.flat().map((lap) => lap.bytes))].sort((a, b) => a - b);
    chart.show([sizes, ...laps.map((own) => sizes.map((_, at) => own[at]?.seconds ?? null))]);
  });
}

/**
 * Shows what a list has chosen, now and after each change.
 * @param {string} selector
 * @param {(value: string) => void} show
 */
function follow(selector, show) {
  const list = find(selector, HTMLSelectElement);
  list.addEventListener('change', () => show(list.value));
  show(list.value);
}

const heading = find('#probe', HTMLElement);
if (heading.dataset.awaited === 'true') {
  // The heading is a live region, so it learns of the end.
  new MutationObserver(() => heading.dataset.awaited === 'true' || location.reload()).observe(
    heading,
    { attributeFilter: ['data-awaited'] },
  );
} else if (document.querySelector('#path')) {
  watch(async () => {
    const result = await get(`/probes/${heading.dataset.probe}/result`);
    plotPaths(result.paths);
    for (const box of document.querySelectorAll('div[data-patterns]')) {
      plotPatterns(/** @type {HTMLElement} */ (box), result.patterns);
    }
    return false;
  }, 0);
}
