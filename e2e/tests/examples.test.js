import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertTexts, button, click, openPage } from '../support/browser.js';
import { callTool } from '../support/client.js';
import { openWidget } from '../support/host.js';
import { assertPresentable } from '../support/looks.js';
import { startExample } from '../support/server.js';
import { assertOpenCount, startTodo } from '../support/todo.js';

const item = (view, hasText) => view.getByRole('listitem').filter({ hasText });

test('todo is presentable with a finished item and a failure', async (t) => {
  const widget = await openWidget(t, await startTodo(t, ['Review the budget', 'Book the train']), 'list_todos');
  const view = await widget.view();
  await click(view.getByRole('checkbox', { name: 'Book the train' }));
  await assertOpenCount(view, 1);
  widget.intercept = () => ({ isError: true, content: [{ type: 'text', text: 'The server is busy. Try again.' }] });
  await click(button(view, 'Add'));
  await view.getByRole('alert').waitFor();
  await assertPresentable(widget, 'todo');
});

test('support_hub takes in, triages and resolves a ticket, and searches articles', async (t) => {
  const server = await startExample(t, 'support_hub');
  await callTool(server, 'create_ticket', { subject: 'Wrong invoice' });
  const widget = await openWidget(t, server, 'list_tickets');
  const view = await widget.view();
  await view.getByLabel('Subject').fill('Cannot sign in');
  await view.getByLabel('Details').fill('The reset link has expired.\nIt began on Monday.');
  await click(button(view, 'Create'));
  const ticket = item(view, 'Cannot sign in');
  await click(button(ticket, 'Triage'));
  await ticket.locator('[name=assignee][aria-invalid]:focus').waitFor();
  assert.equal(await view.getByLabel('Subject').inputValue(), '');
  await ticket.getByLabel('Priority').selectOption('urgent');
  await ticket.getByLabel('Assignee').fill('Ana');
  await click(button(ticket, 'Triage'));
  await click(button(ticket, 'Mark resolved'));
  await assertTexts(ticket.locator('small, .badge'), ['#2 · Resolved · Ana', 'Urgent']);
  await assertTexts(ticket.locator('.details'), ['The reset link has expired.\nIt began on Monday.']);
  await assertPresentable(widget, 'support-queue');

  await click(button(view, 'Knowledge base'));
  await view.getByLabel('Words to find').fill('refund?');
  await click(button(view, 'Search'));
  await assertTexts(view.locator('li strong'), ['Get a refund']);
  await assertPresentable(widget, 'support-articles');
});

test('ecommerce_ops ships, delivers and cancels orders', async (t) => {
  const server = await startExample(t, 'ecommerce_ops');
  for (const [id, customer] of [['A-1', 'Example Cafe'], ['A-2', 'Corner Books']]) {
    await callTool(server, 'ingest_order', { id, customer, items: [{ sku: 'MUG', quantity: 2, unit_cents: 61250 }] });
  }
  const widget = await openWidget(t, server, 'get_revenue_summary');
  const view = await widget.view();
  const [cafe, books] = [item(view, 'Example Cafe'), item(view, 'Corner Books')];
  await assertTexts(view.locator('.figure'), ['$2,450.00']);
  await click(button(cafe, 'Mark shipped'));
  await assertTexts(cafe.getByRole('alert'), ['Give the tracking number.']);
  await assertPresentable(widget, 'ecommerce');
  await cafe.getByLabel('Tracking number').fill('1Z999');
  await click(button(cafe, 'Mark shipped'));
  await click(button(cafe, 'Mark delivered'));
  await click(button(books, 'Mark cancelled'));
  await assertTexts(view.locator('.figure, .badge'), ['$1,225.00', 'Cancelled', 'Delivered']);
});

test('field_dispatch opens, assigns, starts and completes work', async (t) => {
  const widget = await openWidget(t, await startExample(t, 'field_dispatch'), 'get_sla_risk');
  const view = await widget.view();
  await click(view.getByText('New work order'));
  await view.getByLabel('Job').fill('Boiler leak');
  await view.getByLabel('Site').fill('North depot');
  await click(button(view, 'Create'));
  await view.getByLabel('Technician').fill('Ana');
  await click(view.getByText('New work order'));
  assert.equal(await view.getByLabel('Job').inputValue(), '');
  await assertPresentable(widget, 'dispatch');
  for (const step of ['assigned', 'started', 'completed']) await click(button(view, `Mark ${step}`));
  await assertTexts(view.locator('.empty'), ['No work is waiting.']);
  assert.ok(await view.getByLabel('Job').isVisible(), 'An open section stays open.');
});

for (const dialect of ['mcp-app', 'openai']) {
  test(`a conflict refreshes its row, on the page that the user is on: ${dialect}`, async (t) => {
    const server = await startExample(t, 'ecommerce_ops');
    const items = [{ sku: 'MUG', quantity: 1, unit_cents: 1250 }];
    for (let at = 1; at <= 27; at++) {
      await callTool(server, 'ingest_order', { id: `A-${at}`, customer: `Cafe ${at}`, items });
    }
    const widget = await openWidget(t, server, 'get_revenue_summary', { dialect });
    const view = await widget.view();
    await button(view, 'Next').press('Enter');
    await assertTexts(view.locator('li strong'), ['Cafe 2', 'Cafe 1']);
    await click(button(item(view, 'Cafe 2'), 'Mark cancelled'));
    await assertTexts(view.locator('.badge'), ['Paid', 'Cancelled']);

    await callTool(server, 'update_shipment', { id: 'A-1', status: 'cancelled' });
    await click(button(item(view, 'Cafe 1'), 'Mark cancelled'));
    await assertTexts(item(view, 'Cafe 1').getByRole('alert'), ['Order A-1 is cancelled. That is final.']);
    await assertTexts(view.locator('.badge, nav > *'), ['Cancelled', 'Cancelled', 'Page 2 of 2', 'Previous']);
    await assertPresentable(widget, 'conflict');
  });
}

test('the requests in /docs work as they stand, and book a modest order', async (t) => {
  const [server, page] = [await startExample(t, 'ecommerce_ops'), await openPage(t)];
  await page.goto(`${server.url}/docs`);
  const paths = ['/resources/{uri}', '/tools/{name}', '/invoke', '/tools/ingest_order', '/tools/update_shipment'];
  for (const path of paths) {
    const operation = page.locator('.opblock', { has: page.locator(`[data-path="${path}"]`) });
    await operation.locator('.opblock-summary-control').click();
    await button(operation, 'Try it out').click();
    await button(operation, 'Execute').click();
    await assertTexts(operation.locator('.live-responses-table tbody .response-col_status'), ['200']);
  }
  const { revenue, orders } = await callTool(server, 'get_revenue_summary');
  assert.deepEqual([revenue, orders[0].status], ['25.00', 'shipped']);
});
