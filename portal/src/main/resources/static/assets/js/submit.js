/** The form for a job. */
import { find } from './lib/dom.js';
import { FileList } from './submit/file-list.js';
import { followSites, readRequest } from './submit/request.js';
import { Sending } from './submit/sending.js';

const form = find('#job', HTMLFormElement);
const files = new FileList(find('#job-files', HTMLElement), { forJob: true });

/** @returns {import('./submit/sending.js').Request} */
function read() {
  const { entries } = files;
  const request = readRequest(form, entries.length > 0);
  return {
    path: '/jobs',
    body: () => ({
      ...request,
      files: entries.map(({ upload, path, executable, packed }) => ({
        upload,
        path,
        executable,
        packed,
      })),
    }),
    done: (job) => location.assign(`/jobs/${job.id}`),
  };
}

form.addEventListener('input', (event) => {
  if (event.target instanceof Element && event.target.closest('.share')) {
    followSites(form);
  }
  find('#patience', HTMLInputElement).disabled = !form.querySelector(
    '#elastic:checked, #machines-only:checked',
  );
});
followSites(form);
new Sending(form, () => files.entries, read).takeFiles(files);
