/**
 * What every page does: local times, copying, confirmations, and live regions. An element with
 * data-refresh names the address from which those with data-live are renewed.
 */
import { loadPage } from './lib/api.js';
import { find, patch } from './lib/dom.js';
import { sleep, watch } from './lib/watch.js';

/** @param {Document} page */
function localizeTimes(page) {
  for (const time of page.querySelectorAll('time')) {
    const at = new Date(time.dateTime);
    time.textContent = at.toLocaleString(undefined, {
      year: at.getFullYear() === new Date().getFullYear() ? undefined : 'numeric',
      month: 'short',
      day: 'numeric',
      hour: '2-digit',
      minute: '2-digit',
      second: time.hasAttribute('data-seconds') ? '2-digit' : undefined,
      hourCycle: 'h23',
    });
    time.title = time.dateTime;
  }
}

function refreshSource() {
  return document.querySelector('[data-refresh]')?.getAttribute('data-refresh');
}

async function refresh() {
  const page = await loadPage(refreshSource() ?? '');
  localizeTimes(page);
  for (const region of document.querySelectorAll('[data-live]')) {
    const fresh = page.getElementById(region.id);
    if (fresh) {
      patch(region, fresh);
    }
  }
  return Boolean(refreshSource());
}

/** @param {Element} button */
async function copy(button) {
  const text = find('pre', HTMLElement, button.parentElement ?? document);
  getSelection()?.selectAllChildren(text);
  // navigator.clipboard is absent where the portal is reached by plain http.
  if (document.execCommand('copy') && button.firstChild) {
    getSelection()?.removeAllRanges();
    button.firstChild.textContent = 'Copied';
    await sleep(1500);
    button.firstChild.textContent = 'Copy';
  }
}

let lastPost = -Infinity;

/** @param {SubmitEvent} event */
function guard(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || event.defaultPrevented) {
    return;
  }
  const isDoubleClick = performance.now() - lastPost < 1000;
  if (isDoubleClick || (form.dataset.confirm && !confirm(form.dataset.confirm))) {
    event.preventDefault();
  } else {
    lastPost = performance.now();
  }
}

localizeTimes(document);
document.addEventListener('submit', guard);
// On the document, since a live region may bring new buttons.
document.addEventListener('click', ({ target }) => {
  const button = target instanceof Element && target.closest('[data-copy]');
  if (button) {
    copy(button);
  }
});
if (refreshSource()) {
  const pauseMs = Number(
    document.querySelector('[data-pause]')?.getAttribute('data-pause') ?? 4000,
  );
  sleep(pauseMs).then(() => watch(refresh, pauseMs));
}
