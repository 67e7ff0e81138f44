/** The parts of a job's page that come from the API. */
import { followOutput } from './job/output.js';
import { followTraffic } from './job/traffic.js';
import { find } from './lib/dom.js';

const job = find('#output', HTMLElement).dataset.job ?? '';
followOutput(job);
if (document.querySelector('#traffic')) {
  followTraffic(job);
}
