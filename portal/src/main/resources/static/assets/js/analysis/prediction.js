/** The form that predicts a trace's job across sites, and what it finds. */
import { get, post } from '../lib/api.js';
import { find, html } from '../lib/dom.js';
import { size } from '../lib/format.js';
import { attempt } from './requests.js';
import { numberCell } from './table.js';
import { duration, percent, whole } from './units.js';

/**
 * @typedef {object} Forecast
 * @property {string} placement
 * @property {number} seconds
 * @property {number} efficiency
 * @property {number} wideAreaShare
 * @property {number} messages
 * @property {number} bytes
 */

const MAX_PROBE_BYTES = 64 << 20;

/** @param {File} file */
async function readProbe(file) {
  if (file.size > MAX_PROBE_BYTES) {
    throw new RangeError(`${file.name} is larger than any probe's result`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 255: 'utf-16le', 254: 'utf-16be' }[bytes[0]] ?? 'utf-8';
  try {
    const { format, sites, hops, paths } = JSON.parse(new TextDecoder(encoding).decode(bytes));
    return {
      format,
      sites: sites.map((/** @type {object} */ site) => ({ ...site })),
      hops,
      paths: paths.map((/** @type {object} */ path) => ({ ...path, curve: [] })),
    };
  } catch {
    throw new RangeError(`${file.name} is not the JSON that gridspan probe writes`);
  }
}

/**
 * @param {string} title
 * @param {Forecast} forecast
 */
function row(title, forecast) {
  const figures = [
    duration(forecast.seconds),
    percent(forecast.efficiency),
    percent(forecast.wideAreaShare),
    whole(forecast.messages),
    size(forecast.bytes),
  ];
  return html('tr', {}, html('th', { scope: 'row' }, title), ...figures.map(numberCell));
}

export class PredictionForm {
  #form;
  #result;
  #trace;

  /** The part of the request that names or holds the probe. @type {object | null} */
  #probe = null;

  /**
   * @param {HTMLElement} box
   * @param {string} trace
   */
  constructor(box, trace) {
    this.#trace = trace;
    this.#form = find('form', HTMLFormElement, box);
    this.#result = find('#forecast', HTMLElement, box);
    const stored = find('#predict-probe', HTMLSelectElement, box);
    const upload = find('#predict-file', HTMLInputElement, box);
    const choose = () => attempt(this.#form, () => this.#choose(stored.value, upload.files?.[0]));
    stored.addEventListener('change', () => {
      upload.value = '';
      choose();
    });
    upload.addEventListener('change', () => {
      stored.value = '';
      choose();
    });
    this.#form.addEventListener('submit', (event) => {
      event.preventDefault();
      attempt(this.#form, () => this.#predict());
    });
    choose().then(() => this.#setBusy(false));
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    find('fieldset', HTMLFieldSetElement, this.#form).disabled = busy;
    this.#form.ariaBusy = String(busy);
  }

  /**
   * Offers the probe's sites, with the trace's ranks shared evenly.
   * @param {string} id of a stored probe, or empty
   * @param {File} [file]
   */
  async #choose(id, file) {
    const shares = find('#predict-sites', HTMLElement, this.#form);
    this.#probe = null;
    this.#result.hidden = true;
    shares.replaceChildren();
    const probe = file ? await readProbe(file) : id && (await get(`/probes/${id}/result`));
    if (!probe) {
      return;
    }
    this.#probe = file ? { probeResult: probe } : { probe: Number(id) };
    const ranks = Number(this.#form.dataset.ranks);
    /** @type {{name: string}[]} */
    const sites = probe.sites;
    const fields = sites.map(({ name }, place) => {
      const value = Math.ceil((ranks - place) / sites.length);
      const id = `predict-site-${place}`;
      return html(
        'div',
        { class: 'field' },
        html('label', { for: id }, `Ranks at ${name}`),
        html('input', { id, type: 'number', min: 0, max: ranks, value, 'data-site': name }),
      );
    });
    shares.replaceChildren(...fields);
  }

  async #predict() {
    if (!this.#probe) {
      throw new RangeError('choose a probe, or a file that gridspan probe wrote');
    }
    const sites = [...find('#predict-sites', HTMLElement, this.#form).querySelectorAll('input')]
      .map((input) => ({ site: input.dataset.site, ranks: Number(input.value) }))
      .filter(({ ranks }) => ranks > 0);
    const placement = find('#predict-placement', HTMLTextAreaElement, this.#form).value;
    const request = JSON.stringify({ ...this.#probe, sites, placement });
    this.#result.hidden = true;
    this.#setBusy(true);
    try {
      this.#show(await post(`/traces/${this.#trace}/prediction`, request));
    } finally {
      this.#setBusy(false);
    }
  }

  /** @param {any} prediction */
  #show(prediction) {
    /** @type {{expected: Forecast, suggested: Forecast, notes: string[]}} */
    const { expected, suggested, notes } = prediction;
    const differs = suggested.placement !== expected.placement;
    const part = (/** @type {string} */ selector) => find(selector, HTMLElement, this.#result);
    part('tbody').replaceChildren(
      row('As placed', expected),
      differs ? row('Suggested', suggested) : '',
    );
    part('p').textContent =
      `All ${whole(prediction.ranks)} ranks at one site would take ` +
      `${duration(prediction.oneSiteSeconds)}. Site ${prediction.largestSite} alone would need ` +
      `at least ${duration(prediction.largestSiteSeconds)} for the same work.`;
    part('h3').textContent = differs ? 'Suggested placement' : 'No better placement was found';
    part('pre').textContent = suggested.placement;
    part('ul').replaceChildren(...notes.map((note) => html('li', {}, html('small', {}, note))));
    const link = find('a', HTMLAnchorElement, this.#result);
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([suggested.placement], { type: 'text/plain' }));
    this.#result.hidden = false;
  }
}
