/** Attaches source code to a trace. */
import { find } from './lib/dom.js';
import { FileList } from './submit/file-list.js';
import { Sending } from './submit/sending.js';
import { Slip } from './submit/words.js';

const form = find('#attach', HTMLFormElement);
const sources = new FileList(find('#source-files', HTMLElement));

/** @returns {import('./submit/sending.js').Request} */
function read() {
  if (sources.entries.length === 0) {
    throw new Slip('choose the files to attach first');
  }
  return {
    path: `/traces/${form.dataset.trace}/sources`,
    body: () => ({ files: sources.uploads }),
    done: () => location.assign(location.pathname),
  };
}

new Sending(form, () => sources.entries, read).takeFiles(sources);
