/* global callOverRest, say */
/* exported connectHost */

/**
 * The one file that knows about hosts: the MCP Apps bridge, ChatGPT's `window.openai`, and plain REST.
 * A host may speak both of the first two, so both are heard, and the standard one is preferred for calls.
 * @param {WrapperConfig} config
 * @param {HostListener} listener
 * @returns {Host}
 */
function connectHost(config, listener) {
  const HANDSHAKE_WAIT = 10_000;
  const CALL_WAIT = 120_000;
  /** @type {Map<string, (message: Json) => void>} */
  const awaited = new Map();
  /** @type {Json | undefined} */
  let capabilities;
  let requests = 0;
  let height = 0;
  /** @type {Json} */
  let widgetState = {};

  /** @param {Json} message */
  const post = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');

  /**
   * @param {string} method
   * @param {Json} params
   * @returns {Promise<Json>}
   */
  const request = (method, params) => new Promise((resolve, reject) => {
    // A host's own `window.openai` may share this window and count its ids from 1.
    const id = `view-${++requests}`;
    awaited.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
    post({ id, method, params });
    setTimeout(() => reject(new Error(say('chat-did-not-answer'))), CALL_WAIT);
  });

  /** @param {ViewContext} context */
  const update = (context) => listener.context(Object.fromEntries(Object.entries(context).filter(([, it]) => it)));

  /** @param {Json} [host] */
  function readContext(host = {}) {
    const { theme, locale, displayMode, containerDimensions: box } = host;
    if (host.toolInfo) listener.toolName(host.toolInfo.tool?.name);
    update({
      theme, locale, displayMode,
      maxHeight: box && (box.maxHeight ?? box.height ?? Infinity),
      variables: host.styles?.variables, safeArea: host.safeAreaInsets, state: host.viewState,
    });
  }

  /** @param {Json} [globals] */
  function readGlobals(globals = {}) {
    const { theme, locale, displayMode, maxHeight } = globals;
    const state = globals.widgetState?.privateContent;
    update({ theme, locale, displayMode, maxHeight, safeArea: globals.safeArea?.insets, state });
    if (globals.toolInput) listener.input(globals.toolInput);
    // A refused call has no output. It shows only in the metadata: the result's `_meta`, or an envelope around it.
    const meta = globals.toolResponseMetadata;
    const result = standardise(meta?.mcp_tool_result ?? meta?.call_tool_result ?? { meta });
    if (result.isError) listener.result(result);
    else if (globals.toolOutput) listener.result({ structuredContent: globals.toolOutput });
  }

  /**
   * `window.openai` may spell `_meta` as `meta`, give the text as `result`, and leave out `isError`.
   * @param {Json} reply
   * @returns {ToolResult}
   */
  function standardise({ content, result, structuredContent, isError, meta, _meta }) {
    _meta = { ...meta, ..._meta };
    const refusal = _meta['app/error'];
    content ??= [{ text: result ?? refusal?.error }];
    return { content, structuredContent, _meta, isError: isError || Boolean(refusal) };
  }

  /**
   * ChatGPT replaces the whole state at each call, and shows the model all of it but `privateContent`.
   * @param {Json} change
   */
  function setWidgetState(change) {
    widgetState = { ...window.openai?.widgetState, ...widgetState, ...change };
    window.openai?.setWidgetState?.(widgetState);
  }

  addEventListener('message', ({ source, data: message }) => {
    if (source !== parent || source === window || message?.jsonrpc !== '2.0') return;
    const { id, method, params } = message;
    if (!method) {
      awaited.get(id)?.(message);
      awaited.delete(id);
    } else if (id !== undefined) {
      const isKnown = ['ping', 'ui/resource-teardown'].includes(method);
      post(isKnown ? { id, result: {} } : { id, error: { code: -32601, message: 'Method not found' } });
    }
    const notice = method?.replace('ui/notifications/', '');
    if (notice === 'tool-input') listener.input(params?.arguments ?? {});
    if (notice === 'tool-result') listener.result(params ?? {});
    if (notice === 'host-context-changed') readContext(params);
    if (notice === 'tool-cancelled') listener.result({ isError: true, content: [{ text: say('cancelled') }] });
  });
  addEventListener('openai:set_globals', (event) => readGlobals(/** @type {CustomEvent} */ (event).detail?.globals));
  // The first widget of a ChatGPT conversation can load after its result was sent.
  queueMicrotask(() => readGlobals(window.openai));

  const handshake = config.rest || request('ui/initialize', {
    protocolVersion: '2026-01-26',
    appInfo: { name: config.app, version: '1' },
    appCapabilities: { availableDisplayModes: ['inline', 'fullscreen', 'pip'] },
  }).then((reply) => {
    capabilities = reply.hostCapabilities ?? {};
    readContext(reply.hostContext);
    post({ method: 'ui/notifications/initialized', params: {} });
    const domains = capabilities?.sandbox?.csp?.frameDomains;
    if (domains) listener.frameDomains(domains);
    if (height) resize(height);
  }).catch(() => {});

  /**
   * Does one thing in whichever dialect the host speaks.
   * @param {string} method
   * @param {Json} params
   * @param {(openai: any) => any} legacy
   */
  async function send(method, params, legacy) {
    if (!window.openai) await Promise.race([handshake, new Promise((done) => setTimeout(done, HANDSHAKE_WAIT))]);
    if (capabilities) return request(method, params);
    if (window.openai) return legacy(window.openai);
    throw new Error(say('not-connected'));
  }

  /** @param {number} pixels */
  function resize(pixels) {
    height = pixels;
    if (capabilities) post({ method: 'ui/notifications/size-changed', params: { height } });
    else window.openai?.notifyIntrinsicHeight?.(height);
  }

  const ignore = () => undefined;
  return {
    resize,
    async callTool(name, input) {
      if (config.rest) return callOverRest(name, input);
      return send('tools/call', { name, arguments: input }, (openai) => openai.callTool(name, input)).then(standardise);
    },
    setMode: (mode) => send('ui/request-display-mode', { mode }, (openai) => openai.requestDisplayMode({ mode }))
      .then((reply) => reply?.mode, ignore),
    openLink: async (url) => (config.rest ? open(url, '_blank', 'noopener')
      : send('ui/open-link', { url }, (openai) => openai.openExternal({ href: url })).catch(ignore)),
    ask: (text) => send('ui/message', { role: 'user', content: [{ type: 'text', text }] },
      (openai) => openai.sendFollowUpMessage({ prompt: text })).catch(ignore),
    async saveState(state) {
      if (capabilities?.viewState) await request('ui/set-view-state', { state }).catch(ignore);
      else setWidgetState({ privateContent: state });
    },
    tellModel(text) {
      // With any other audience, ChatGPT shows the text as an attachment in the composer.
      // See "Background Context" in github.com/openai/mcp-extensions, docs/spec.md.
      const content = [{ type: 'text', text, annotations: { audience: ['assistant'] } }];
      if (capabilities?.updateModelContext) request('ui/update-model-context', { content }).catch(ignore);
      else setWidgetState({ modelContent: text });
    },
  };
}
