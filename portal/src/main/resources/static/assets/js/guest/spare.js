/** Keeps one Web Worker loaded, so that attaching need not wait for its scripts. */

/** @type {Worker | undefined} */
let spare;

function start() {
  return new Worker(new URL('worker.js', import.meta.url), { type: 'module', name: 'rank' });
}

export function prepareWorker() {
  if (!spare) {
    spare = start();
    spare.onerror = () => (spare = undefined);
  }
}

/** The caller sets its handlers. */
export function takeWorker() {
  const worker = spare ?? start();
  spare = undefined;
  return worker;
}
