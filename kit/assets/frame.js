/* global mountView, say, setLanguage */

// The frontend's page. It takes data and never markup, and holds no credential, so anyone may frame it.
{
  const RENDER_WAIT = 5000;
  const root = /** @type {HTMLElement} */ (document.getElementById('view'));
  const { port1: port, port2: wrapperPort } = new MessageChannel();
  /** @type {Map<number, (value: any) => void>} */
  const awaited = new Map();
  let requests = 0;
  let reportedHeight = 0;

  /** @param {keyof Actions} name */
  const relay = (name) => (/** @type {unknown[]} */ ...values) => new Promise((resolve) => {
    awaited.set(++requests, resolve);
    port.postMessage({ type: 'action', id: requests, name, values });
  });

  /**
   * @param {Shown} shown
   * @param {string} locale
   */
  async function render({ view: name, data }, locale) {
    const options = { method: 'POST', body: JSON.stringify(data), signal: AbortSignal.timeout(RENDER_WAIT) };
    const path = `render/${encodeURIComponent(name)}?${new URLSearchParams({ locale })}`;
    const reply = await fetch(path, options).then((it) => it.json()).catch(() => ({}));
    if (typeof reply.html === 'string') return reply.html;
    // The backend can render it too. The wrapper then removes this frame, so it takes over what was typed.
    port.postMessage({ type: 'unreachable', typing: JSON.stringify(view.typing()) });
    return new Promise(() => {});
  }

  function reportHeight() {
    const height = Math.ceil(root.getBoundingClientRect().height);
    if (height !== reportedHeight) port.postMessage({ type: 'height', height: (reportedHeight = height) });
  }

  const view = mountView(root, {
    async call(tool, input) {
      const { shown, failure } = /** @type {Outcome} */ (await relay('call')(tool, input));
      return { shown: shown && dataOnly(shown), failure };
    },
    setMode: relay('setMode'),
    openLink: relay('openLink'),
    ask: relay('ask'),
    saveState: relay('saveState'),
  }, render);

  /** @param {Shown} shown */
  const dataOnly = ({ view, data }) => ({ view, data });

  port.onmessage = async ({ data: { type, id, value } }) => {
    if (type === 'show') await view.show(dataOnly(value));
    if (type === 'fail') view.fail(value);
    if (type === 'setContext') view.setContext(value);
    if (type === 'reply') awaited.get(id)?.(value);
    awaited.delete(id);
    // Browsers pause observers in a frame that is out of sight.
    reportHeight();
  };
  new ResizeObserver(reportHeight).observe(root);
  setLanguage(navigator.language);
  if (parent === window) view.fail(say('only-in-a-chat'));
  else parent.postMessage('view-ready', '*', [wrapperPort]);
}
