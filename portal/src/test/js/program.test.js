/** A worker's imports, as agents/src/test/c/puppet.c calls them. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Program } from '../../main/resources/static/assets/js/guest/program.js';

const ORDERS = 'send receive fill input clock random report exit trap recurse grow spin'.split(' ');
const MIB = 1 << 20;
const AREA = MIB;

function compile() {
  const folder = mkdtempSync(`${tmpdir()}/puppet`);
  try {
    const script = new URL('../../../../agents/src/test/c/build-puppet', import.meta.url);
    execFileSync(fileURLToPath(script), [`${folder}/puppet.wasm`]);
    return new WebAssembly.Module(readFileSync(`${folder}/puppet.wasm`));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const module = compile();

class Puppet {
  news = [];
  sent = Buffer.of();
  program = new Program('http://portal.invalid/join/x', (news) => {
    this.news.push(news);
    this.sent = Buffer.concat([this.sent, news.bytes ?? Buffer.of()]);
  });
  running = this.program.run(module);

  order(kind, a = 0, b = 0, c = 0, offset = 0) {
    const fields = Int32Array.of(ORDERS.indexOf(kind), a, b, c);
    this.program.onBytes(new Uint8Array(fields.buffer), 0);
    this.program.onBytes(new Uint8Array(Float64Array.of(offset).buffer), 0);
  }

  async take(count) {
    while (this.sent.length < count) {
      assert.notEqual(this.news.at(-1).kind, 'ended', this.news.at(-1).cause);
      await turn();
    }
    const bytes = this.sent.subarray(0, count);
    this.sent = this.sent.subarray(count);
    this.program.onBytes(Buffer.of(), count);
    return bytes;
  }

  async answer() {
    return (await this.take(8)).readDoubleLE();
  }

  ask(...order) {
    this.order(...order);
    return this.answer();
  }

  async end(...order) {
    this.order(...order);
    await this.running;
    return this.news.at(-1).cause;
  }
}

test('a program that only polls gets its bytes, and one that sends waits for room', async () => {
  const puppet = new Puppet();
  const bytes = randomBytes(3 * MIB);
  puppet.order('fill', AREA, bytes.length, 0);
  for (let done = 0; done < bytes.length; done += 65_536) {
    await turn();
    puppet.program.onBytes(bytes.subarray(done, done + 65_536), 0);
  }
  assert.equal(await puppet.answer(), bytes.length);
  puppet.order('send', AREA, bytes.length);
  for (let done = 0; done < bytes.length; done += MIB) {
    await turn();
    assert.ok(puppet.sent.length <= 1.25 * MIB, `${puppet.sent.length} unacknowledged`);
    assert.ok((await puppet.take(MIB)).equals(bytes.subarray(done, done + MIB)));
  }
  assert.equal(await puppet.end('exit'), '');
  const read = puppet.news.reduce((sum, news) => sum + (news.count ?? 0), 0);
  assert.ok(read > 2 * MIB && read < 4 * MIB, `${read} told as read`);
});

test('waiting ends in time, and does not count as computing', async () => {
  const puppet = new Puppet();
  const startMs = performance.now();
  assert.equal(await puppet.ask('receive', AREA, 10, 200), 0);
  await puppet.ask('spin', 30);
  await puppet.end('exit');
  const { computedMs } = puppet.news.at(-2);
  assert.ok(computedMs >= 30 && computedMs <= performance.now() - startMs - 100, `${computedMs}`);
});

test('time, random bytes and reports work after the memory has grown', async () => {
  const puppet = new Puppet();
  const before = Date.now();
  assert.equal(await puppet.ask('grow', 16), 128);
  const now = await puppet.ask('clock', 0);
  assert.ok(now >= before && now <= Date.now());
  await puppet.ask('report', 3, 17);
  await puppet.ask('random', 8 * MIB, 100_000);
  puppet.order('send', 8 * MIB + 100_000 - 8, 16);
  assert.notEqual((await puppet.take(8)).readBigInt64LE(), 0n);
  assert.equal((await puppet.take(8)).readBigInt64LE(), 0n);
  await puppet.end('exit');
  assert.deepEqual(
    puppet.news.find((news) => news.kind === 'report'),
    { kind: 'report', what: 3, value: 17 },
  );
});

test('inputs are read across blocks, and outlast an absent portal', async () => {
  const file = randomBytes(2 * MIB + 100);
  const starts = [];
  globalThis.fetch = async (url, { headers }) => {
    if (!url.endsWith('/join/x/inputs/0')) {
      return new Response('', { status: 404 });
    }
    const [first, last] = headers.Range.match(/\d+/g).map(Number);
    const status = starts.push(first) === 1 ? 502 : 206;
    return new Response(file.subarray(first, last + 1), { status });
  };
  const puppet = new Puppet();
  assert.equal(await puppet.ask('input', AREA, 10, 0, MIB - 5), 10);
  assert.equal(await puppet.ask('input', AREA, 2 * MIB, 0, MIB - 5), MIB + 105);
  assert.equal(await puppet.ask('input', AREA, 10, 0, file.length), 0);
  for (const [index, offset] of [
    [1, 0],
    [-1, 0],
    [0, -1],
    [0, 0.5],
    [0, NaN],
  ]) {
    assert.equal(await puppet.ask('input', AREA, 10, index, offset), -1);
  }
  puppet.order('send', AREA, MIB + 105);
  assert.ok((await puppet.take(MIB + 105)).equals(file.subarray(MIB - 5)));
  await puppet.end('exit');
  assert.deepEqual(starts, [0, 0, MIB, 2 * MIB]);
});

test('a failure is named, and every address and length is checked', async () => {
  assert.equal(await new Puppet().end('exit', 3), 'the program exited with status 3');
  assert.match(await new Puppet().end('trap'), /crashed: unreachable/);
  assert.match(await new Puppet().end('recurse', -1), /crashed: .*stack/);
  for (const kind of ['send', 'receive', 'input', 'random']) {
    for (const span of [
      [8 * MIB - 3, 4],
      [-4, 8],
      [AREA, -1],
    ]) {
      assert.match(await new Puppet().end(kind, ...span), /crashed: .* outside its memory/);
    }
  }
});
