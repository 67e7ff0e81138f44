/** The charts and totals of what crosses a job's links. */
import { get } from '../lib/api.js';
import { Chart } from '../lib/chart.js';
import { find, html, patchChildren } from '../lib/dom.js';
import { rate, ratio, size } from '../lib/format.js';
import { watch } from '../lib/watch.js';

/**
 * @typedef {{at: string, messages: number, payloadBytes: number, wireBytes: number}} Totals
 * @typedef {{from: string, to: string, points: Totals[]}} Direction
 */

/** Readings that lie closer together than this would give wild rates. */
const LEAST_STEP_MS = 1500;

/** @param {string} job */
export function followTraffic(job) {
  const choice = find('#link', HTMLSelectElement);
  const charts = new LinkCharts();
  let redraw = () => {};
  choice.addEventListener('change', () => redraw());
  watch(async () => {
    // In this order, so that the traffic of a job that has ended is final.
    const { started, ended } = await get(`/jobs/${job}`);
    /** @type {Direction[]} */
    const directions = started ? await get(`/jobs/${job}/traffic`) : [];
    find('#no-traffic', HTMLElement).hidden = directions.length > 0;
    find('#traffic-figures', HTMLElement).hidden = directions.length === 0;
    if (directions.length > 0) {
      const links = new Set(directions.map(linkName));
      [...choice.options].forEach((option) => links.delete(option.value));
      links.forEach((link) => choice.add(new Option(link)));
      choice.hidden = choice.length < 2;
      patchChildren(find('#totals', HTMLElement), directions.map(totalsRow));
      redraw = () =>
        charts.show(
          directions.filter((one) => linkName(one) === choice.value),
          started,
        );
      redraw();
    }
    return !ended;
  }, 2000);
}

/** @param {Direction} direction */
function linkName({ from, to }) {
  return [from, to].sort().join(' ↔ ');
}

/** @param {Direction} direction */
function arrow({ from, to }) {
  return `${from} → ${to}`;
}

/** @param {Direction} direction */
function totalsRow(direction) {
  const { messages, payloadBytes, wireBytes } = direction.points[direction.points.length - 1];
  const cells = {
    Messages: messages.toLocaleString('en'),
    Payload: size(payloadBytes),
    'On the wire': size(wireBytes),
    Compression: payloadBytes > wireBytes ? ratio(payloadBytes / wireBytes) : 'none',
  };
  return html(
    'tr',
    {},
    html('td', { class: 'lead' }, arrow(direction)),
    ...Object.entries(cells).map(([label, text]) =>
      html('td', { class: 'number', 'data-label': label }, text),
    ),
  );
}

/**
 * What happened between each reading and the one before it.
 * @param {Direction} direction
 * @param {string} started
 */
function steps({ points }, started) {
  const kept = [{ at: started, payloadBytes: 0, wireBytes: 0 }];
  for (const point of points) {
    if (Date.parse(point.at) - Date.parse(kept[kept.length - 1].at) >= LEAST_STEP_MS) {
      kept.push(point);
    }
  }
  kept[Math.max(1, kept.length - 1)] = points[points.length - 1];
  return kept.slice(1).map((point, index) => {
    const seconds = Math.max(1, Date.parse(point.at) - Date.parse(kept[index].at)) / 1000;
    const payload = (point.payloadBytes - kept[index].payloadBytes) / seconds;
    const wire = (point.wireBytes - kept[index].wireBytes) / seconds;
    return { at: Date.parse(point.at) / 1000, payload, wire };
  });
}

/** The rate and the compression of one link, in both its directions. */
class LinkCharts {
  #shown = '';
  /** @type {Chart[]} */
  #charts = [];

  /**
   * @param {Direction[]} directions
   * @param {string} started
   */
  show(directions, started) {
    if (this.#shown !== directions.map(arrow).join()) {
      this.#shown = directions.map(arrow).join();
      this.#replace(directions);
    }
    const start = Date.parse(started) / 1000;
    const tables = directions.map((direction) => {
      const all = steps(direction, started);
      // The first step also stands for the start, so that the shortest job has a line.
      return [{ ...all[0], at: start }, ...all];
    });
    this.#charts[0].show(
      uPlot.join(
        tables.map((all) => [
          all.map(({ at }) => at),
          all.map(({ payload }) => payload),
          all.map(({ wire }) => wire),
        ]),
      ),
    );
    this.#charts[1].show(
      uPlot.join(
        tables.map((all) => [
          all.map(({ at }) => at),
          all.map(({ payload, wire }) => (payload && wire ? Math.max(1, payload / wire) : null)),
        ]),
      ),
    );
  }

  /** @param {Direction[]} directions */
  #replace(directions) {
    /** @type {import('../lib/chart.js').Line[]} */
    const lines = directions.map((direction, index) => ({
      label: arrow(direction),
      colour: index ? 2 : 1,
    }));
    const withWire = lines.flatMap((line) => [
      line,
      { ...line, label: 'on the wire', dashed: true },
    ]);
    this.#charts.forEach((chart) => chart.remove());
    this.#charts = [
      new Chart(find('#rate-chart', HTMLElement), withWire, {
        format: rate,
        least: 1024,
        binary: true,
      }),
      new Chart(find('#ratio-chart', HTMLElement), lines, { format: ratio, least: 2 }),
    ];
  }
}
