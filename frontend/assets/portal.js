/* global askBeforeDropping, clickGuard, createNote, editsOf, languageOf, localise, mountView, say, setLanguage */

// `/portal`: shows the same views as a chat does, each at an address of its own, and works the pages around them.
{
  const TYPING_PREFIX = 'typing ';
  const LEAVING_CONTROLS = 'a[href], form[method=post] button:not([type=button])';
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

  /** @param {Json} screen */
  function markPlace({ title, section }) {
    if (title) document.title = title;
    for (const link of section ? document.querySelectorAll('.top nav a') : []) {
      link.ariaCurrent = link.getAttribute('href') === section ? 'page' : null;
    }
  }

  /**
   * Works `main#view`, and keeps the browser's history and the stored typing in count with it.
   * @returns {() => HTMLElement[]} What is unsaved.
   */
  function showViews() {
    /** @type {string | undefined} The address of the screen on show, if it has one. */
    let address;
    // Both are counted so that a late answer does not replace a later screen.
    let callsAndMoves = 0;
    let historyMoves = 0;

    /**
     * A screen that the browser has gone to, with what was typed on it before.
     * @param {Json} reply
     */
    function arrive(reply) {
      if (!reply.error) return view.show(/** @type {Shown} */ ({ ...withStoredTyping(reply), startsAfresh: true }));
      address = undefined;
      return view.fail(reply.error);
    }

    /** @param {Json} reply */
    const withStoredTyping = (reply) => ({ ...reply, typing: storage.read(typingKey(reply.address)) });

    async function readAgain() {
      /** @type {Json} */
      const reply = address ? await readScreen(address) : {};
      return reply.view ? /** @type {Shown} */ (Object.assign(reply, { staysInPlace: true })) : undefined;
    }

    /** @param {Json} reply */
    function failureOf({ error, field, status }) {
      if (status !== 401) return { message: error, field };
      const signIn = () => goTo(`/portal/sign-in?${new URLSearchParams({ next: here() })}`);
      return { message: say('signed-out'), remedies: { [say('sign-in')]: signIn } };
    }

    /** @type {Actions['call']} */
    async function call(tool, input) {
      const movesBefore = historyMoves;
      callsAndMoves++;
      const reply = await post(`/portal/tools/${tool}`, JSON.stringify(input));
      if (reply.error) {
        const isOutdated = ['conflict', 'not_found'].includes(reply.code);
        return { failure: failureOf(reply), shown: isOutdated ? await readAgain() : undefined };
      }
      if (!reply.view) {
        if (reply.data?.url) goTo(reply.data.url);
        return {};
      }
      if (historyMoves !== movesBefore) return { shown: await readAgain() };
      return { shown: /** @type {Shown} */ (reply.address === address ? reply : withStoredTyping(reply)) };
    }

    const rememberScroll = () => history.replaceState({ scrollY }, '');

    /** @param {Json} screen */
    function painted(screen) {
      const next = screen.address ?? undefined;
      // The typing of the screen that a call has left was saved, discarded or carried along.
      if (address && !screen.startsAfresh) storage.write(typingKey(address));
      if (screen.startsAfresh || screen.staysInPlace || next === address) {
        history.replaceState(history.state, '', next);
        if (screen.startsAfresh) scrollTo(0, history.state?.scrollY ?? 0);
      } else {
        history.pushState(null, '', next);
        scrollTo(0, 0);
      }
      address = next;
      markPlace(screen);
    }

    const view = mountView(main, {
      call,
      setMode: async () => 'fullscreen',
      openLink: async (url) => goTo(url),
      ask: async () => {},
      saveState: async () => {},
    }, async (shown) => shown.html, {
      painted,
      typed: (typing) => address && storage.write(typingKey(address), typing.length > 0 && typing),
    });

    history.scrollRestoration = 'manual';
    addEventListener('scrollend', rememberScroll);
    addEventListener('popstate', async () => {
      const count = ++callsAndMoves;
      historyMoves++;
      const reply = await readScreen(here());
      if (reply.status === 401) goTo(here());
      else if (count === callsAndMoves) arrive(reply);
    });
    whenBackInView(async () => {
      const count = callsAndMoves;
      const shown = await readAgain();
      if (shown && count === callsAndMoves) view.show(shown);
    });
    view.setContext({ displayMode: 'fullscreen', locale, reads: main.dataset.reads?.split(' ') });
    arrive(JSON.parse(main.dataset.first ?? ''));
    return view.unsaved;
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

  /**
   * Works the admin page's upload.
   * @param {HTMLFormElement} form
   * @returns {() => HTMLElement[]} What is unsaved.
   */
  function uploadImports(form) {
    const report = element('report');
    const apply = /** @type {HTMLButtonElement} */ (element('apply'));
    /** @param {string} text A note says its own language, which the report's may not be. */
    const tell = (text) => report.replaceChildren(createNote('', 'status', text));
    let changes = 0;
    let changesImported = -1;
    // Only what has been previewed can be imported, and the form can change while its preview is under way.
    const reset = () => {
      changes++;
      apply.disabled = true;
      for (const group of form.querySelectorAll('fieldset')) {
        group.hidden = group.disabled = group.dataset.kind !== new FormData(form).get('kind');
      }
    };
    reset();
    form.onchange = reset;
    form.onreset = () => setTimeout(reset);
    form.onsubmit = async (event) => {
      event.preventDefault();
      const body = new FormData(form, event.submitter);
      const changesSent = changes;
      apply.disabled = true;
      tell(say('reading-file'));
      const { error, html, refused, status } = await post('/portal/admin/import', body);
      clickGuard.during(() => {
        // A file cannot be stored, so this page has to stay open while the person signs in.
        if (error) tell(status === 401 ? say('signed-out-of-upload') : error);
        else report.innerHTML = html;
        localise(report, locale);
      });
      apply.disabled = Boolean(error) || refused || !body.has('dry_run') || changes !== changesSent;
      if (body.has('dry_run')) return;
      if (!error && !refused) changesImported = changesSent;
      await refreshPart('#runs');
    };
    return () => (changes !== changesImported && editsOf(form).length ? [form] : []);
  }

  /**
   * Asks before a link or a plain form takes the person away from what they typed.
   * @param {() => HTMLElement[]} unsaved
   */
  function guardLeaving(unsaved) {
    document.addEventListener('click', (event) => {
      const control = /** @type {Element} */ (event.target).closest(LEAVING_CONTROLS);
      const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
      if (!control || opensElsewhere || !unsaved().length) return;
      if (control.matches('[href^=mailto],[href^=tel],[download]')) return void allowLeaving();
      event.preventDefault();
      event.stopPropagation();
      askBeforeDropping(main, control, unsaved(), () => /** @type {HTMLElement} */ (control).click());
    }, true);
    // Only the browser can ask before its tab is closed.
    addEventListener('beforeunload', (event) => {
      if (unsaved().length && Date.now() > mayLeaveUntil) event.preventDefault();
    });
  }

  /** Sends a plain form once, however often it is clicked while the next page is on its way. */
  function guardPlainForms() {
    /** @type {EventTarget | null} */
    let sent = null;
    addEventListener('submit', (event) => {
      if (event.defaultPrevented) return;
      if (event.target === sent) return event.preventDefault();
      sent = event.target;
      if (event.submitter === element('csrf')) keepTypingFor(undefined);
    });
    // Escape stops a page from loading, and then the form may be sent again.
    addEventListener('keyup', ({ key }) => key === 'Escape' && (sent = null));
    addEventListener('pageshow', () => (sent = null));
    addEventListener('pagehide', () => storage.write('aim', clickGuard.lastAim()));
    const earlierAim = storage.read('aim');
    storage.write('aim');
    if (earlierAim) clickGuard.resume(earlierAim);
  }

  setLanguage(locale);
  if (person) keepTypingFor(person);
  localise(document, locale);
  const importForm = /** @type {HTMLFormElement | null} */ (document.querySelector('form#import'));
  if (main.id === 'view') {
    guardLeaving(showViews());
  } else if (importForm) {
    guardLeaving(uploadImports(importForm));
    whenBackInView(() => refreshPart('#runs'));
  } else {
    whenBackInView(() => refreshPart('main'));
  }
  guardPlainForms();
}
