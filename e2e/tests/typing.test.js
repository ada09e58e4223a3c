// Nothing typed is dropped without asking, and no second click lands on another action, in the kit's examples.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertTexts, button, click } from '../support/browser.js';
import { callTool } from '../support/client.js';
import { openInChat } from '../support/forms.js';
import { holdCalls } from '../support/host.js';
import { assertPresentable } from '../support/looks.js';
import { startExample } from '../support/server.js';
import { assertListed, assertOpenCount, assertStored, startTodo } from '../support/todo.js';
import { eventually } from '../support/wait.js';

const row = ({ view }, hasText) => view.getByRole('listitem').filter({ hasText });

async function openQueue(t, switches) {
  const server = await startExample(t, 'support_hub');
  for (const subject of ['First', 'Second']) await callTool(server, 'create_ticket', { subject });
  return { server, screen: await openInChat(t, server, 'list_tickets', switches) };
}

for (const switches of [{}, { dialect: 'openai', framesBlocked: true }]) {
  const route = switches.framesBlocked ? 'frameless' : 'framed';

  test(`leaving an edited form asks first, and a search box never does: ${route}`, async (t) => {
    const { screen } = await openQueue(t, switches);
    const { view, widget } = screen;
    await view.getByLabel('Subject').fill('Printer');
    await click(button(view, 'Knowledge base'));
    await screen.question.waitFor();
    await assertPresentable(widget, 'question');
    await screen.keepEditing();
    assert.equal(await view.locator(':focus').inputValue(), 'Printer');
    assert.ok(widget.calls.every((it) => it.name === 'list_tickets'));

    await click(button(view, 'Knowledge base'));
    await screen.discardAndContinue();
    await view.getByLabel('Words to find').fill('refund');
    await click(button(view, 'Queue'));
    await screen.assertValues({ subject: '' });
  });

  test(`what is typed in one row outlives a decision in another: ${route}`, async (t) => {
    const { screen } = await openQueue(t, switches);
    await row(screen, 'First').getByLabel('Assignee').fill('Ana');
    await row(screen, 'Second').getByLabel('Assignee').fill('Bo');
    await click(button(row(screen, 'Second'), 'Triage'));
    await button(row(screen, 'Second'), 'Mark resolved').waitFor();
    assert.equal(await row(screen, 'First').getByLabel('Assignee').inputValue(), 'Ana');
    await assertTexts(screen.view.locator('.changed, .draft, .question'), []);
  });

  test(`a reopened widget reads the present, and repeats no write: ${route}`, async (t) => {
    const server = await startTodo(t);
    const first = await openInChat(t, server, 'add_todo_item', { ...switches, input: { title: 'Milk' } });
    await callTool(server, 'add_todo_item', { title: 'Tea' });
    const { view, widget } = await first.reopen();
    await assertListed(view, ['Tea', 'Milk']);
    assert.deepEqual(widget.calls, [{ name: 'list_todos', input: {} }]);
  });

  test(`a widget that comes back into view refreshes, and keeps typing whose form has gone: ${route}`, async (t) => {
    const { screen, server } = await openQueue(t, switches);
    await screen.view.getByLabel('Subject').fill('Printer');
    await row(screen, 'First').getByLabel('Assignee').fill('Ana');
    await callTool(server, 'triage_ticket', { id: 1, priority: 'low', assignee: 'Bo' });
    await screen.comeBackIntoView();
    await row(screen, 'Bo').waitFor();
    await screen.assertValues({ subject: 'Printer' });
    await screen.view.locator('.draft', { hasText: 'Not saved: Assignee “Ana”' }).waitFor();
    await assertPresentable(screen.widget, 'unplaced');
    await click(button(screen.view, 'Discard'));
    await assertTexts(screen.view.locator('.draft'), []);
  });

  for (const clickCount of [1, 2]) {
    test(`a second click misses the row that slid under it: ${route}, click count ${clickCount}`, async (t) => {
      const server = await startTodo(t, ['Milk', 'Tea', 'Jam']);
      const screen = await openInChat(t, server, 'list_todos', switches);
      const { view } = screen;
      const repainted = () => assertOpenCount(view, 2);
      assert.equal(await screen.clickTwice(button(view, 'Delete Milk'), repainted, { clickCount }), 'Delete');
      await assertStored(server, { Tea: false, Jam: false });

      // Once the list has been still for a moment, a click on the same spot is meant.
      await click(button(view, 'Delete Tea'));
      await assertStored(server, { Jam: false });
    });
  }
}

test('a click misses a row that a slow answer slid under a pointer that had moved on', async (t) => {
  const server = await startExample(t, 'ecommerce_ops');
  const items = [{ sku: 'MUG', quantity: 1, unit_cents: 1250 }];
  for (const id of ['A', 'B', 'C', 'D']) await callTool(server, 'ingest_order', { id, customer: `Cafe ${id}`, items });
  const screen = await openInChat(t, server, 'get_revenue_summary');
  const { view, page, widget } = screen;
  const answer = holdCalls(widget);
  await click(button(row(screen, 'Cafe D'), 'Mark cancelled'));
  await button(row(screen, 'Cafe C'), 'Mark cancelled').hover();
  answer();
  await row(screen, 'Cafe B').locator('[aria-disabled]').waitFor();
  await page.mouse.down();
  await page.mouse.up();
  await eventually(async () => assert.equal(await view.locator('[aria-disabled]').count(), 0));
  assert.equal(widget.calls.filter((it) => it.name === 'update_shipment').length, 1);
});

test('a second Enter neither answers the question nor repeats with a held key', async (t) => {
  const { screen, server } = await openQueue(t);
  const { view, page } = screen;
  await view.getByLabel('Subject').fill('Printer');
  await screen.enterTwice(button(view, 'Knowledge base'), () => screen.question.waitFor());
  assert.ok(await screen.question.isVisible());
  await screen.keepEditing();
  await page.keyboard.down('Enter');
  await row(screen, 'Printer').waitFor();
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  assert.equal((await callTool(server, 'list_tickets')).tickets.length, 3);
  assert.equal(screen.widget.calls.filter((it) => it.name === 'create_ticket').length, 1);
});

test('typing moves to the wrapper when the frontend dies', async (t) => {
  const frontend = await startTodo(t);
  const server = await startTodo(t, ['Tea'], { env: { FRONTEND_URL: frontend.frontendUrl } });
  const { view, widget } = await openInChat(t, server, 'list_todos');
  await frontend.stop();
  await view.getByLabel('New item').fill('Milk');
  await click(button(view, 'Delete Tea'));
  assert.equal(await (await widget.view({ framed: false })).getByLabel('New item').inputValue(), 'Milk');
});
