/* global clickGuard, languageOf, localise, say */
/* exported allowLeaving, element, goTo, here, keepTypingFor, locale, main, mayLeaveUntil, person, post, readScreen,
   refreshPart, storage, typingKey, whenBackInView */

// What each part of `/portal` shares: who is here, this tab's storage, and requests to the server.

const TYPING_PREFIX = 'typing ';
/** How long after a click the page may unload without the browser asking too. */
const LEAVE_WAIT = 2000;
/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const main = /** @type {HTMLElement} */ (document.querySelector('main'));
const person = document.querySelector('[data-person]')?.getAttribute('data-person');
const pageLanguage = document.documentElement.lang;
// The browser's region spells amounts and dates, unless that would put another language on the page.
const locale = languageOf(navigator.language) === languageOf(pageLanguage) ? navigator.language : pageLanguage;
const here = () => location.pathname + location.search;
let mayLeaveUntil = 0;

/** This tab's storage. Where the browser refuses it, the page works on and remembers nothing. */
const storage = {
  /** @param {string} key */
  read(key) {
    try {
      return JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined;
    } catch {
      return undefined;
    }
  },
  /** @type {(key: string, value?: unknown) => void} */
  write(key, value) {
    try {
      if (value) sessionStorage.setItem(key, JSON.stringify(value));
      else sessionStorage.removeItem(key);
    } catch {
      // The browser still asks before a page with unsaved typing is left.
    }
  },
};

/** @param {string} address */
const typingKey = (address) => `${TYPING_PREFIX}${address}`;

/** @param {string} [owner] Whose typing the tab holds from now on. Anyone else's is forgotten. */
function keepTypingFor(owner) {
  const earlierOwner = storage.read('person');
  const keys = earlierOwner && earlierOwner !== owner ? Object.keys(sessionStorage) : [];
  for (const key of keys) if (key.startsWith(TYPING_PREFIX)) storage.write(key);
  storage.write('person', owner);
}

const allowLeaving = () => (mayLeaveUntil = Date.now() + LEAVE_WAIT);

/**
 * For a download, or a page that brings the person back to their stored typing.
 * @param {string} url
 */
function goTo(url) {
  allowLeaving();
  location.assign(url);
}

/**
 * @param {string} path
 * @param {BodyInit} [body] Makes it a POST.
 * @returns {Promise<Json>}
 */
async function request(path, body) {
  const headers = { 'x-csrf-token': /** @type {HTMLButtonElement} */ (element('csrf')).value };
  try {
    const response = await fetch(path, { method: body ? 'POST' : 'GET', headers, body, cache: 'no-store' });
    return { ...(await response.json()), status: response.status };
  } catch {
    return { error: say('server-did-not-answer') };
  }
}

/**
 * Reads a screen, and takes up the token of a sign-in that was made in another tab.
 * @param {string} address
 */
async function readScreen(address) {
  const reply = await request(address);
  if (person && reply.person && reply.person !== person) {
    allowLeaving();
    location.reload();
    // Nothing on this page may be sent in the other person's name.
    await new Promise(() => {});
  }
  const tokenFields = reply.csrf ? document.querySelectorAll('[name=csrf]') : [];
  for (const field of tokenFields) field.setAttribute('value', reply.csrf);
  return reply;
}

/**
 * @param {string} path
 * @param {BodyInit} body
 */
async function post(path, body) {
  const token = element('csrf').getAttribute('value');
  const reply = await request(path, body);
  if (reply.status !== 403) return reply;
  const { csrf } = await readScreen('/portal');
  // The server did nothing with a call whose token it refused, so even a write is safe to send again.
  return csrf && csrf !== token ? request(path, body) : reply;
}

/** @param {() => unknown} refresh */
function whenBackInView(refresh) {
  document.addEventListener('visibilitychange', () => document.hidden || refresh());
  addEventListener('pageshow', ({ persisted }) => persisted && refresh());
}

/**
 * Replaces one part of a plain page with what the server has now.
 * @param {string} selector
 */
async function refreshPart(selector) {
  const reply = await fetch(here(), { redirect: 'error' }).catch(() => undefined);
  const page = new DOMParser().parseFromString(reply?.ok ? await reply.text() : '', 'text/html');
  const shown = document.querySelector(selector);
  const fresh = page.querySelector(selector);
  if (!shown || !fresh) return;
  // Another sign-in, perhaps another person's, so the rest of the page is out of date too.
  if (!page.getElementById('csrf')?.isEqualNode(element('csrf'))) await readScreen('/portal');
  localise(fresh, locale);
  if (fresh.textContent !== shown.textContent) clickGuard.during(() => shown.replaceChildren(...fresh.childNodes));
}
