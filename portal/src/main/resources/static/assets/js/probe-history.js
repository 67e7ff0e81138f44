/** Plots the table of a path's history. */
import { Chart } from './lib/chart.js';
import { find } from './lib/dom.js';
import { rate, seconds } from './probe/units.js';

const samples = [...document.querySelectorAll('tr')]
  .map((row) => row.dataset)
  .filter((sample) => sample.taken)
  .map((sample) => ({
    at: Date.parse(sample.taken ?? '') / 1000,
    latency: Number(sample.latency),
    rate: Number(sample.rate),
  }))
  .sort((one, other) => one.at - other.at);

/**
 * @param {'latency' | 'rate'} figure
 * @param {import('./lib/chart.js').Line} line
 * @param {(value: number) => string} format
 */
function plot(figure, line, format) {
  new Chart(find(`#${figure}-chart`, HTMLElement), [line], { format, least: 0 }).show([
    samples.map((sample) => sample.at),
    samples.map((sample) => sample[figure]),
  ]);
}

if (samples.length > 0) {
  plot('latency', { label: 'One way', colour: 1 }, seconds);
  plot('rate', { label: 'Mean of both directions', colour: 2 }, rate);
}
