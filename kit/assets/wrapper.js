/* global mountView, connectHost, withWidgetPass, inLanguage, language, say, setLanguage */

// Takes results from the host to the frontend's frame, or shows them here when no frame loads.
{
  const FRAME_WAIT = 2500;
  const READY_AFTER_LOAD_WAIT = 250;
  const RESULT_WAIT = 1500;
  const WRITES_TOLD = 5;
  /** @param {string} id */
  const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @type {WrapperConfig} */
  const config = JSON.parse(element('config').textContent ?? '');
  const stage = element('stage');
  const root = element('view');

  /** @type {ViewContext} */
  let context = {
    locale: navigator.language,
    reads: Object.keys(config.tools).filter((name) => !config.tools[name].writes),
  };
  /** @type {ViewScreen | undefined} */
  let screen;
  /** @type {Shown | string | undefined} The latest result, or why there is none. */
  let current;
  /** @type {Json} */
  let toolInput = {};
  /** @type {Json | undefined} The arguments of the user's latest read. */
  let readInput;
  /** @type {string[]} */
  const writesMade = [];
  let toolName = '';
  let pushed = '';
  let isFromWrite = false;
  let isFrameless = false;
  let hasUserActed = false;
  let refetches = 0;
  let reportedHeight = 0;

  /** @param {ToolResult} result */
  const textOf = (result) => result.content?.map((block) => block.text ?? '').join(' ') ?? '';

  /**
   * @param {ToolResult} result
   * @returns {Failure}
   */
  function failureOf(result) {
    const { error, messages, field, code } = result._meta?.['app/error'] ?? {};
    const message = messages ? inLanguage(messages) : (error ?? (textOf(result) || say('did-not-work')));
    return { message, field, code, language: error && !messages ? 'en' : language };
  }

  /** @param {Shown | string | undefined} next */
  function present(next) {
    current = next;
    if (typeof next === 'string') screen?.fail(next);
    else if (next) screen?.show(next);
  }

  /**
   * @param {string} name
   * @param {Json} input
   * @returns {Promise<Outcome>}
   */
  async function call(name, input) {
    if (!Object.hasOwn(config.tools, name)) return { failure: { message: `${say('no-such-tool')} ${name}` } };
    const { view, writes } = config.tools[name];
    /** @type {ToolResult} */
    const result = await callTool(name, input)
      .catch((error) => ({ isError: true, content: [{ text: error.message }] }));
    const data = result.structuredContent;
    if (result.isError || !data) return { failure: failureOf(result) };
    if (writes) {
      // Each update replaces the one before, and the user may make several writes before the model's next turn.
      writesMade.push(`The user called ${name} in the widget. ${textOf(result)}`);
      host.tellModel(writesMade.slice(-WRITES_TOLD).join('\n'));
    }
    if (!view && typeof data.url === 'string') await actions.openLink(data.url);
    return view ? { shown: { view, data } } : {};
  }

  /** @type {Actions} */
  const actions = {
    async call(name, input) {
      hasUserActed = true;
      const outcome = await call(name, input);
      if (outcome.shown) isFromWrite = config.tools[name].writes;
      if (outcome.shown && !isFromWrite) readInput = input;
      // These two refusals mean that the record is no longer as the view shows it.
      if (['conflict', 'not_found'].includes(outcome.failure?.code ?? '')) outcome.shown = await fetchCurrent();
      current = outcome.shown ?? current;
      return outcome;
    },
    // Not every host announces the mode that it granted, and the next change of context must not undo it.
    async setMode(mode) {
      const granted = await host.setMode(mode);
      if (granted) context.displayMode = granted;
      return granted;
    },
    ask: (prompt) => host.ask(prompt),
    openLink: async (url) => /^(https?|mailto|tel):/.test(url) && host.openLink(url),
    saveState: (state) => host.saveState((context.state = { ...context.state, ...state })),
  };

  /**
   * Fetches a view with a read-only tool, if `known` has the arguments that one needs. A write is never replayed.
   * @param {string} view
   * @param {Json} known
   */
  function fetchView(view, known) {
    const { tools } = config;
    const names = [toolName, ...Object.keys(tools)]
      .filter((it) => tools[it]?.view === view && tools[it].needs?.every((key) => key in known));
    const name = names.find((it) => Object.keys(known).every((key) => tools[it].takes?.includes(key))) ?? names[0];
    if (!name) return undefined;
    return call(name, Object.fromEntries(Object.entries(known).filter(([key]) => tools[name].takes?.includes(key))));
  }

  /**
   * Fetches what is on screen again. A read that had arguments is repeated as it was made. After a write, or a read
   * of "the latest", the view's own fields, such as `id` or `page`, say best what is on screen.
   */
  async function fetchCurrent() {
    if (typeof current !== 'object') return undefined;
    const { view, data } = current;
    const input = readInput ?? toolInput;
    const keys = Object.keys(input);
    const isRepeatable = !isFromWrite && keys.length && Object.values(config.tools).some((tool) => {
      return tool.view === view && keys.every((key) => tool.takes?.includes(key));
    });
    return (await fetchView(view, isRepeatable ? input : { ...input, ...data }))?.shown;
  }

  /** Shows the record as it is now, unless the user has moved on before the answer comes. */
  async function refresh() {
    const before = current;
    const shown = await fetchCurrent();
    if (shown && current === before && JSON.stringify(shown) !== JSON.stringify(before)) present(shown);
  }

  /**
   * Fetches the result that the host should have pushed.
   * @param {string} [fallback] What to show if no tool can.
   */
  async function refetch(fallback) {
    const before = current;
    const fetchNumber = ++refetches;
    const outcome = await fetchView(config.view, toolInput);
    if (!outcome) return fallback && !current && present(fallback);
    const { shown, failure } = outcome;
    if (fetchNumber === refetches && current === before && (shown || !before)) present(shown ?? failure?.message);
  }

  /** @param {ToolResult} result */
  function receive(result) {
    if (result.isError) return hasUserActed || present(failureOf(result).message);
    const data = result.structuredContent ?? {};
    const keys = Object.keys(data);
    const json = JSON.stringify(data);
    const isUsable = keys.length && keys.every((key) => config.fields.includes(key));
    // Hosts repeat the first result, and it may come after the user has moved on.
    if (json === pushed || (pushed && !isUsable)) return;
    const isLate = !pushed && hasUserActed;
    pushed = json;
    if (isLate) return;
    // What was fetched while waiting may predate this call, so a stripped result is always fetched.
    // Its text is for the model and in English, so only a reader of English gets it as a last resort.
    if (!isUsable) return refetch((language === 'en' && textOf(result)) || say('result-did-not-arrive'));
    present({ view: config.view, data });
    // A reopened conversation replays an old result, and no host says whether this is one.
    refresh();
  }

  /** @param {ViewScreen} next */
  function use(next) {
    screen = next;
    next.setContext(context);
    present(current);
  }

  /** @param {Typing[]} [typing] What the frame held. */
  function goFrameless(typing = []) {
    if (isFrameless) return;
    isFrameless = true;
    element('frame')?.remove();
    root.hidden = false;
    const sheet = document.head.appendChild(document.createElement('style'));
    const view = mountView(root, actions, async ({ view, data }, locale) => {
      const input = { view, data, locale, with_style: !sheet.textContent };
      const { html, style } = (await host.callTool('render_view', input)).structuredContent ?? {};
      if (style) sheet.textContent = style;
      return html;
    });
    view.adopt(typing);
    use(view);
  }

  /**
   * Everything after the ready message goes through its port, which a page loaded later in the frame cannot hold.
   * @param {HTMLElement} frame
   * @param {MessagePort} port
   */
  function useFrame(frame, port) {
    port.onmessage = async ({ data: { type, id, name, values, height, typing } }) => {
      if (type === 'height') frame.style.height = `${Number(height)}px`;
      if (type === 'unreachable') goFrameless(JSON.parse(typing));
      if (type === 'action' && Object.hasOwn(actions, name)) {
        port.postMessage({ type: 'reply', id, value: await /** @type {Json} */ (actions)[name](...values) });
        // The frame that asked has gone, so it cannot show the answer.
        if (isFrameless) present(current);
      }
    };
    root.hidden = true;
    frame.title = say('frame-title');
    frame.hidden = false;
    /** @param {string} type */
    const relay = (type) => (/** @type {unknown} */ value) => port.postMessage({ type, value });
    use({ show: relay('show'), fail: relay('fail'), setContext: relay('setContext') });
  }

  function reportHeight() {
    const height = Math.ceil(Math.min(stage.getBoundingClientRect().height, context.maxHeight ?? Infinity));
    if (height !== reportedHeight) host.resize((reportedHeight = height));
  }

  setLanguage(navigator.language);
  const host = connectHost(config, {
    input: (input) => (toolInput = input),
    toolName: (name) => (toolName = name),
    result: receive,
    frameDomains: (domains) => domains.length || screen || goFrameless(),
    context(change) {
      // A host may echo a state older than the one last saved.
      const state = { ...change.state, ...context.state };
      context = { ...context, ...change, state, variables: { ...context.variables, ...change.variables } };
      if (context.theme) document.documentElement.style.colorScheme = context.theme;
      setLanguage(context.locale ?? '');
      element('frame')?.setAttribute('title', say('frame-title'));
      screen?.setContext(context);
      reportHeight();
    },
  });
  const callTool = withWidgetPass(host.callTool);
  new ResizeObserver(reportHeight).observe(stage);
  document.addEventListener('visibilitychange', () => document.hidden || refresh());
  setTimeout(() => current || refetch(), config.rest ? 0 : RESULT_WAIT);

  if (config.frame) {
    const origins = [new URL(config.frame).origin, 'null'];
    const unlessReady = () => screen || goFrameless();
    addEventListener('message', ({ source, origin, data, ports }) => {
      const frame = /** @type {HTMLIFrameElement | null} */ (element('frame'));
      if (screen || source !== frame?.contentWindow || !origins.includes(origin)) return;
      if (data === 'view-ready' && ports[0]) useFrame(frame, ports[0]);
    });
    // `load` fires for a blocked or failed frame too, so only the ready message proves anything.
    stage.addEventListener('load', () => setTimeout(unlessReady, READY_AFTER_LOAD_WAIT), true);
    addEventListener('securitypolicyviolation', (it) => /^(frame|child)-/.test(it.effectiveDirective) && unlessReady());
    setTimeout(unlessReady, FRAME_WAIT);
  } else {
    goFrameless();
  }
}
