/** The parts of the pages' scripts that need no browser. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { Rates } from '../../main/resources/static/assets/js/dashboard/rates.js';
import { Decoder } from '../../main/resources/static/assets/js/job/decoder.js';
import { unwrap } from '../../main/resources/static/assets/js/submit/picking.js';
import {
  parseMetadata,
  readEnvironment,
  splitArguments,
} from '../../main/resources/static/assets/js/submit/words.js';

test('output is the same text wherever it is cut', () => {
  const bytes = Buffer.concat([
    Buffer.from('é€😀\r\n\x1b[1;31mred\x1b[0m\r50%'),
    Buffer.from([0xff, 0x41, 0xc3]),
  ]);
  for (let first = 0; first <= bytes.length; first++) {
    for (let second = first; second <= bytes.length; second++) {
      const decoder = new Decoder();
      const pieces = [
        bytes.subarray(0, first),
        bytes.subarray(first, second),
        bytes.subarray(second),
      ];
      const text = pieces.map((piece) => decoder.push(piece)).join('') + decoder.finish();
      assert.equal(text, 'é€😀\nred\n50%\ufffdA\ufffd', `cut at ${first} and ${second}`);
    }
  }
});

test('arguments are split as sh splits them', () => {
  const parts = ['a', 'é', ' ', "''", '""', `'x "y\\'`, `"x 'y\\" \\n\\\\"`, '\\ ', "\\'"];
  const lines = parts.flatMap((a) => parts.flatMap((b) => parts.map((c) => a + b + c)));
  const script = lines.map((line) => `printf '<%s>' start ${line}; echo`).join('\n');
  const expected = execFileSync('sh', { input: script, encoding: 'utf8' }).split('\n');
  lines.forEach((line, index) => {
    const words = ['start', ...splitArguments(line)];
    assert.equal(words.map((word) => `<${word}>`).join(''), expected[index], line);
  });
  assert.throws(() => splitArguments(`a 'b`), /a ' is not closed/);
  assert.throws(() => splitArguments('"b\\"'), /a " is not closed/);
});

test('the environment is read as people paste it', () => {
  const pasted = '\ufeffA=1\r\n# why\r\n\r\nexport B="x y"\nC = a=b \nD=';
  assert.deepEqual(readEnvironment(pasted), { A: '1', B: 'x y', C: 'a=b', D: '' });
  assert.throws(() => readEnvironment('A=1\nB'), /NAME=VALUE, not 'B'/);
});

test('a project loses its own folder, and data keeps it', () => {
  const paths = (added, present) =>
    unwrap(
      added.map((path) => ({ path })),
      present,
    ).map(({ path }) => path);
  assert.deepEqual(paths(['p/Makefile', 'p/src/a.c'], []), ['Makefile', 'src/a.c']);
  assert.deepEqual(paths(['p/Makefile', 'p/src/a.c'], ['Makefile']), ['Makefile', 'src/a.c']);
  assert.deepEqual(paths(['src/a.c'], ['Makefile']), ['src/a.c']);
  assert.deepEqual(paths(['data/in.txt'], []), ['data/in.txt']);
  assert.deepEqual(paths(['lib/a.c', 'main.c'], []), ['lib/a.c', 'main.c']);
});

test('a rate needs two readings of its job', () => {
  const job = (id, bytes) => ({
    job: id,
    sites: ['a', 'b'],
    links: [{ from: 'b', to: 'a', payloadBytes: bytes }],
  });
  const rates = new Rates();
  const read = (jobs, at) => rates.update(jobs, at).map((link) => link.rates);
  assert.deepEqual(read([job(1, 100)], 0), [null]);
  assert.deepEqual(read([job(2, 900), job(1, 500)], 2000), [null, [0, 200]]);
  assert.deepEqual(read([job(1, 700)], 60_000), [null]);
});

test('lines of metadata join the other fields, and a doubtful one is named', () => {
  const text = '# a comment\r\n flags = -O2 -DN=4 \r\n\r\nlink: https://example.org/\r\n';
  assert.deepEqual(parseMetadata(text, { name: 'run' }), {
    name: 'run',
    flags: '-O2 -DN=4',
    link: 'https://example.org/',
  });
  assert.throws(() => parseMetadata('just words', {}), /not 'just words'/);
  assert.throws(() => parseMetadata('name = other', { name: 'run' }), /name is given twice/);
});
