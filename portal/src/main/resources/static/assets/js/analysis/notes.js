/** What people have said about a trace's machine-wide events. */
import { post, put, remove } from '../lib/api.js';
import { find, html } from '../lib/dom.js';
import { Feed, attempt } from './requests.js';
import { rowButton } from './table.js';
import { duration } from './units.js';

/**
 * @typedef {import('./events.js').EventKey} EventKey
 * @typedef {object} Said
 * @property {number} id
 * @property {string} regionName
 * @property {number} from
 * @property {number} to
 * @property {string} description
 * @property {string[]} keywords
 * @property {{reference: string, url: string}[]} sources
 * @property {string} author
 * @property {boolean} mayChange
 * @typedef {EventKey & Said} Note
 */

export class NotesView {
  #box;
  #path;
  #events;
  #feed;
  #dialog = find('#note-dialog', HTMLDialogElement);
  #description = find('#note-description', HTMLTextAreaElement);
  #keywords = find('#note-keywords', HTMLInputElement);
  #sources = find('#note-sources', HTMLTextAreaElement);
  /** @type {(said: object) => Promise<unknown>} */
  #save = () => Promise.resolve();

  /**
   * @param {HTMLElement} box
   * @param {string} trace
   * @param {import('./events.js').EventsView} events
   */
  constructor(box, trace, events) {
    this.#box = box;
    this.#path = `/traces/${trace}/notes`;
    this.#events = events;
    this.#feed = new Feed(
      box,
      () => this.#path,
      (notes) => this.#show(notes),
    );
    this.#feed.renew();
    find('#note-cancel', HTMLElement).addEventListener('click', () => this.#dialog.close());
    const form = find('form', HTMLFormElement, this.#dialog);
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      attempt(form, () => this.#submit());
    });
  }

  /** @param {EventKey} event */
  add({ region, k, number }) {
    this.#save = (said) =>
      post(this.#path, JSON.stringify({ event: { region, k, number }, ...said }));
    this.#open(number, { description: '', keywords: [], sources: [] });
  }

  /** @param {Note} note */
  #edit(note) {
    this.#save = (said) => put(`${this.#path}/${note.id}`, JSON.stringify(said));
    this.#open(note.number, note);
  }

  /**
   * @param {number} number
   * @param {Pick<Said, 'description' | 'keywords' | 'sources'>} said
   */
  #open(number, { description, keywords, sources }) {
    find('h2', HTMLElement, this.#dialog).textContent = `Describe event ${number}`;
    this.#description.value = description;
    this.#keywords.value = keywords.join(', ');
    this.#sources.value = sources.map(({ reference }) => reference).join('\n');
    this.#dialog.querySelector('[role=alert]')?.remove();
    this.#dialog.showModal();
  }

  async #submit() {
    await this.#save({
      description: this.#description.value,
      keywords: this.#keywords.value.split(','),
      sources: this.#sources.value.split('\n'),
    });
    this.#dialog.close();
    await this.#feed.renew();
  }

  /** @param {Note} note */
  async #remove(note) {
    if (confirm('Delete this note?')) {
      await attempt(this.#box, async () => {
        await remove(`${this.#path}/${note.id}`);
        await this.#feed.renew();
      });
    }
  }

  /** @param {Note[]} notes */
  #show(notes) {
    find('ul', HTMLElement, this.#box).replaceChildren(...notes.map((note) => this.#item(note)));
    find('.empty', HTMLElement, this.#box).hidden = notes.length > 0;
    find('a[download]', HTMLElement, this.#box).hidden = notes.length === 0;
    this.#events.takeNotes(notes);
  }

  /** @param {Note} note */
  #item(note) {
    const buttons = [rowButton('Show', () => this.#events.show(note))];
    if (note.mayChange) {
      buttons.push(
        rowButton('Edit', () => this.#edit(note)),
        rowButton('Delete', () => this.#remove(note)),
      );
    }
    const sources = note.sources.map(({ reference, url }) =>
      html(
        url ? 'a' : 'span',
        { class: 'code', ...(url && { href: url, rel: 'nofollow' }) },
        reference,
      ),
    );
    const about = `event ${note.number} at ${duration(note.from)}, K = ${note.k}, by ${note.author}`;
    return html(
      'li',
      {},
      html(
        'div',
        {},
        html('span', {}, html('b', {}, note.regionName), ' ', html('small', {}, about)),
        html('p', { class: 'said' }, note.description),
        html('ul', { class: 'tags' }, ...note.keywords.map((word) => html('li', {}, word))),
        ...sources,
      ),
      html('span', { class: 'tools' }, ...buttons),
    );
  }
}
