/** Keeps asking the portal, and tells the reader while it cannot be asked. */
import { Refusal } from './api.js';
import { find, html, patchChildren } from './dom.js';

const RETRY_MS = 2000;

/**
 * Repeats a step until it returns false. It rests while the tab is hidden, since a browser has few
 * connections for all its tabs, and outlasts a portal that is away.
 * @param {() => Promise<boolean>} step
 * @param {number} pauseMs
 */
export async function watch(step, pauseMs) {
  for (;;) {
    while (document.hidden) {
      await new Promise((wake) =>
        document.addEventListener('visibilitychange', wake, { once: true }),
      );
    }
    try {
      const goesOn = await step();
      tell();
      if (!goesOn) {
        return;
      }
      await sleep(pauseMs);
    } catch (error) {
      if (!(error instanceof Refusal)) {
        throw error;
      }
      if (!explain(error.status)) {
        return;
      }
      await sleep(RETRY_MS);
    }
  }
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((wake) => setTimeout(wake, ms));
}

/**
 * @param {number} status
 * @returns {boolean} whether to try again
 */
function explain(status) {
  if (status === 401) {
    const again = html('a', { href: location.pathname + location.search }, 'Log in again');
    tell('You are logged out. Your jobs go on. ', again);
  } else if (status === 403 || status === 404) {
    tell('What this page shows has been removed, or is no longer open to you.');
    return false;
  } else {
    tell('The portal does not answer. Running jobs go on, and this page keeps trying.');
  }
  return true;
}

/** @param {...(Node | string)} message */
function tell(...message) {
  patchChildren(find('#connection', HTMLElement), [...html('p', {}, ...message).childNodes]);
}
