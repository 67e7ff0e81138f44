/** Ticking a search's results. The page works without this. */
import { find } from './lib/dom.js';
import { count } from './lib/format.js';

/** @param {HTMLFormElement} form */
function followTicks(form) {
  const boxes = () => [...form.querySelectorAll('input')].filter(({ name }) => name === 'trace');
  const showCount = () => {
    const ticked = boxes().filter((box) => box.checked).length;
    find('#tick-count', HTMLElement).textContent = `${count(ticked, 'trace')} ticked`;
    form.querySelectorAll('button').forEach((button) => (button.disabled = ticked === 0));
  };
  form.addEventListener('change', ({ target }) => {
    if (target instanceof HTMLInputElement && target.id === 'tick-all') {
      boxes().forEach((box) => (box.checked = target.checked));
    }
    showCount();
  });
  form.addEventListener('submit', (event) => {
    const question = event.submitter?.dataset.ask;
    if (question && !confirm(question)) {
      event.preventDefault();
    }
  });
  // Enter would press the form's first button, which compares.
  form.querySelector('#virtual')?.addEventListener('keydown', (event) => {
    if (event instanceof KeyboardEvent && event.key === 'Enter') {
      event.preventDefault();
      find('#gather', HTMLElement).click();
    }
  });
  addEventListener('pageshow', showCount);
  showCount();
}

const selection = document.querySelector('#selection');
if (selection instanceof HTMLFormElement) {
  followTicks(selection);
}
