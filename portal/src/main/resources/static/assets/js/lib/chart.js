/** A line chart over time or sizes that follows its box's width and the colour scheme. */
import { size } from './format.js';

/**
 * @typedef {{label: string, colour: 1 | 2, dashed?: boolean, filled?: boolean}} Line
 * @typedef {object} Scale
 * @property {(value: number) => string} format
 * @property {number} least the axis reaches at least this far
 * @property {boolean} [binary] whether its steps are powers of two
 * @property {boolean} [bySize] whether it runs over bytes in place of time, with logarithmic axes
 */

const HEIGHT = 170;
const POWERS_OF_TWO = Array.from({ length: 54 }, (_, power) => 2 ** power);
const TIME_STEPS = [
  1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400, 604_800,
  2_592_000, 15_552_000,
];
const CLOCK = /** @type {const} */ ({ hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });

/** @param {string} name */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * @param {number} seconds since 1970
 * @param {number} step between two ticks
 */
function clock(seconds, step) {
  if (step >= 86_400) {
    return new Date(seconds * 1000).toLocaleDateString(undefined, {
      month: 'short',
      day: 'numeric',
    });
  }
  const detail = /** @type {const} */ ({
    second: step < 60 ? '2-digit' : undefined,
    weekday: step > 7200 ? 'short' : undefined,
  });
  return new Date(seconds * 1000).toLocaleString(undefined, { ...CLOCK, ...detail });
}

export class Chart {
  #plot;

  /**
   * @param {HTMLElement} box
   * @param {Line[]} lines
   * @param {Scale} scale
   */
  constructor(box, lines, scale) {
    const axis = {
      stroke: () => colour('muted'),
      font: `11px ${getComputedStyle(box).fontFamily}`,
      ticks: { show: false },
    };
    /** @type {import('uplot').Options} */
    const options = {
      width: box.clientWidth,
      height: HEIGHT,
      padding: [12, 24, 0, 0],
      cursor: { y: false, drag: { x: false, y: false } },
      legend: {
        markers: { dash: (_, column) => (lines[column - 1]?.dashed ? 'dotted' : 'solid') },
      },
      scales: { y: { range: (_, _least, most) => [0, Math.max(scale.least, most ?? 0) * 1.08] } },
      axes: [
        {
          ...axis,
          size: 26,
          space: 75,
          grid: { show: false },
          incrs: TIME_STEPS,
          values: (_, ticks, _axis, _space, step) => ticks.map((tick) => clock(tick, step)),
        },
        {
          ...axis,
          size: 68,
          grid: { stroke: () => colour('line'), width: 1 },
          values: (_, ticks) => ticks.map(scale.format),
          ...(scale.binary && { incrs: POWERS_OF_TWO }),
        },
      ],
      series: [{}, ...lines.map((line, index) => series(line, index + 1, scale))],
    };
    if (scale.bySize) {
      runOverSizes(options, scale);
    }
    this.#plot = new uPlot(options, [[], ...lines.map(() => [])], box);
    const resizes = new ResizeObserver(() =>
      this.#plot.setSize({ width: box.clientWidth, height: HEIGHT }),
    );
    resizes.observe(box);
    const scheme = matchMedia('(prefers-color-scheme: dark)');
    scheme.onchange = () => this.#plot.redraw();
    this.#plot.hooks.destroy = [
      () => {
        resizes.disconnect();
        scheme.onchange = null;
      },
    ];
  }

  /** @param {import('uplot').AlignedData} columns the times in seconds or the sizes, and the values of each line */
  show(columns) {
    this.#plot.setData(columns);
  }

  remove() {
    this.#plot.destroy();
  }
}

/**
 * @param {import('uplot').Options} options
 * @param {Scale} scale
 */
function runOverSizes(options, scale) {
  const [across, up] = options.axes ?? [];
  options.scales = { x: { time: false, distr: 3, log: 2 }, y: { distr: 3 } };
  options.axes = [
    {
      ...across,
      incrs: undefined,
      splits: (_, _axis, least, most) =>
        POWERS_OF_TWO.filter((bytes, power) => power % 5 === 0 && bytes >= least && bytes <= most),
      filter: (_, ticks) => ticks,
      values: (_, ticks) => ticks.map(size),
    },
    {
      ...up,
      splits: (_, _axis, least, most) => decades(least, most),
      filter: (_, ticks) => ticks,
      values: (_, ticks) => ticks.map(scale.format),
    },
  ];
}

/**
 * Powers of ten within a range, and twice and five times those if it is narrow.
 * @param {number} least
 * @param {number} most
 */
function decades(least, most) {
  const ticks = [];
  for (
    let power = Math.max(-12, Math.floor(Math.log10(least)));
    10 ** power <= most * 1.001;
    power++
  ) {
    ticks.push(...(most / least < 101 ? [1, 2, 5] : [1]).map((digit) => digit * 10 ** power));
  }
  return ticks.filter((tick) => tick >= least * 0.999 && tick <= most * 1.001);
}

/**
 * The legend has the value under the pointer, and else the latest.
 * @param {Line} line
 * @param {number} column
 * @param {Scale} scale
 * @returns {import('uplot').Series}
 */
function series(line, column, scale) {
  const stroke = () => colour(`series-${line.colour}`);
  return {
    label: line.label,
    stroke,
    width: line.dashed ? 1.5 : 2,
    dash: line.dashed ? [5, 4] : undefined,
    fill: line.filled ? () => `${stroke()}22` : undefined,
    points: { show: (plot) => plot.data[0].length < 3 },
    value: (plot, value, _series, index) => {
      const shown =
        index === null
          ? [...plot.data[column]].findLast((known) => typeof known === 'number')
          : value;
      return typeof shown === 'number' ? scale.format(shown) : '–';
    },
  };
}
