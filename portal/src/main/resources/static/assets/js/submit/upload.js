/** Sends a form's files, with progress. */
import { csrfMeta, get, Refusal, remove } from '../lib/api.js';
import { size } from '../lib/format.js';
import { Slip } from './words.js';

/**
 * @typedef {object} Entry
 * @property {string} path
 * @property {File} file
 * @property {boolean} [packed] whether an archive stays as it is
 * @property {boolean} [executable]
 * @property {number} [upload] its id once the portal has it, which a refused job leaves valid
 */

const AT_ONCE = 3;

/**
 * Sends those that the portal does not have yet.
 * @param {Entry[]} entries
 * @param {(sent: number, total: number) => void} onProgress
 * @param {AbortSignal} stop
 */
export async function uploadAll(entries, onProgress, stop) {
  const waiting = entries.filter((entry) => entry.upload === undefined);
  const total = waiting.reduce((sum, { file }) => sum + file.size, 0);
  const me = await get('/me');
  const room = Math.max(0, me.quotaBytes - me.usedBytes);
  if (total > room) {
    throw new Slip(
      `the files take ${size(total)}, and your quota has ${size(room)} left; delete old jobs or traces, or ask an administrator for more`,
    );
  }

  let sent = 0;
  /** @type {unknown} */
  let failure;
  const failed = new AbortController();
  const signal = AbortSignal.any([stop, failed.signal]);
  const work = async () => {
    for (let entry; (entry = waiting.shift());) {
      entry.executable = await isExecutable(entry);
      entry.upload = await send(entry.file, (bytes) => onProgress((sent += bytes), total), signal);
    }
  };
  const workers = Array.from({ length: AT_ONCE }, () =>
    work().catch((error) => {
      failure ??= error;
      failed.abort();
    }),
  );
  await Promise.all(workers);
  if (failure) {
    throw failure;
  }
}

/**
 * Frees its share of the quota.
 * @param {Entry} entry
 */
export async function discard(entry) {
  const { upload } = entry;
  delete entry.upload;
  if (upload !== undefined) {
    // If this fails, the portal forgets the upload after a day.
    await remove(`/uploads/${upload}`).catch(() => {});
  }
}

/**
 * A browser does not tell a file's mode, so its first bytes do.
 * @param {Entry} entry
 */
async function isExecutable({ path, file }) {
  let start;
  try {
    start = await file.slice(0, 4).text();
  } catch {
    throw new Slip(`the file ${path} has changed or moved since you chose it; choose it again`);
  }
  return start.startsWith('#!') || (start === '\x7fELF' && !/\.(o|so)(\.[\d.]+)?$/.test(path));
}

/**
 * Through XMLHttpRequest, since fetch tells no progress.
 * @param {File} file
 * @param {(bytes: number) => void} onSent
 * @param {AbortSignal} signal
 * @returns {Promise<number>}
 */
function send(file, onSent, signal) {
  const stopped = new Slip('the upload was stopped, and nothing was submitted');
  if (signal.aborted) {
    return Promise.reject(stopped);
  }
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    let counted = 0;
    request.upload.onprogress = ({ loaded }) => {
      onSent(loaded - counted);
      counted = loaded;
    };
    request.onloadend = () => {
      signal.removeEventListener('abort', abort);
      if (request.status === 201) {
        resolve(JSON.parse(request.responseText).id);
      } else {
        reject(signal.aborted ? stopped : Refusal.of(request.status, request.responseText));
      }
    };
    signal.addEventListener('abort', abort);
    request.open('POST', '/api/v1/uploads');
    request.setRequestHeader('Content-Type', 'application/octet-stream');
    request.setRequestHeader('X-CSRF-TOKEN', csrfMeta().content);
    request.send(file);
  });
}
