/** Calls the portal with the browser's session. */
import { find } from './dom.js';

/** A request that was not carried out. Its message is for the user. */
export class Refusal extends Error {
  /**
   * @param {number} status 0 if there was no answer
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  /**
   * @param {number} status
   * @param {string} body a problem document, unless a proxy has answered
   */
  static of(status, body) {
    if (status === 0) {
      return new Refusal(0, 'the portal does not answer; try again in a moment');
    }
    if (status === 401) {
      return new Refusal(401, 'you are logged out; log in in another tab, and try again here');
    }
    try {
      return new Refusal(status, JSON.parse(body).detail ?? `the portal answers ${status}`);
    } catch {
      return new Refusal(status, `the portal, or a proxy before it, answers ${status}`);
    }
  }
}

/** @param {Document} [page] */
export function csrfMeta(page = document) {
  return find('meta[name="_csrf"]', HTMLMetaElement, page);
}

/**
 * @param {string} url
 * @param {RequestInit} options
 */
async function send(url, options) {
  let response, body;
  try {
    response = await fetch(url, { ...options, redirect: 'manual' });
    body = await response.text();
  } catch {
    throw Refusal.of(0, '');
  }
  if (!response.ok) {
    // A page redirects only to the login.
    throw Refusal.of(response.type === 'opaqueredirect' ? 401 : response.status, body);
  }
  return body;
}

/**
 * @param {string} path below /api/v1
 * @returns {Promise<any>}
 */
export async function get(path) {
  return JSON.parse(await send(`/api/v1${path}`, { signal: AbortSignal.timeout(60_000) }));
}

/**
 * @param {string} path below /api/v1
 * @param {string} json
 * @param {string} [key] the same key makes a repetition harmless
 * @returns {Promise<any>}
 */
export async function post(path, json, key = '') {
  const headers = {
    'Content-Type': 'application/json',
    'Idempotency-Key': key,
    'X-CSRF-TOKEN': csrfMeta().content,
  };
  return JSON.parse(await send(`/api/v1${path}`, { method: 'POST', headers, body: json }));
}

/**
 * @param {string} path below /api/v1
 * @param {string} json
 * @returns {Promise<any>}
 */
export async function put(path, json) {
  const headers = { 'Content-Type': 'application/json', 'X-CSRF-TOKEN': csrfMeta().content };
  return JSON.parse(await send(`/api/v1${path}`, { method: 'PUT', headers, body: json }));
}

/**
 * The request outlives the page.
 * @param {string} path below /api/v1
 */
export function remove(path) {
  const headers = { 'X-CSRF-TOKEN': csrfMeta().content };
  return send(`/api/v1${path}`, { method: 'DELETE', headers, keepalive: true });
}

/**
 * Also takes over its CSRF token, which is another after a new login.
 * @param {string} url
 */
export async function loadPage(url) {
  const markup = await send(url, { signal: AbortSignal.timeout(60_000) });
  const page = new DOMParser().parseFromString(markup, 'text/html');
  const token = csrfMeta(page).content;
  csrfMeta().content = token;
  document
    .querySelectorAll('input[name="_csrf"]')
    .forEach((field) => field.setAttribute('value', token));
  return page;
}
