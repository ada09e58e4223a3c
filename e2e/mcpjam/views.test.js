// The main views, and each kind of control, in MCPJam, a real `window.openai` host.
// It is over 1 GB, so it is installed and run apart.
import assert from 'node:assert/strict';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { button, click, findView, openPage, screenshot } from '../support/browser.js';
import { callTool } from '../support/client.js';
import { assertShows, assertShowsResultOf, MAIN_TOOLS, startSplitDemo } from '../support/demo.js';
import { GUIDE_FACTS, startGuideCompany } from '../support/guide.js';
import { freePorts, startProcess } from '../support/process.js';
import { startExample } from '../support/server.js';
import { assertAddsTogglesAndDeletes, startTodo } from '../support/todo.js';
import { eventually } from '../support/wait.js';

async function startMcpJam(t) {
  // MCPJam listens on every interface, and its telemetry cannot be switched off.
  assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'Run `npm test` here, which leaves only loopback.');
  const [url, nowhere] = (await freePorts(2)).map((port) => `http://127.0.0.1:${port}`);
  await startProcess(t, process.execPath, {
    args: ['dist/server/index.js'],
    cwd: join(import.meta.dirname, 'node_modules/@mcpjam/inspector'),
    env: { NODE_ENV: 'production', PORT: new URL(url).port, CONVEX_URL: nowhere, CONVEX_HTTP_URL: nowhere },
    readyUrl: url,
  });
  return url;
}

async function openTools(t, url, server) {
  const page = await openPage(t, { viewport: { width: 1500, height: 1600 } });
  await page.goto(url);
  await button(page, 'Or continue as guest').click();
  await button(page, 'Add Server').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByPlaceholder('my-mcp-server').fill('portal');
  await dialog.getByRole('combobox').first().click();
  await page.getByRole('option', { name: 'HTTP' }).click();
  await dialog.getByPlaceholder(/^http/).fill(`${server.url}/mcp`);
  await button(dialog, 'Add Server').click();
  await page.getByText('Connected', { exact: true }).waitFor();
  await button(page, 'Tools').click();
  return page;
}

async function execute(page, tool, route) {
  await page.getByText(tool, { exact: true }).first().click();
  const earlier = page.frames().slice(1);
  await button(page, 'Execute').click();
  await eventually(() => assert.ok(earlier.every((frame) => frame.isDetached())));
  return findView(page, route);
}

test('the main views show their data in MCPJam', async (t) => {
  const { backend, frontend } = await startSplitDemo(t);
  const page = await openTools(t, await startMcpJam(t), backend);
  for (const framed of [true, false]) {
    if (!framed) await frontend.stop();
    for (const tool of MAIN_TOOLS) {
      await t.test(`${tool}, ${framed ? "in the frontend's frame" : 'with the frontend stopped'}`, async (t) => {
        t.after(() => screenshot(page, `mcpjam-${tool}-${framed ? 'framed' : 'frameless'}`));
        await assertShowsResultOf(await execute(page, tool, { framed }), backend, tool);
      });
    }
  }
});

test("the admin guide's company shows the main views in MCPJam", async (t) => {
  const page = await openTools(t, await startMcpJam(t), await startGuideCompany(t));
  for (const [tool, facts] of Object.entries(GUIDE_FACTS)) {
    await assertShows(await execute(page, tool, { framed: true }), ...facts);
  }
});

test("ticks, numbers and files work on MCPJam's frameless route", async (t) => {
  const open = async (t, server, tool) => {
    return execute(await openTools(t, await startMcpJam(t), server), tool, { framed: false });
  };

  await t.test('ticks', async (t) => {
    const server = await startTodo(t, [], { frontend: false });
    await assertAddsTogglesAndDeletes(await open(t, server, 'list_todos'), server);
  });

  await t.test('numbers', async (t) => {
    const server = await startExample(t, 'field_dispatch', { frontend: false });
    const view = await open(t, server, 'get_sla_risk');
    await click(view.getByText('New work order'));
    await view.getByLabel('Job').fill('Boiler leak');
    await view.getByLabel('Site').fill('North depot');
    await view.getByLabel('SLA in hours').fill('3');
    await click(button(view, 'Create'));
    await view.getByLabel('Technician').waitFor();
    const [{ order }] = (await callTool(server, 'get_sla_risk')).jobs;
    assert.equal(new Date(order.due) - new Date(order.opened), 3 * 3_600_000);
  });

  await t.test('files', async (t) => {
    const { backend, frontend } = await startSplitDemo(t);
    await frontend.stop();
    const view = await open(t, backend, 'get_travel');
    await click(view.getByRole('button', { name: /Taxi to the Evanston site/ }));
    const receipt = { name: 'taxi.pdf', mimeType: 'application/pdf', buffer: Buffer.from('%PDF-1.4\nTaxi\n%%EOF\n') };
    await view.getByLabel('Add a photo or PDF').setInputFiles(receipt);
    await button(view, receipt.name).waitFor();
  });
});
