/** The page of an invitation, where a guest lends this machine's cores to a job. */
import { Core, Tally } from './guest/core.js';
import { Invitation } from './guest/invitation.js';
import { prepareWorker } from './guest/spare.js';
import { show } from './guest/view.js';
import { find, html } from './lib/dom.js';

const MAX_CORES = 32;
const REFRESH_MS = 500;

const form = find('#offer', HTMLFormElement);
const choices = find('fieldset', HTMLFieldSetElement, form);
const coresField = find('#cores', HTMLSelectElement);
const nameField = find('#machine', HTMLInputElement);
const attachButton = find('#attach', HTMLButtonElement);
const detachButton = find('#detach', HTMLButtonElement);
const invitation = new Invitation(form.dataset.base ?? '', update);

/** @type {Core[]} */
let cores = [];
let earlier = new Tally();

function isAttached() {
  return cores.some((core) => !core.ending);
}

function update() {
  const attached = isAttached();
  const [shown, other] = attached ? [detachButton, attachButton] : [attachButton, detachButton];
  const hadFocus = document.activeElement === other || choices.contains(document.activeElement);
  const changes = shown.hidden;
  shown.hidden = false;
  other.hidden = true;
  attachButton.disabled = Boolean(invitation.ending);
  choices.disabled = attached || attachButton.disabled;
  if (changes && hadFocus) {
    shown.focus();
  }
  if (!attached && !invitation.ending) {
    prepareWorker();
  }
  show(invitation, cores, earlier);
}

function attach() {
  earlier = Tally.of(earlier, ...cores.map((core) => core.tally));
  cores = Array.from({ length: Number(coresField.value) }, () => new Core(update));
  cores.forEach((core) => core.run(invitation, nameField.value.trim() || nameField.placeholder));
  update();
}

function detach() {
  cores.forEach((core) => core.detach());
  update();
}

/** As in "Firefox on Linux". The order matters, since each claims to be those after it. */
function describeMachine() {
  /** @param {Record<string, RegExp>} marks */
  const first = (marks) => Object.keys(marks).find((name) => marks[name].test(navigator.userAgent));
  const browser = first({
    Edge: /Edg/,
    Firefox: /Firefox|FxiOS/,
    Chrome: /Chrome|CriOS/,
    Safari: /Safari/,
  });
  const system = first({
    Android: /Android/,
    iOS: /iPhone|iPad/,
    ChromeOS: /CrOS/,
    Windows: /Windows/,
    macOS: /Mac/,
    Linux: /Linux/,
  });
  return `${browser ?? 'A browser'}${system ? ` on ${system}` : ''}`;
}

for (let number = 2; number <= Math.min(navigator.hardwareConcurrency, MAX_CORES); number++) {
  coresField.append(html('option', {}, String(number)));
}
nameField.placeholder = describeMachine();
form.addEventListener('submit', (event) => {
  event.preventDefault();
  if (!isAttached()) {
    attach();
  }
});
// Each button takes the other's place, where the second half of a double click would land.
for (const button of [attachButton, detachButton]) {
  button.addEventListener('click', (event) => {
    if (event.detail > 1) {
      event.preventDefault();
    } else if (button === detachButton) {
      detach();
    }
  });
}
addEventListener('pagehide', detach);
setInterval(() => !document.hidden && isAttached() && update(), REFRESH_MS);
update();
invitation.watch();
