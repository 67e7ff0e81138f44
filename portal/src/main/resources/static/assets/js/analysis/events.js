/** One region's machine-wide events: a list, and a strip above the timelines. */
import { get } from '../lib/api.js';
import { find, html } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { Feed, attempt, query, recall, remember } from './requests.js';
import { Pager, numberCell, rowButton } from './table.js';
import { duration, moment, whole } from './units.js';

/**
 * @typedef {import('./scene.js').Region} Region
 * @typedef {{region: number, k: number, number: number}} EventKey
 * @typedef {EventKey & {from: number, to: number, calls: number, ranks: string}} MachineEvent
 * @typedef {{region: Region, total: number, items: MachineEvent[]}} EventPage
 * @typedef {Record<string, (event: MachineEvent) => void>} Actions by their buttons' labels
 */

const ROWS = 10;
const MAX_MARKERS = 500;

export class EventsView {
  /** @type {Actions} */
  actions = { Show: (event) => this.show(event) };

  #box;
  #path;
  #timeline;
  #viewport;
  #region;
  #k;
  #pager;
  #list;
  #strip;
  /** @type {EventPage | null} those in the window, once a region has been chosen */
  #inWindow = null;
  #isChosen = recall('region') !== null;
  /** @type {import('./notes.js').Note[]} */
  #notes = [];
  /** @type {(EventKey & {from: number, to: number}) | null} */
  #shown = null;

  /**
   * @param {HTMLElement} box
   * @param {string} trace
   * @param {import('./timeline.js').TimelineView} timeline
   * @param {import('./viewport.js').Viewport} viewport
   */
  constructor(box, trace, timeline, viewport) {
    this.#box = box;
    this.#timeline = timeline;
    this.#viewport = viewport;
    this.#region = find('#region', HTMLSelectElement);
    this.#k = find('#k', HTMLInputElement);
    this.#path = (/** @type {import('./requests.js').Parameters} */ more, suffix = '') =>
      `/traces/${trace}/events${suffix}?${query({ ...this.#choice(), ...more })}`;
    this.#pager = new Pager(find('.pager', HTMLElement, box), ROWS, () => this.#list.renew());
    this.#list = new Feed(
      box,
      () => this.#path({ ...this.#pager }),
      (page) => this.#showList(page),
    );
    this.#strip = new Feed(
      find('#strip', HTMLElement),
      () => this.#path({ from: viewport.from, to: viewport.to, limit: MAX_MARKERS }),
      (page) => {
        this.#inWindow = page;
        this.#showStrip();
      },
    );
    viewport.addEventListener('change', () => this.#isChosen && this.#strip.renew());
    for (const field of [this.#region, this.#k]) {
      field.addEventListener('change', () => this.#choose(0));
    }
  }

  /** Shows what the page's address asks for. */
  async start() {
    const [region, number] = [recall('region'), recall('event')];
    this.#k.value = recall('k') ?? this.#k.value;
    if (region === null) {
      this.#list.renew();
      return;
    }
    this.#select(region);
    if (number === null) {
      this.#choose(0);
      return;
    }
    await attempt(this.#box, async () => {
      /** @type {EventPage} */
      const { items } = await get(this.#path({ offset: number, limit: 1 }));
      if (items.length === 0) {
        throw new RangeError(`this region has no event ${number}`);
      }
      this.show(items[0], recall('from') === null && recall('to') === null);
    });
  }

  /** @param {Region} region */
  list(region) {
    this.#select(String(region.id));
    this.#choose(0);
    this.#box.scrollIntoView({ block: 'nearest' });
  }

  /** @param {EventKey & {from: number, to: number}} event */
  show(event, zooms = true) {
    this.#select(String(event.region));
    this.#k.value = String(event.k);
    this.#choose(event.number - (event.number % ROWS), event);
    if (zooms) {
      this.#viewport.frame(event);
      find('#timeline', HTMLElement).scrollIntoView({ block: 'nearest' });
    }
  }

  /** @param {import('./notes.js').Note[]} notes */
  takeNotes(notes) {
    this.#notes = notes;
    this.#showStrip();
  }

  #choice() {
    return { region: this.#region.value, k: this.#k.value };
  }

  /** @param {string} region the list starts with the main ones alone */
  #select(region) {
    if (![...this.#region.options].some(({ value }) => value === region)) {
      this.#region.append(html('option', { value: region }, '…'));
    }
    this.#region.value = region;
  }

  /**
   * @param {number} offset
   * @param {(EventKey & {from: number, to: number}) | null} shown
   */
  #choose(offset, shown = null) {
    this.#isChosen = true;
    this.#shown = shown;
    this.#pager.offset = offset;
    remember({ ...this.#choice(), event: shown?.number });
    this.#list.renew();
    this.#strip.renew();
  }

  /** @param {EventPage} page */
  #showList({ region, total, items }) {
    const option = [...this.#region.options].find(({ value }) => value === String(region.id));
    if (option?.text === '…') {
      option.text = region.name;
    }
    find('a', HTMLAnchorElement, this.#box).href = `/api/v1${this.#path({}, '.csv')}`;
    find('#event-count', HTMLElement).textContent = count(total, 'event');
    const lengths = items.map(({ from, to }) => to - from).filter((length) => length > 0);
    const step = Math.min(...lengths, this.#viewport.end / 100) / 10;
    const latest = items.at(-1)?.from || this.#viewport.end;
    const rows = items.map((event) => {
      const buttons = Object.entries(this.actions).map(([label, action]) =>
        rowButton(label, () => action(event)),
      );
      return html(
        'tr',
        { 'aria-current': String(event.number === this.#shown?.number) },
        html('th', { scope: 'row', class: 'number' }, whole(event.number)),
        numberCell(moment(event.from, step, latest)),
        numberCell(duration(event.to - event.from)),
        numberCell(whole(event.calls)),
        html('td', { class: 'ranks', title: event.ranks }, event.ranks),
        html('td', { class: 'tools' }, ...buttons),
      );
    });
    find('tbody', HTMLElement, this.#box).replaceChildren(...rows);
    this.#pager.show(total);
  }

  #showStrip() {
    const { region, total = 0, items = [] } = this.#inWindow ?? {};
    const fits = total <= MAX_MARKERS;
    const markers = [
      ...(fits ? items : []).map((e) => ({ ...e, label: `Event ${e.number}`, noted: false })),
      ...this.#notes.map((n) => ({ ...n, label: n.description || n.regionName, noted: true })),
    ];
    const remark = fits ? '' : `${count(total, 'event')}; zoom in to see them`;
    const strip = { title: region?.name ?? 'Notes', markers, remark };
    this.#timeline.showEvents(region || markers.length > 0 ? strip : null, this.#shown);
  }
}
