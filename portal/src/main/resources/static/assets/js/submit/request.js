/** Reads the form for a job. */
import { find } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { readEnvironment, Slip, splitArguments } from './words.js';

/**
 * Empty for a field that is absent.
 * @param {Element} within
 * @param {string} name
 */
function text(within, name) {
  const field = /** @type {HTMLInputElement | null} */ (within.querySelector(`[name="${name}"]`));
  return field?.value ?? '';
}

/**
 * @param {Element} form
 * @param {string} name
 */
function seconds(form, name) {
  return Math.min(Number(text(form, name)) * Number(text(form, `${name}Unit`)), 2 ** 31 - 1);
}

/** @param {Element} form */
function chosenSites(form) {
  return [...form.querySelectorAll('.share:has([name="use"]:checked)')].map((share) => ({
    site: share.getAttribute('data-site') ?? '',
    ranks: Number(text(share, 'ranks')),
    mpi: text(share, 'mpi'),
    slurm: {
      partition: text(share, 'partition'),
      account: text(share, 'account'),
      nodes: Number(text(share, 'nodes')),
      reservation: text(share, 'reservation'),
      begin: text(share, 'begin'),
      options: text(share, 'options'),
    },
  }));
}

/**
 * Brings the fields that depend on the choice of sites in line with it.
 * @param {Element} form
 */
export function followSites(form) {
  for (const choices of form.querySelectorAll('.choices')) {
    choices.toggleAttribute(
      'disabled',
      !choices.parentElement?.querySelector('[name="use"]:checked'),
    );
  }
  const sites = chosenSites(form);
  const first = find('#first', HTMLSelectElement);
  const chosen = first.selectedIndex > 0 ? first.value : '';
  first.replaceChildren(...sites.map(({ site }) => new Option(site, site, false, site === chosen)));
  const ranks = sites.reduce((sum, site) => sum + site.ranks, 0);
  find('#rank-count', HTMLElement).textContent =
    sites.length > 0 ? `${count(ranks, 'rank')} at ${count(sites.length, 'site')}` : '';
}

/**
 * All of the API's request but its files.
 * @param {Element} form
 * @param {boolean} hasFiles
 */
export function readRequest(form, hasFiles) {
  if (!hasFiles && text(form, 'program').trim() === '') {
    throw new Slip('there is nothing to run; choose your files, or name an installed program');
  }
  const sites = chosenSites(form);
  if (sites.length === 0) {
    throw new Slip('choose at least one site');
  }
  const first = text(form, 'first');
  const machinesOnly = find('#machines-only', HTMLInputElement, form).checked;
  const elastic = machinesOnly || find('#elastic', HTMLInputElement, form).checked;
  return {
    name: text(form, 'name'),
    sites: sites.sort((a, b) => Number(b.site === first) - Number(a.site === first)),
    program: text(form, 'program'),
    arguments: splitArguments(text(form, 'arguments')),
    environment: readEnvironment(text(form, 'environment')),
    compilerFlags: text(form, 'flags'),
    stdin: text(form, 'stdin').trim(),
    timeLimitSeconds: seconds(form, 'limit'),
    barrierSeconds: seconds(form, 'barrier'),
    uncompressed: text(form, 'compression') === 'off',
    viaRelay: text(form, 'via-relay').match(/[^\s,]+(\s*,\s*[^\s,]*)*/g) ?? [],
    placement: text(form, 'placement'),
    mail: text(form, 'mail'),
    elastic,
    machinesOnly,
    trace: find('#trace', HTMLInputElement, form).checked,
    guestPatienceSeconds: elastic ? Number(text(form, 'patience')) : 0,
  };
}
