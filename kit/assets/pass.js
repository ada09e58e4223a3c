/* exported withWidgetPass */

/**
 * Makes calls that prove, where the server asks, that they come from a widget and not from a model.
 * The pass stays in this function: it must never reach the frame, the widget's state or the model.
 * @param {Host['callTool']} callTool
 * @returns {Host['callTool']}
 */
function withWidgetPass(callTool) {
  const guarded = new Set();
  /** @type {string | undefined} */
  let pass;
  return async (name, input) => {
    const send = () => callTool(name, guarded.has(name) ? { ...input, widget_pass: pass } : input);
    const result = await send();
    if (result._meta?.['app/error']?.code !== 'widget_only' && !result._meta?.['app/withheld']) return result;
    const fresh = await callTool('get_widget_pass', {}).then((reply) => reply._meta?.['app/pass'], () => undefined);
    // Without a pass the first refusal stands, because it tells the user where else to do this.
    if (!fresh) return { ...result, isError: true };
    pass = fresh;
    guarded.add(name);
    // The server did nothing with the refused call, so even a write is safe to send again.
    return send();
  };
}
