/** A host's side of the messages in docs/guest-protocol.md. */

const VERSION = 1;
const [ATTACH, ATTACHED, BYTES, DETACH, ENDED] = [1, 2, 3, 5, 6];
const MAX_NAME_CHARS = 80;
const MAX_CAUSE_CHARS = 200;
export const MAX_PIECE_BYTES = 65_536;

/**
 * @typedef {{kind: 'attached', id: number, patienceMs: number, received: number}
 *   | {kind: 'bytes', received: number, piece: Uint8Array}
 *   | {kind: 'ended', reason: number, text: string}} Message
 */

/**
 * @param {Uint8Array} key
 * @param {boolean} resumes
 * @param {number} received
 * @param {string} name
 */
export function attach(key, resumes, received, name) {
  const { bytes, fields } = compose(ATTACH, 30, encode(name, MAX_NAME_CHARS));
  fields.setUint32(1, VERSION, true);
  bytes.set(key, 5);
  fields.setUint8(21, Number(resumes));
  fields.setBigUint64(22, BigInt(received), true);
  return bytes;
}

/**
 * @param {number} received
 * @param {Uint8Array} piece
 */
export function carry(received, piece) {
  const { bytes, fields } = compose(BYTES, 9, piece);
  fields.setBigUint64(1, BigInt(received), true);
  return bytes;
}

/** @param {string} cause */
export function detach(cause) {
  return compose(DETACH, 1, encode(cause, MAX_CAUSE_CHARS)).bytes;
}

/**
 * @param {Uint8Array} bytes
 * @returns {Message}
 */
export function parse(bytes) {
  const fields = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [kind] = bytes;
  if (kind === ATTACHED && bytes.length === 17) {
    return {
      kind: 'attached',
      id: fields.getUint32(1, true),
      patienceMs: fields.getUint32(5, true),
      received: Number(fields.getBigUint64(9, true)),
    };
  }
  if (kind === BYTES && bytes.length >= 9 && bytes.length <= 9 + MAX_PIECE_BYTES) {
    const received = Number(fields.getBigUint64(1, true));
    return { kind: 'bytes', received, piece: bytes.subarray(9) };
  }
  if (kind === ENDED && bytes.length >= 2) {
    return { kind: 'ended', reason: bytes[1], text: new TextDecoder().decode(bytes.subarray(2)) };
  }
  throw new RangeError(`a message of kind ${kind ?? 'none'} and ${bytes.length} bytes`);
}

/**
 * @param {number} kind
 * @param {number} headBytes
 * @param {Uint8Array} tail
 */
function compose(kind, headBytes, tail) {
  const bytes = new Uint8Array(headBytes + tail.length);
  bytes[0] = kind;
  bytes.set(tail, headBytes);
  return { bytes, fields: new DataView(bytes.buffer) };
}

/**
 * @param {string} text
 * @param {number} maxChars
 */
function encode(text, maxChars) {
  return new TextEncoder().encode([...text].slice(0, maxChars).join(''));
}
