/** A portable rank's stream, against a gateway that is written out here. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from '../../main/resources/static/assets/js/guest/messages.js';
import { Stream } from '../../main/resources/static/assets/js/guest/stream.js';

const KEY = Buffer.from('00112233445566778899aabbccddeeff', 'hex');

/** Gives whole numbers below a limit. */
function dice(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

function u64(number) {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt(number));
  return bytes;
}

const attached = (count) => Buffer.concat([Buffer.from('0207000000401f0000', 'hex'), u64(count)]);
const carrying = (count, piece) => Buffer.concat([Buffer.of(3), u64(count), piece]);

test('cuts of the connection lose and repeat nothing', () => {
  const noise = dice(0);
  const [forGateway, forHost] = [0, 1].map(() => Buffer.alloc(600_000).map(() => noise(256)));
  for (let seed = 1; seed <= 60; seed++) {
    const roll = dice(seed);
    const host = new Stream(KEY, 'é');
    const [atGateway, atHost] = [[], []];
    let [up, down] = [[host.hello()], []];
    let [written, gatewaySent, gatewayHas, hostHas, lost] = [0, -1, 0, 0, 0];
    let [answered, bytesAtDetach] = [0, -1];
    const gatewayReads = (message) => {
      if (message[0] === 1) {
        const head = Buffer.of(1, 1, 0, 0, 0, ...KEY, answered);
        assert.deepEqual(message, Buffer.concat([head, u64(hostHas), Buffer.from('é')]));
        gatewaySent = hostHas;
        down.push(attached(gatewayHas));
      } else if (message[0] === 3) {
        assert.ok(message.length <= 9 + 65_536 && message.readBigUInt64LE(1) <= gatewaySent);
        atGateway.push(message.subarray(9));
        gatewayHas += message.length - 9;
      } else {
        assert.equal(message.toString(), '\x05done');
        bytesAtDetach = gatewayHas;
      }
    };
    for (let step = 0; bytesAtDetach < 0 || hostHas < forHost.length; step++) {
      assert.ok(step < 100_000, `seed ${seed} is stuck`);
      const event = roll(40);
      if (event === 0) {
        lost += up.length + down.length;
        [up, down, gatewaySent] = [[host.hello()], [], -1];
      } else if (event < 6) {
        const piece = forGateway.subarray(written, written + roll(1 << roll(19)));
        host.write(piece);
        written += piece.length;
        if (written === forGateway.length) {
          host.finish('done');
        }
      } else if (event < 14 && gatewaySent >= 0) {
        const piece = forHost.subarray(gatewaySent, gatewaySent + roll(1 + (1 << roll(17))));
        gatewaySent += piece.length;
        down.push(carrying(gatewayHas, piece));
      } else if (event < 28 && up.length > 0) {
        gatewayReads(Buffer.from(up.shift()));
      } else if (down.length > 0) {
        const { piece = Buffer.of() } = host.onMessage(down.shift());
        atHost.push(piece);
        hostHas += piece.length;
        answered = 1;
      }
      for (let message; (message = host.next(0));) {
        up.push(message);
      }
    }
    assert.ok(lost > 0, `seed ${seed} lost no message`);
    assert.equal(bytesAtDetach, forGateway.length, `seed ${seed}`);
    assert.ok(Buffer.concat(atGateway).equals(forGateway), `seed ${seed}, to the gateway`);
    assert.ok(Buffer.concat(atHost).equals(forHost), `seed ${seed}, to the host`);
  }
});

test('a host answers empty messages, each 32 KiB, and a trickle once a second', () => {
  const host = new Stream(KEY, '');
  host.onMessage(attached(0));
  const answerTo = (bytes, nowMs) => {
    host.onMessage(carrying(0, Buffer.alloc(bytes)));
    const answer = host.next(nowMs);
    return answer && parse(answer).received;
  };
  assert.equal(answerTo(0, 0), 0);
  assert.equal(answerTo(32_767, 0), undefined);
  assert.equal(answerTo(1, 0), 32_768);
  assert.equal(answerTo(1, 999), undefined);
  assert.equal(answerTo(1, 1000), 32_770);
  assert.equal(host.next(9000), undefined);
});

test('impossible counts and malformed messages are named', () => {
  const host = new Stream(KEY, '');
  host.onMessage(attached(0));
  host.write(Buffer.alloc(10));
  host.next(0);
  host.onMessage(carrying(4, Buffer.of()));
  for (const count of [3, 11]) {
    assert.throws(() => host.onMessage(attached(count)), /bytes received, not 4 to 10/);
  }
  const tooLong = carrying(4, Buffer.alloc(65_537));
  for (const bad of [[], [0], [6], [3, 4], attached(4).subarray(0, 16), tooLong]) {
    assert.throws(() => host.onMessage(Buffer.from(bad)), /a message of kind/);
  }
  assert.deepEqual(host.onMessage(Buffer.from('\x06\x03é')), {
    kind: 'ended',
    reason: 3,
    text: 'é',
  });
});
