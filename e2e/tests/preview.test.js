import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible } from '../support/axe.js';
import { assertTexts, button, click, findView, openPage, screenshot } from '../support/browser.js';
import { callTool } from '../support/client.js';
import { startExample } from '../support/server.js';
import { assertAddsTogglesAndDeletes, assertListed, assertOpenCount, startTodo } from '../support/todo.js';
import { eventually } from '../support/wait.js';

async function openPreview(t, server, query = '') {
  const page = await openPage(t);
  await page.goto(`${server.url}/preview${query}`);
  return page;
}

const choose = (page, name, value) => page.locator(`#switches [name=${name}]`).selectOption(value);

const assertLogged = (page, text) => page.locator('#log summary', { hasText: text }).first().waitFor();

test('the widget works under each dialect and frame switch, and its messages are logged', async (t) => {
  const server = await startTodo(t);
  const page = await openPreview(t, server);
  await assertAddsTogglesAndDeletes(await findView(page, { framed: true }), server);
  await assertLogged(page, 'widget: ui/initialize');
  await choose(page, 'frames', 'blocked');
  await findView(page, { framed: false });
  await assertLogged(page, 'server: tools/call render_view');
  await choose(page, 'dialect', 'openai');
  await assertLogged(page, 'widget: callTool');
  await assertAddsTogglesAndDeletes(await findView(page, { framed: false }), server);
});

test('a switch that reloads the widget keeps what was done in it', async (t) => {
  const page = await openPreview(t, await startTodo(t, ['Milk', 'Tea']));
  const view = await findView(page, { framed: true });
  await click(button(view, 'Delete Tea'));
  await assertOpenCount(view, 1);
  await choose(page, 'frames', 'blocked');
  await assertListed(await findView(page, { framed: false }), ['Milk']);
});

for (const dialect of ['mcp-app', 'openai']) {
  test(`theme, width, display and locale reach a sample: ${dialect}`, async (t) => {
    const page = await openPreview(t, await startExample(t, 'ecommerce_ops'), `?entry=orders&dialect=${dialect}`);
    const view = await findView(page);
    await assertTexts(view.locator('.figure'), ['$25.00']);
    await choose(page, 'locale', 'de-DE');
    await assertTexts(view.locator('.figure'), ['25,00\u00a0$']);
    await choose(page, 'theme', 'dark');
    await view.locator('html[style*=dark]').waitFor();
    await choose(page, 'width', '320');
    await eventually(async () => assert.equal(await view.evaluate(() => innerWidth), 320));
    for (const mode of ['pip', 'fullscreen']) {
      await choose(page, 'mode', mode);
      await view.locator(`#view[data-display-mode=${mode}]`).waitFor();
    }
  });
}

for (const dialect of ['mcp-app', 'openai']) {
  test(`what the model reads follows a write in the widget: ${dialect}`, async (t) => {
    const page = await openPreview(t, await startExample(t, 'counter'), `?dialect=${dialect}`);
    await click(button(await findView(page), 'Add one'));
    await assertTexts(page.locator('#model-text, #model-earlier'), [
      'The user called increment_counter in the widget. The counter is at 1.',
      'Before that, from the tool: The counter is at 0.',
    ]);
    await screenshot(page, 'preview-told');
  });

  test(`a refused call looks refused: ${dialect}`, async (t) => {
    const page = await openPreview(t, await startTodo(t), `?entry=toggle_todo_item&dialect=${dialect}&frames=blocked`);
    await page.getByLabel('todoId').fill('none');
    await button(page, 'Call').click();
    await assertTexts(page.locator('#model-text.error'), ['That item is gone.']);
    await assertTexts(page.frameLocator('#chat iframe').getByRole('alert'), ['That item is gone.']);
  });

  test(`a sample's buttons leave a real record with the same id alone: ${dialect}`, async (t) => {
    const server = await startExample(t, 'ecommerce_ops');
    const items = [{ sku: 'MUG', quantity: 1, unit_cents: 100 }];
    await callTool(server, 'ingest_order', { id: 'A-1001', customer: 'Real Cafe', items });
    const page = await openPreview(t, server, `?entry=orders&dialect=${dialect}&frames=blocked`);
    const view = await findView(page);
    await click(button(view, 'Mark cancelled'));
    await view.getByRole('alert').getByText('This is sample data, so update_shipment was not called.').waitFor();
    assert.equal((await callTool(server, 'get_revenue_summary')).orders[0].status, 'paid');
    await screenshot(page, 'preview-sample');
  });
}

test('Call writes once for a double click or a second Enter, and never for a malformed number', async (t) => {
  const server = await startExample(t, 'counter');
  const page = await openPreview(t, server, '?entry=increment_counter');
  const by = page.getByRole('spinbutton');
  await by.pressSequentially('1-2');
  await button(page, 'Call').click();
  await page.locator('#problem', { hasText: /^by: / }).waitFor();

  await by.fill('5');
  await button(page, 'Call').click();
  await assertTexts(page.locator('#model-text'), ['The counter is at 5.']);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  const held = Promise.withResolvers();
  await page.route('**/mcp', (route) => held.promise.then(() => route.continue()));
  await by.fill('100');
  await by.press('Enter');
  await by.press('Enter');
  held.resolve();
  await assertTexts(page.locator('#model-text'), ['The counter is at 105.']);
  assert.equal((await callTool(server, 'get_counter')).count, 105);
});

test('?entry= opens a tool, whose form comes from its schema', async (t) => {
  const page = await openPreview(t, await startExample(t, 'counter'), '?entry=increment_counter');
  await page.getByRole('spinbutton', { name: 'by (optional)' }).fill('5');
  await button(page, 'Call').click();
  await assertTexts((await findView(page)).locator('.figure'), ['5']);
  await assertTexts(page.locator('#model-text'), ['The counter is at 5.']);
  await button(page, 'counter-ui').click();
  await page.locator('#model-data', { hasText: '42' }).waitFor();
  await eventually(async () => assert.equal(await (await findView(page)).locator('.figure').innerText(), '42'));
});

test('an unknown entry is named', async (t) => {
  const page = await openPreview(t, await startTodo(t), '?entry=nothing');
  await assertTexts(page.getByRole('alert'), ['There is no tool or view named nothing.']);
});

test('the page reloads when the server restarts, and keeps its choices', async (t) => {
  const server = await startTodo(t, ['Milk']);
  const page = await openPreview(t, server);
  await assertListed(await findView(page), ['Milk']);
  await choose(page, 'theme', 'dark');
  await Promise.all([page.waitForEvent('load'), server.restart()]);
  const view = await findView(page);
  await assertListed(view, []);
  await view.locator('html[style*=dark]').waitFor();
});

test('the page passes axe in both themes, and fits 320 px', async (t) => {
  const page = await openPreview(t, await startTodo(t, ['Review the budget', 'Book the train']));
  const view = await findView(page);
  for (const theme of ['dark', 'light']) {
    await choose(page, 'theme', theme);
    await view.locator(`html[style*=${theme}]`).waitFor();
    await screenshot(page, `preview-${theme}`);
    await assertAccessible(page);
  }
  await page.setViewportSize({ width: 320, height: 1200 });
  await eventually(async () => {
    const [inside, outside] = await Promise.all([view.locator('#view'), page.locator('#chat iframe')]
      .map((it) => it.boundingBox()));
    assert.ok(outside.width < 320 && Math.abs(outside.height - inside.height) < 4, 'The frame fits its view.');
  });
  await screenshot(page, 'preview-320');
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
});
