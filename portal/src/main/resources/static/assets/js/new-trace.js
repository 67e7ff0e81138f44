/** The form that adds traces. */
import { get } from './lib/api.js';
import { find, html } from './lib/dom.js';
import { count } from './lib/format.js';
import { FileList } from './submit/file-list.js';
import { Sending } from './submit/sending.js';
import { discard } from './submit/upload.js';
import { parseMetadata, Slip } from './submit/words.js';

/** More would not fit into an address. */
const MAX_IDS = 500;
const MAX_SKIPPED_NAMED = 20;

const form = find('#upload', HTMLFormElement);
const traces = new FileList(find('#trace-files', HTMLElement));
const sources = new FileList(find('#source-files', HTMLElement));
/** @type {import('./submit/upload.js').Entry[]} one at most */
let metadataFiles = [];

/** @returns {import('./submit/sending.js').Request} */
function read() {
  const url = find('#url', HTMLInputElement).value.trim();
  if (url === '' && traces.entries.length === 0) {
    throw new Slip('choose the files of a trace first');
  }
  if (url !== '' && traces.entries.length > 0) {
    throw new Slip('give either files or a URL, not both', 'url');
  }
  const fields = new FormData(form);
  const typed = [...fields]
    .filter(([key, value]) => !['others', 'public', 'save'].includes(key) && value !== '')
    .map(([key, value]) => [key, String(value)]);
  const metadata = parseMetadata(String(fields.get('others')), Object.fromEntries(typed));
  return {
    path: '/traces',
    body: () => ({
      url,
      files: traces.uploads,
      sources: sources.uploads,
      metadata,
      metadataFile: metadataFiles[0]?.upload ?? 0,
      visibility: fields.has('public') ? 'PUBLIC' : 'PRIVATE',
      save: fields.getAll('save'),
    }),
    done: showAdded,
  };
}

/** @param {{traces: {id: number, owner: string}[], skipped: string[]}} added */
function showAdded({ traces: added, skipped }) {
  const query =
    added.length > MAX_IDS
      ? `where=owner:${encodeURIComponent(added[0].owner)}`
      : added.map(({ id }) => `id=${id}`).join('&');
  const href = added.length === 1 ? `/traces/${added[0].id}` : `/traces?${query}`;
  if (skipped.length === 0) {
    location.assign(href);
    return;
  }
  const more = skipped.length - MAX_SKIPPED_NAMED;
  const outcome = find('#outcome', HTMLElement);
  outcome.replaceChildren(
    html('h2', {}, `${count(added.length, 'trace')} added`),
    html('p', {}, 'These files belong to no trace, and are left out:'),
    html(
      'p',
      { class: 'code' },
      skipped.slice(0, MAX_SKIPPED_NAMED).join(', '),
      more > 0 ? ` and ${more} more` : '',
    ),
    html(
      'div',
      {},
      html(
        'a',
        { class: 'button primary', href },
        added.length === 1 ? 'Open the trace' : 'Show the traces',
      ),
    ),
  );
  form.hidden = true;
  outcome.hidden = false;
  outcome.focus();
}

/** Shows in the empty fields of a layer what its saved description will put there. */
async function previewSaved() {
  /** @type {{layer: string, name: string, shared: boolean, fields: Record<string, string>}[]} */
  const saved = await get('/descriptions');
  const { compare } = new Intl.Collator('en', { sensitivity: 'base' });
  saved.sort((one, other) => Number(one.shared) - Number(other.shared));
  for (const section of form.querySelectorAll('[data-layer]')) {
    const name = find('input', HTMLInputElement, section);
    const details = find('details', HTMLDetailsElement, section);
    const preview = () => {
      const found = saved.find(
        (one) => one.layer.toLowerCase() === name.id && compare(one.name, name.value.trim()) === 0,
      );
      details
        .querySelectorAll('input')
        .forEach((field) => (field.placeholder = found?.fields[field.name] ?? ''));
      details.open ||= found !== undefined;
    };
    name.addEventListener('input', preview);
    preview();
  }
}

const metadataInput = find('#metadata-file', HTMLInputElement);
metadataInput.addEventListener('change', () => {
  metadataFiles.forEach(discard);
  metadataFiles = [...(metadataInput.files ?? [])].map((file) => ({ path: file.name, file }));
});
const entries = () => [...traces.entries, ...sources.entries, ...metadataFiles];
new Sending(form, entries, read).takeFiles(traces, sources);
// The portal fills the fields in whether or not they were shown.
previewSaved().catch(() => {});
