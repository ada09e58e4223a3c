import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { findView, openPage, screenshot } from './browser.js';
import { connect } from './client.js';
import { DIALECTS } from './dialects.js';

const entryPoints = [join(import.meta.dirname, 'host-page.js')];
const bridgeScript = buildSync({ entryPoints, bundle: true, minify: true, write: false }).outputFiles[0].text;

const DEFAULTS = {
  input: {},
  key: undefined,
  /** Or `openai`. */
  dialect: 'mcp-app',
  framesBlocked: false,
  nullOrigin: false,
  allowForms: true,
  /** Makes elements fail `instanceof` against the wrapper's own classes, as they do in MCPJam. */
  foreignClasses: false,
  /** Holds the result back until the test calls `push`. */
  late: false,
  /** Drops `structuredContent` and `_meta` from the pushed result. */
  stripped: false,
  /** Pushed in place of calling the tool, as in a reopened conversation. */
  result: undefined,
  state: undefined,
  theme: 'light',
  width: 720,
  grantsModes: true,
  /** Any of `locale`, `displayMode`, `maxHeight`, `safeArea` and `variables`. */
  context: {},
  /** The browser's own, as `Australia/Brisbane`. */
  timezoneId: undefined,
  browserLocale: undefined,
};

/** Calls a tool and shows its wrapper in a chat host whose faults the test chooses. See `DEFAULTS`. */
export async function openWidget(t, server, toolName, switches) {
  const options = { ...DEFAULTS, ...switches };
  const { input, state, theme, late } = options;
  const dialect = DIALECTS[options.dialect];
  const client = await connect(t, server, { key: options.key });
  const call = (name, input) => client.callTool({ name, arguments: input });
  const tool = (await client.listTools()).tools.find((it) => it.name === toolName);
  const [resource] = (await client.readResource({ uri: dialect.uri(tool) })).contents;
  const fetchResult = async () => {
    const result = options.result ?? (await call(toolName, input));
    return options.stripped ? { content: result.content } : result;
  };
  const result = late ? undefined : await fetchResult();
  const context = { theme, locale: 'en-US', displayMode: 'inline', ...options.context };
  const start = { tool, context, state, input, result };
  const prelude = options.foreignClasses ? `<script>(${replaceElementClasses})()</script>` : '';
  const html = resource.text.replace('<head>', () => `<head>${prelude}`);
  const port = await servePages(t, dialect.prepare(html, start), resource._meta.ui.csp, options);
  const page = await openPage(t, { timezoneId: options.timezoneId, locale: options.browserLocale });
  const frame = page.locator('iframe');

  const widget = {
    page,
    result,
    state,
    /** What the wrapper asked of the host, oldest first. `calls` leaves out `render_view`. */
    calls: [], heights: [], modes: [], links: [], prompts: [], modelContext: [],
    /** Replace this to delay or fail the widget's calls. `forward` makes the real one, with other input if given. */
    intercept: (_name, forward) => forward(),
    /** The same for `render_view`. */
    interceptRender: (forward) => forward(),
    view: (route) => findView(page, route),
    push: async (pushed) => dialect.push(page, input, pushed ?? (await fetchResult())),
    setContext: (change) => dialect.setContext(page, change),
    screenshot: (name) => screenshot(frame, name),
  };
  const handlers = {
    ready: () => result && widget.push(result),
    callTool(name, input) {
      if (name === 'render_view') return widget.interceptRender(() => call(name, input));
      widget.calls.push({ name, input });
      return widget.intercept(name, (sent = input) => call(name, sent), input);
    },
    async resize(height) {
      widget.heights.push(height);
      // Not through a locator, whose several steps could let a later height overtake this one.
      await page.evaluate((height) => void (document.querySelector('iframe').style.height = `${height}px`), height);
    },
    setMode(mode) {
      widget.modes.push(mode);
      return { mode: options.grantsModes ? mode : 'inline' };
    },
    saveState: (state) => void (widget.state = state),
    openLink: (url) => void widget.links.push(url),
    ask: (prompt) => void widget.prompts.push(prompt),
    tellModel: (block) => void widget.modelContext.push(block),
  };
  await page.exposeFunction('toHost', async (name, ...values) => (await handlers[name](...values)) ?? {});
  await page.goto(`http://127.0.0.1:${port}/`);
  await dialect.connect(page, start);
  // Another name for the same server, so that the wrapper has an origin of its own.
  await frame.evaluate((it, url) => new Promise((loaded) => {
    Object.assign(it, { src: url, onload: () => loaded() });
  }), `http://localhost:${port}/wrapper`);
  return widget;
}

/** Runs in a page, and leaves none of its elements `instanceof` its classes. */
export function replaceElementClasses() {
  for (const name of Object.getOwnPropertyNames(window).filter((it) => /^HTML\w*Element$/.test(it))) {
    window[name] = class extends window[name] {};
  }
}

async function servePages(t, wrapper, { frameDomains }, { framesBlocked, nullOrigin, allowForms, width }) {
  const sandbox = ['allow-scripts', !nullOrigin && 'allow-same-origin', allowForms && 'allow-forms'].filter(Boolean);
  const host = `<!doctype html><html lang="en"><title>Test host</title><script src="/bridge.js"></script>
    <iframe name="wrapper" title="Widget" sandbox="${sandbox.join(' ')}" style="width: ${width}px; border: 0">`;
  const frames = (!framesBlocked && frameDomains.join(' ')) || "'none'";
  const policy = `default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; frame-src ${frames}`;
  const html = { 'content-type': 'text/html; charset=utf-8' };
  const pages = {
    '/': [html, `${host}</iframe>`],
    '/wrapper': [{ ...html, 'content-security-policy': policy }, wrapper],
    '/bridge.js': [{ 'content-type': 'text/javascript; charset=utf-8' }, bridgeScript],
  };
  const server = createServer((request, response) => {
    const [headers, body] = pages[request.url] ?? [];
    response.writeHead(body ? 200 : 404, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return server.address().port;
}

/** Makes the widget's calls wait. Each call of the returned function lets the oldest through, or fails it. */
export function holdCalls(widget) {
  const verdicts = [];
  const verdict = (at) => (verdicts[at] ??= Promise.withResolvers());
  let asked = 0;
  let answered = 0;
  widget.intercept = async (_name, forward) => {
    const failure = await verdict(asked++).promise;
    return failure ? { isError: true, content: [{ type: 'text', text: failure }] } : forward();
  };
  return (failure) => verdict(answered++).resolve(failure);
}
