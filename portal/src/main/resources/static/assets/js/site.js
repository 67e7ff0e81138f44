/** The charts of a site's load and memory. */
import { get } from './lib/api.js';
import { Chart } from './lib/chart.js';
import { find } from './lib/dom.js';
import { size } from './lib/format.js';
import { watch } from './lib/watch.js';

/** A longer silence of the agent is a gap in the charts. */
const GAP_SECONDS = 120;

const path = `/sites/${find('#load', HTMLElement).dataset.site}`;
const hours = find('#hours', HTMLSelectElement);
/** @type {Chart[] | undefined} */
let charts;

/** @param {{cores: number, memoryBytes: number}} machine */
function makeCharts({ cores, memoryBytes }) {
  return [
    new Chart(find('#load-chart', HTMLElement), [{ label: 'Load', colour: 1, filled: true }], {
      format: (load) => String(Number(load.toFixed(2))),
      least: cores,
    }),
    new Chart(find('#memory-chart', HTMLElement), [{ label: 'In use', colour: 2, filled: true }], {
      format: size,
      least: memoryBytes,
      binary: true,
    }),
  ];
}

async function update() {
  const [site, samples] = await Promise.all([get(path), get(`${path}/load?hours=${hours.value}`)]);
  if (site.online && Date.parse(site.lastSeen) > Date.parse(samples.at(-1)?.at)) {
    samples.push({ at: site.lastSeen, load: site.load, usedMemoryBytes: site.usedMemoryBytes });
  }
  /** @type {[number, number | null, number | null][]} */
  const rows = [];
  for (const sample of samples) {
    const at = Date.parse(sample.at) / 1000;
    if (at - (rows.at(-1)?.[0] ?? at) > GAP_SECONDS) {
      rows.push([at - 1, null, null]);
    }
    rows.push([at, sample.load, sample.usedMemoryBytes]);
  }
  const isEmpty = rows.length === 0 || !site.machine;
  find('#no-load', HTMLElement).hidden = !isEmpty;
  find('#load-figures', HTMLElement).hidden = isEmpty;
  if (!isEmpty) {
    charts ??= makeCharts(site.machine);
    const times = rows.map((row) => row[0]);
    charts.forEach((chart, index) => chart.show([times, rows.map((row) => row[index + 1])]));
  }
}

hours.addEventListener('change', () => watch(() => update().then(() => false), 0));
watch(() => update().then(() => true), 10_000);
