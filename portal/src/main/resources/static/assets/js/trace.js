/** The views on a trace's page. */
import { openTimelines } from './analysis/controls.js';
import { Cutter } from './analysis/cut.js';
import { EventsView } from './analysis/events.js';
import { timesOf } from './analysis/inspector.js';
import { MatrixView } from './analysis/matrix.js';
import { NotesView } from './analysis/notes.js';
import { PredictionForm } from './analysis/prediction.js';
import { paletteFor, showProfile } from './analysis/profile.js';
import { attempt } from './analysis/requests.js';
import { showSizes } from './analysis/sizes.js';
import { rowButton } from './analysis/table.js';
import { get } from './lib/api.js';
import { find, html } from './lib/dom.js';
import { watch } from './lib/watch.js';

const page = find('#trace', HTMLElement);
const trace = page.dataset.trace ?? '';

async function showViews() {
  if (document.querySelector('.matrix')) {
    new MatrixView(find('.matrix', HTMLElement), trace);
  }
  if (document.querySelector('.sizes')) {
    showSizes(find('.sizes', HTMLElement), trace);
  }
  if (document.querySelector('#prediction')) {
    new PredictionForm(find('#prediction', HTMLElement), trace);
  }
  const palette = await paletteFor(trace);
  const { viewport, views } = await openTimelines(find('#timeline', HTMLElement), palette);
  const form = document.querySelector('#cut');
  const cutter = form instanceof HTMLFormElement ? new Cutter(form, trace, viewport) : null;
  if (!document.querySelector('#region')) {
    return;
  }

  const box = find('#events', HTMLElement);
  const events = new EventsView(box, trace, views[0], viewport);
  const notes = new NotesView(find('#notes', HTMLElement), trace, events);
  if (cutter) {
    events.actions.Describe = (event) => notes.add(event);
    events.actions.Cut = ({ region, k, number }) =>
      cutter.cut(box, () => ({ event: { region, k, number } }));
  }
  showProfile(find('#profile', HTMLElement), trace, palette, (region) => events.list(region));
  views[0].onPick = (call) => {
    const picked = find('#picked', HTMLElement);
    picked.hidden = !call;
    if (call) {
      const times = timesOf(call).map((fact) => fact.join(' '));
      picked.replaceChildren(
        html('span', {}, html('b', {}, call.region.name), ' ', html('small', {}, times.join(', '))),
        rowButton('Zoom to this call', () => viewport.frame(call)),
        rowButton('Machine-wide events', () => events.list(call.region)),
      );
    }
  };
  await events.start();
}

async function awaitIndex() {
  const { state, progress } = await get(`/traces/${trace}`);
  find('#indexing progress', HTMLProgressElement).value = progress;
  if (state === 'INDEXING') {
    find('#indexing-text', HTMLElement).textContent = 'Indexing';
  }
  const goesOn = state === 'QUEUED' || state === 'INDEXING';
  if (!goesOn) {
    location.reload();
  }
  return goesOn;
}

if (document.querySelector('#timeline')) {
  attempt(find('#timeline', HTMLElement), showViews);
} else if (document.querySelector('#indexing')) {
  watch(awaitIndex, 700);
}
