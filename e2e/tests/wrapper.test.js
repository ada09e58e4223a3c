// How a result reaches the screen, whatever the host does to it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { transformSync } from 'esbuild';
import { assertTexts, button, click, findView, openPage } from '../support/browser.js';
import { callTool, connect } from '../support/client.js';
import { openWidget } from '../support/host.js';
import { assertPresentable } from '../support/looks.js';
import { readAsset, SCRIPTS } from '../support/runtime.js';
import { startPortal } from '../support/server.js';
import { syntaxTreeOf } from '../support/syntax-tree.js';
import { assertAddsTogglesAndDeletes, assertListed, assertStored, startTodo } from '../support/todo.js';

const HOSTS = {
  'MCP Apps, framed': { framed: true },
  'MCP Apps, frames blocked': { framed: false, framesBlocked: true },
  'MCP Apps, origin null and no forms': { framed: true, nullOrigin: true, allowForms: false },
  'window.openai, framed': { framed: true, dialect: 'openai' },
  'window.openai, frames blocked': { framed: false, dialect: 'openai', framesBlocked: true },
  'window.openai, no frontend': { framed: false, dialect: 'openai', frontend: false },
  'elements of foreign classes': { framed: false, framesBlocked: true, foreignClasses: true },
};

for (const [name, { framed, frontend, ...switches }] of Object.entries(HOSTS)) {
  test(`the todo widget adds, toggles and deletes: ${name}`, async (t) => {
    const server = await startTodo(t, [], { frontend });
    const widget = await openWidget(t, server, 'list_todos', switches);
    await assertAddsTogglesAndDeletes(await widget.view({ framed }), server);
  });
}

for (const dialect of ['mcp-app', 'openai']) {
  const adding = { dialect, input: { title: 'Milk' } };

  test(`a late result replaces what was fetched meanwhile: ${dialect}`, async (t) => {
    const widget = await openWidget(t, await startTodo(t, ['Tea']), 'add_todo_item', { ...adding, late: true });
    const view = await widget.view();
    await assertListed(view, ['Tea']);
    await widget.push();
    await assertListed(view, ['Milk', 'Tea']);
  });

  test(`a stripped result is fetched without replaying the write: ${dialect}`, async (t) => {
    const widget = await openWidget(t, await startTodo(t), 'add_todo_item', { ...adding, stripped: true });
    await assertListed(await widget.view(), ['Milk']);
    assert.deepEqual([...new Set(widget.calls.map((it) => it.name))], ['list_todos']);
  });
}

test('a result that is both late and stripped is fetched again', async (t) => {
  const switches = { input: { title: 'Milk' }, late: true, stripped: true };
  const widget = await openWidget(t, await startTodo(t, ['Tea']), 'add_todo_item', switches);
  const view = await widget.view();
  await widget.push();
  await assertListed(view, ['Milk', 'Tea']);
});

for (const dialect of ['mcp-app', 'openai']) {
  test(`a refused call shows its message, and no list in its place: ${dialect}`, async (t) => {
    const switches = { dialect, input: { todoId: 'none' }, framesBlocked: true };
    const { page, calls } = await openWidget(t, await startTodo(t), 'toggle_todo_item', switches);
    await assertTexts(page.frame('wrapper').getByRole('alert'), ['That item is gone.']);
    // Longer than the wrapper waits before it fetches a missing result.
    await sleep(1700);
    assert.deepEqual(calls, []);
  });
}

test('a write whose result cannot be rendered is shown as done, and is not sent again', async (t) => {
  const server = await startTodo(t, ['Tea']);
  const widget = await openWidget(t, server, 'list_todos', { framesBlocked: true });
  const view = await widget.view();
  widget.interceptRender = () => ({ isError: true, content: [{ type: 'text', text: 'The server is busy.' }] });
  await view.getByLabel('New item').fill('Milk');
  await click(button(view, 'Add'));
  await view.getByRole('status').getByText('That worked, but the result could not be shown.').waitFor();
  await assertTexts(view.locator('button, [role=alert]'), ['Show the result']);
  await assertPresentable(widget, 'unshown');

  widget.interceptRender = (forward) => forward();
  await click(button(view, 'Show the result'));
  await assertListed(view, ['Milk', 'Tea']);
  await assertStored(server, { Milk: false, Tea: false });
});

test('the wrapper goes frameless when the frontend dies mid-use, and starts so while it is down', async (t) => {
  const frontend = await startTodo(t);
  const server = await startTodo(t, ['Tea'], { env: { FRONTEND_URL: frontend.frontendUrl } });
  const widget = await openWidget(t, server, 'list_todos');
  const framed = await widget.view({ framed: true });
  await frontend.stop();
  await framed.getByLabel('New item').fill('Milk');
  await click(button(framed, 'Add'));
  const frameless = await widget.view({ framed: false });
  await assertListed(frameless, ['Milk', 'Tea']);
  await click(button(frameless, 'Delete Tea'));
  await assertStored(server, { Milk: false });

  const next = await openWidget(t, server, 'list_todos');
  await assertListed(await next.view({ framed: false }), ['Milk']);
});

test('a conflict refreshes the record on screen, also in a view that the user moved on to', async (t) => {
  const server = await startPortal(t);
  const view = await (await openWidget(t, server, 'get_travel')).view();
  const { id, title } = (await callTool(server, 'get_travel')).requests.find((it) => it.status === 'draft');
  await click(view.getByRole('button', { name: title }));
  await button(view, 'Submit for approval').waitFor();
  await callTool(server, 'withdraw_request', { id });
  await click(button(view, 'Submit for approval'));
  await view.getByRole('alert').getByText(id).waitFor();
  await assertTexts(view.locator('h1'), [title]);
  assert.equal(await button(view, 'Submit for approval').count(), 0);
});

test('the app:// wrapper works over REST, opened straight from the server', async (t) => {
  const server = await startTodo(t);
  const page = await openPage(t);
  await page.goto(`${server.url}/resources/${encodeURIComponent('app://todo/ui/todo')}`);
  const view = await findView(page);
  await assertAddsTogglesAndDeletes(view, server);
  await click(button(view, 'Add'));
  await assertTexts(view.getByRole('alert'), ['This is required.']);
});

test('a wrapper stays under 32 KB, which leaves an app room for its list of tools', async (t) => {
  const client = await connect(t, await startTodo(t));
  const [{ text }] = (await client.readResource({ uri: 'ui://widget/todo.html' })).contents;
  const bytes = Buffer.byteLength(text);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes < 32 * 1024, `${bytes} bytes`);
});

test("compacting changes nothing that a parser sees in a wrapper's script or style", async (t) => {
  const client = await connect(t, await startTodo(t));
  const [{ text }] = (await client.readResource({ uri: 'ui://widget/todo.html' })).contents;
  const minify = (code) => transformSync(code, { loader: 'css', minifyWhitespace: true }).code;
  const [, words] = text.match(/^const \w+=(.*);$/m);
  const script = `(() => { 'use strict'; const WORDS = ${words}; ${SCRIPTS.map(readAsset).join('')} })();`;
  assert.equal(syntaxTreeOf(text.match(/<script>(.*?)<\/script>/s)[1]), syntaxTreeOf(script));
  // esbuild leaves the values of custom properties as they were written.
  const minifyStyle = (style) => minify(style).replace(/([:,]) /g, '$1');
  assert.equal(minifyStyle(text.match(/<style>(.*?)<\/style>/s)[1]), minifyStyle(readAsset('shell.css')));
});
