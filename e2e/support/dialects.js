// The two ways in which the test host talks to a wrapper.

const mcpApp = {
  uri: (tool) => tool._meta.ui.resourceUri,
  prepare: (html) => html,
  connect: (page, { tool, context, state }) => page.evaluate((it) => window.connectBridge(it), {
    ...mcpContext(context), toolInfo: { tool }, viewState: state ?? null,
  }),
  push: (page, input, result) => page.evaluate(async ([input, result]) => {
    await window.bridge.sendToolInput({ arguments: input });
    await window.bridge.sendToolResult(result);
  }, [input, result]),
  setContext: (page, change) => page.evaluate((it) => window.bridge.sendHostContextChange(it), mcpContext(change)),
};

function mcpContext({ maxHeight, safeArea, variables, ...rest }) {
  return {
    ...rest,
    ...(maxHeight && { containerDimensions: { maxHeight } }),
    ...(safeArea && { safeAreaInsets: safeArea }),
    ...(variables && { styles: { variables } }),
  };
}

const openai = {
  uri: (tool) => tool._meta['openai/outputTemplate'],
  prepare(html, { context, state, input, result }) {
    const globals = {
      ...openaiGlobals(context),
      toolInput: input,
      ...resultGlobals(result),
      widgetState: state ? { privateContent: state } : null,
    };
    const json = JSON.stringify(globals).replaceAll('<', '\\u003c');
    return html.replace('<head>', () => `<head><script>(${installOpenai})(${json})</script>`);
  },
  connect() {},
  push: (page, toolInput, result) => setGlobals(page, { toolInput, ...resultGlobals(result) }),
  setContext: (page, change) => setGlobals(page, openaiGlobals(change)),
};

const openaiGlobals = ({ safeArea, ...rest }) => ({ ...rest, ...(safeArea && { safeArea: { insets: safeArea } }) });

const resultGlobals = (result) => ({
  toolOutput: result?.structuredContent ?? null,
  toolResponseMetadata: result?._meta ?? null,
});

const setGlobals = (page, globals) => page.frame('wrapper').evaluate((it) => window.setGlobals(it), globals);

/** Runs in the wrapper before its own script, as ChatGPT's does. */
function installOpenai(initial) {
  window.setGlobals = (globals) => {
    Object.assign(window.openai, globals);
    dispatchEvent(new CustomEvent('openai:set_globals', { detail: { globals } }));
  };
  window.openai = {
    ...initial,
    callTool: (name, input) => window.toHost('callTool', name, input),
    notifyIntrinsicHeight: (height) => window.toHost('resize', height),
    requestDisplayMode: ({ mode }) => window.toHost('setMode', mode),
    openExternal: ({ href }) => window.toHost('openLink', href),
    sendFollowUpMessage: ({ prompt }) => window.toHost('ask', prompt),
    async setWidgetState(widgetState) {
      await window.toHost('saveState', widgetState.privateContent);
      if (widgetState.modelContent) await window.toHost('tellModel', { text: widgetState.modelContent });
      window.setGlobals({ widgetState });
    },
  };
}

export const DIALECTS = { 'mcp-app': mcpApp, openai };
