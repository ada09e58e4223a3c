/* global goTo, here, locale, main, mountView, post, readScreen, say, storage, typingKey, whenBackInView */
/* exported showViews */

// Shows the same views as a chat does, each at an address of its own.

/** @param {Json} screen */
function markPlace({ title, section }) {
  if (title) document.title = title;
  for (const link of section ? document.querySelectorAll('.top nav a') : []) {
    link.ariaCurrent = link.getAttribute('href') === section ? 'page' : null;
  }
}

/**
 * Works `main#view`, and keeps the browser's history and the stored typing in step with it.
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
