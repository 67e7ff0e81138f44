/** The form for a job: takes files, uploads them, and submits. A refusal leaves it as it is. */
import { loadPage, post, Refusal } from './lib/api.js';
import { find } from './lib/dom.js';
import { size } from './lib/format.js';
import { FileList } from './submit/file-list.js';
import { fromDrop, fromInput } from './submit/picking.js';
import { followSites, readRequest } from './submit/request.js';
import { discard, uploadAll } from './submit/upload.js';
import { Slip } from './submit/words.js';

/** @typedef {'editing' | 'uploading' | 'submitting'} Phase */

const form = find('#job', HTMLFormElement);
const drop = find('#drop', HTMLElement);
const refusal = find('#refusal', HTMLElement);
const stopButton = find('#stop', HTMLButtonElement);
const files = new FileList();

/** A request that is sent again keeps its key, so that a lost answer makes no second job. */
let attempt = { json: '', key: '' };
/** @type {Phase} */
let phase = 'editing';

/** @param {unknown} error */
function refuse(error) {
  refusal.textContent = error instanceof Error ? error.message : String(error);
  refusal.hidden = false;
  refusal.focus();
  if (error instanceof Slip && error.field) {
    const field = find(`#${error.field}`, HTMLElement);
    field.closest('details')?.setAttribute('open', '');
    field.setAttribute('aria-invalid', 'true');
  }
}

/** @param {Phase} next */
function enter(next) {
  phase = next;
  form.ariaBusy = String(phase !== 'editing');
  form.querySelectorAll('section').forEach((section) => (section.inert = phase !== 'editing'));
  find('#sending', HTMLElement).hidden = phase === 'editing';
  stopButton.hidden = phase !== 'uploading';
}

/**
 * @param {string} text
 * @param {number} share
 */
function showProgress(text, share) {
  find('#sending-text', HTMLElement).textContent = text;
  find('#sending progress', HTMLProgressElement).value = share;
}

async function submit() {
  const { entries } = files;
  const request = readRequest(form, entries.length > 0);
  const stop = new AbortController();
  stopButton.onclick = () => stop.abort();
  enter('uploading');
  showProgress('Uploading…', 0);
  // The login may have been renewed while the form was filled in.
  await loadPage('/jobs/new');
  await uploadAll(
    entries,
    (sent, total) =>
      showProgress(`Uploading: ${size(sent)} of ${size(total)}`, sent / (total || 1)),
    stop.signal,
  );

  enter('submitting');
  showProgress('Submitting…', 1);
  const uploads = entries.map(({ upload, path, executable, packed }) => ({
    upload,
    path,
    executable,
    packed,
  }));
  const json = JSON.stringify({ ...request, files: uploads });
  if (json !== attempt.json) {
    attempt = { json, key: crypto.getRandomValues(new Uint32Array(4)).join('-') };
  }
  const job = await post('/jobs', json, attempt.key);
  entries.forEach((entry) => delete entry.upload);
  attempt = { json: '', key: '' };
  location.assign(`/jobs/${job.id}`);
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  if (phase !== 'editing') {
    return;
  }
  refusal.hidden = true;
  form.querySelector('[aria-invalid]')?.removeAttribute('aria-invalid');
  try {
    await submit();
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) {
      // An upload may have expired, so the next attempt sends all of them again.
      files.entries.forEach(discard);
    }
    enter('editing');
    refuse(error);
  }
});

for (const input of drop.querySelectorAll('input')) {
  input.addEventListener('change', () => {
    try {
      files.add(fromInput(input.files ?? []));
    } catch (error) {
      refuse(error);
    }
    input.value = '';
  });
}

// The whole page takes a drop, since a near miss would leave it and lose the form.
addEventListener('dragover', (event) => {
  if (event.dataTransfer?.types.includes('Files')) {
    event.preventDefault();
    drop.classList.add('over');
  }
});
addEventListener('dragleave', () => drop.classList.remove('over'));
addEventListener('drop', (event) => {
  drop.classList.remove('over');
  if (event.dataTransfer?.types.includes('Files')) {
    event.preventDefault();
    if (phase === 'editing') {
      fromDrop(event.dataTransfer)
        .then((picked) => files.add(picked))
        .catch(refuse);
    }
  }
});

addEventListener('beforeunload', (event) => {
  if (phase === 'uploading') {
    event.preventDefault();
  }
});
addEventListener('pagehide', () => {
  if (phase !== 'submitting') {
    files.entries.forEach(discard);
  }
  enter('editing');
});

// A browser cannot point to a field that is folded away.
const details = find('details', HTMLDetailsElement, form);
details.addEventListener('invalid', () => (details.open = true), { capture: true });

form.addEventListener('input', (event) => {
  if (event.target instanceof Element && event.target.closest('.share')) {
    followSites(form);
  }
  find('#patience', HTMLInputElement).disabled = !find('#elastic', HTMLInputElement).checked;
});
followSites(form);
find('#submit', HTMLButtonElement).disabled = false;
