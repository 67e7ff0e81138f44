/** The parts of a trace's views that need no browser. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Heat } from '../../main/resources/static/assets/js/analysis/heat.js';
import { Palette } from '../../main/resources/static/assets/js/analysis/palette.js';
import { Rows } from '../../main/resources/static/assets/js/analysis/rows.js';
import {
  decimal,
  duration,
  moment,
  readTime,
} from '../../main/resources/static/assets/js/analysis/units.js';
import { Viewport } from '../../main/resources/static/assets/js/analysis/viewport.js';

test('times are shown with the digits that matter', () => {
  assert.deepEqual([0, 2.5e-9, 0.00099999, 0.01234, 86400].map(duration), [
    '0 s',
    '2.5 ns',
    '1 ms',
    '12.3 ms',
    '86,400 s',
  ]);
  assert.equal(moment(12.000_000_5, 1e-7), '12.0000005 s');
  assert.equal(moment(0.0005, 1e-4, 0.002), '0.5 ms');
  assert.deepEqual(
    [decimal(100, 1), decimal(100, 0.01), decimal(1.5e-7, 1e-12)],
    ['100', '100', '0.00000015'],
  );
});

test('typed times are read in any usual spelling', () => {
  for (const typed of [
    '0.25',
    ' 0,25 ',
    '.25s',
    '250 ms',
    '250MS',
    '2.5e5 µs',
    '250000us',
    '25e7 ns',
  ]) {
    assert.equal(Number(readTime(typed)), 0.25, typed);
  }
  assert.equal(readTime(' '), null);
  for (const typed of ['-1', '1 min', '5m', '1,000.5', 'soon']) {
    assert.throws(() => readTime(typed), /is no time/, typed);
  }
});

test('no zoom or move takes a window out of its trace', () => {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  for (const [end, tick] of [
    [0, 1e-9],
    [3e-9, 1e-9],
    [0.7, 1e-6],
    [86400, 1e-9],
  ]) {
    const viewport = new Viewport(end, tick);
    for (let step = 0; step < 5000; step++) {
      viewport.zoom(10 ** (random() * 6 - 2.8), random());
      viewport.pan(random() * 6 - 3);
      assert.ok(viewport.from >= 0 && viewport.from < viewport.to && viewport.to <= viewport.end);
    }
    viewport.show(NaN, 1);
    viewport.zoom(1e-30);
    assert.ok(viewport.isWhole);
  }
});

test('zooming keeps the time under the pointer', () => {
  const viewport = new Viewport(8, 1e-6);
  viewport.zoom(4, 0.25);
  assert.deepEqual([viewport.from, viewport.to], [1.5, 3.5]);
});

test('rows leave out timelines without a call, and are found by height', () => {
  const rows = new Rows(
    [2, 0, 3].map((lanes) => ({ lanes })),
    'nested',
  );
  const [, second] = rows.all;
  assert.deepEqual(
    rows.all.map((row) => row.timeline),
    [0, 2],
  );
  assert.deepEqual(rows.at(second.top + second.height - 1), { row: second, lane: 2 });
  assert.equal(rows.at(second.top - 1).row.timeline, 0);
  assert.equal(rows.at(rows.height), null);
  assert.deepEqual(new Rows([], 'flat').between(0, 100), []);
});

test('the main regions get colours of their own', () => {
  const palette = new Palette(true);
  const regions = Array.from({ length: 20 }, (_, n) => ({ name: `f${n * 7}`, mpi: n < 10 }));
  assert.equal(new Set(regions.map((region) => palette.of(region))).size, 20);
});

test('the matrix has a scale for equal, empty and very unequal cells', () => {
  assert.equal(new Heat([5, 5], false).logarithmic, false);
  assert.match(new Heat([0], false).colour(0), /^rgb\(\d+,\d+,\d+\)$/);
  const unequal = new Heat([0, 10, 1000], false);
  assert.equal(unequal.middle, 100);
  assert.equal(unequal.colour(0), unequal.colour(10));
});
