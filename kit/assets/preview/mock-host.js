/* exported hostWidget */

/**
 * @typedef {object} HostedWidget
 * @property {Json} resource The wrapper, as `resources/read` gave it.
 * @property {Json} tool
 * @property {Json} input
 * @property {ToolResult} result
 * @property {{ state?: Json, told?: string }} saved What the widget saved and told the model, kept for a reload.
 * @property {() => Json} switches
 * @property {string} openaiShim
 * @property {(name: string, input: Json) => Promise<Json>} callTool
 * @property {(mode: string) => void} setMode
 * @property {(text: string | undefined) => void} tellModel
 * @property {(direction: string, name: string, detail: unknown) => void} log
 */

/**
 * Shows a wrapper as a strict chat host does: sandboxed, with the origin `null` and only its declared frames.
 * @param {HTMLElement} container
 * @param {HostedWidget} widget
 * @returns {{ refresh: () => void, close: () => void }}
 */
function hostWidget(container, widget) {
  const PIP_HEIGHT = 320;
  const { dialect, frames } = widget.switches();
  const frame = Object.assign(document.createElement('iframe'), { title: 'Widget' });

  function context() {
    const { theme, locale, mode: displayMode, width } = widget.switches();
    frame.style.width = `${width}px`;
    container.dataset.mode = displayMode;
    const maxHeight = displayMode === 'pip' ? PIP_HEIGHT : 5000;
    return { theme, locale, displayMode, maxHeight, containerDimensions: { maxHeight } };
  }

  /** @param {Json} message */
  const post = (message) => frame.contentWindow?.postMessage(message, '*');

  /**
   * @param {string} name
   * @param {Json} params
   */
  function notify(name, params) {
    widget.log('host', name, params);
    post({ jsonrpc: '2.0', method: `ui/notifications/${name}`, params });
  }

  /** @param {number} height */
  const resize = (height) => (frame.style.height = `${height}px`);
  /** @param {string} url */
  const openLink = (url) => void open(url, '_blank', 'noopener');
  /** @param {Json} request */
  const setMode = ({ mode }) => (widget.setMode(mode), { mode });

  /** @type {Record<string, (...values: any[]) => unknown>} */
  const handlers = {
    'ui/initialize': () => ({
      protocolVersion: '2026-01-26',
      hostInfo: { name: 'preview', version: '1' },
      hostCapabilities: {
        serverTools: {}, openLinks: {}, updateModelContext: { text: {} }, viewState: { maxBytes: 4096 },
      },
      hostContext: { ...context(), toolInfo: { tool: widget.tool }, viewState: widget.saved.state },
    }),
    'ui/notifications/initialized'() {
      notify('tool-input', { arguments: widget.input });
      notify('tool-result', widget.result);
    },
    'ui/notifications/size-changed': ({ height }) => resize(height),
    'ui/request-display-mode': setMode,
    'ui/set-view-state': ({ state }) => void (widget.saved.state = state),
    'ui/open-link': ({ url }) => openLink(url),
    'ui/update-model-context': ({ content }) => widget.tellModel(content[0].text),
    'tools/call': (params) => widget.callTool(params.name, params.arguments),
    callTool: widget.callTool,
    setWidgetState({ privateContent, modelContent }) {
      widget.saved.state = privateContent;
      widget.tellModel(modelContent);
    },
    notifyIntrinsicHeight: resize,
    requestDisplayMode: setMode,
    openExternal: ({ href }) => openLink(href),
  };

  /** @param {MessageEvent} event */
  async function receive({ source, data: { id, method, params, member, values } }) {
    const name = dialect === 'openai' ? member : method;
    if (source !== frame.contentWindow || !name) return;
    widget.log('widget', name, values ?? params);
    const reply = await (async () => ({ result: (await handlers[name]?.(...(values ?? [params]))) ?? {} }))()
      .catch((error) => ({ error: { code: -32000, message: error.message } }));
    if (id !== undefined) post({ jsonrpc: '2.0', id, ...reply });
  }

  const page = new DOMParser().parseFromString(widget.resource.text, 'text/html');
  const declared = frames === 'allowed' ? widget.resource._meta?.ui?.csp?.frameDomains?.join(' ') : '';
  const content = `default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; ` +
    `frame-src ${declared || "'none'"}`;
  if (dialect === 'openai') {
    const shim = Object.assign(page.createElement('script'), { textContent: widget.openaiShim });
    shim.dataset.globals = JSON.stringify({
      ...context(),
      toolInput: widget.input,
      toolOutput: widget.result.structuredContent,
      toolResponseMetadata: { mcp_tool_result: widget.result },
      widgetState: { privateContent: widget.saved.state, modelContent: widget.saved.told },
    });
    page.head.prepend(shim);
  }
  page.head.prepend(Object.assign(page.createElement('meta'), { httpEquiv: 'Content-Security-Policy', content }));
  frame.sandbox.add('allow-scripts');
  frame.srcdoc = `<!doctype html>${page.documentElement.outerHTML}`;
  context();
  addEventListener('message', receive);
  container.replaceChildren(frame);

  return {
    refresh: () => (dialect === 'openai' ? post({ globals: context() }) : notify('host-context-changed', context())),
    close() {
      removeEventListener('message', receive);
      frame.remove();
    },
  };
}
