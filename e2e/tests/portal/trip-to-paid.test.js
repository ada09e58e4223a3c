// One trip from estimate to paid, by clicks alone.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertTexts, button, click } from '../../support/browser.js';
import { assertShows, daysAgo } from '../../support/demo.js';
import { openWidget } from '../../support/host.js';
import { fill } from '../../support/pages.js';
import { startPortal } from '../../support/server.js';
import { eventually } from '../../support/wait.js';

const PLACE = 'Tulsa, OK';
const [FIRST_DAY, LEFT, BACK] = [daysAgo(45), `${daysAgo(45)}T07:00`, `${daysAgo(43)}T20:00`];
const RECEIPT = { name: 'hotel.pdf', mimeType: 'application/pdf', buffer: Buffer.from('%PDF-1.4\nHotel\n%%EOF\n') };

const assertTotal = (view, total) => assertTexts(view.locator('.figure'), [total]);
const openOwn = (view, kind) => click(view.getByRole('button', { name: new RegExp(`${kind}.*${PLACE}`) }));

async function requestTrip(view) {
  await click(button(view, 'See all'));
  await click(view.getByText('What can I spend?'));
  await fill(view.locator('#allowance'), { Destination: PLACE, Leaving: LEFT, Back: BACK });
  await click(button(view, 'Estimate'));
  // Meals are 60 + 80 + 60, and lodging is two nights at 220.
  await assertTexts(view.locator('.figure'), ['$200.00', '$440.00']);
  await click(view.getByText('Request this trip'));
  await fill(view, { Destination: PLACE, Purpose: 'Pump trial' });
  await click(button(view, 'Save trip'));
  await assertTotal(view, '$640.00');
  await click(button(view, 'Submit for approval'));
  await assertShows(view, 'With Hugo Ferreira');
}

async function claimExpenses(view) {
  async function unfold(selector) {
    const details = view.locator(selector);
    if (!(await details.evaluate((it) => it.open))) await click(details.locator('> summary'));
    return details;
  }
  const edit = () => unfold('details[id^=edit-]');
  async function add(selector, values, total) {
    await edit();
    await fill(await unfold(selector), values);
    await click(button(view, 'Save claim'));
    await assertTotal(view, total);
  }

  await click(button(view, 'See all'));
  await openOwn(view, 'Trip');
  await click(button(view, 'Claim expenses'));
  await view.getByLabel('Category').selectOption('lodging');
  await add('#add-expense', { Description: 'Hotel', Date: FIRST_DAY, Amount: '398.20' }, '$398.20');
  // No category is chosen for them.
  await add('#add-expense', { Description: 'Minibar', Date: FIRST_DAY, Amount: '12' }, '$398.20');
  const category = view.locator('#add-expense label', { hasText: 'Category' });
  await category.getByRole('alert').waitFor();
  await category.getByRole('combobox').selectOption('other');
  await click(button(view, 'Save claim'));
  await assertTotal(view, '$410.20');

  // The untouched expense above it is not sent, so the server knows this line by another number than the form does.
  await add('#add-mileage', { Journey: 'To the plant', Date: FIRST_DAY, 'Distance in mi': 'far' }, '$410.20');
  const distance = view.locator('#add-mileage label', { hasText: 'Distance' });
  await distance.getByRole('alert').waitFor();
  await distance.getByRole('textbox').fill('84');
  await click(button(view, 'Save claim'));
  await assertTotal(view, '$469.00');
  await add('#add-per-diem', { Destination: PLACE, Leaving: LEFT, Back: BACK }, '$669.00');

  await edit();
  await click(view.getByText('Meals that were provided', { exact: true }));
  await view.getByLabel('Breakfast').nth(1).selectOption('Hotel');
  await view.getByLabel('Lunch').nth(1).selectOption('Employer');
  await click(button(view, 'Save claim'));
  await assertTotal(view, '$647.00');

  // The per diem moves up a place, and must keep its provided lunch.
  await edit();
  await click(button(view, 'Remove line 2'));
  await assertTotal(view, '$635.00');

  await view.getByLabel('The receipt is for').selectOption('1');
  await view.getByLabel('Add a photo or PDF').setInputFiles(RECEIPT);
  await button(view, RECEIPT.name).waitFor();
  await click(button(view, 'Submit for approval'));
  await assertShows(view, 'With Hugo Ferreira', '$635.00');
}

async function approveInQueue(view, total) {
  const item = view.locator('[data-item]', { hasText: PLACE });
  await view.locator('[data-item]').first().waitFor();
  if (!(await item.isVisible())) await click(button(view, 'See all'));
  await item.getByText(total).first().waitFor();
  await click(button(item, 'Approve'));
  await item.waitFor({ state: 'detached' });
}

async function download(widget, control) {
  await click(control);
  await eventually(() => assert.equal(widget.links.length, 1));
  return (await fetch(widget.links[0])).text();
}

async function checkAndApprove(view, widget) {
  await click(view.locator('[data-item]', { hasText: PLACE }).getByRole('button', { name: 'Open' }));
  assert.equal(await download(widget, button(view, RECEIPT.name)), RECEIPT.buffer.toString());
  await click(button(view, 'Approve'));
  await assertTexts(view.locator('.badge'), ['Approved']);
}

async function repay(view, widget) {
  await click(view.getByText('Create batch', { exact: true }));
  await click(button(view, 'Create this batch'));
  const batch = view.locator('[data-item]', { hasText: 'Batch 3' });
  const csv = await download(widget, button(batch, 'Download CSV'));
  assert.equal(csv.split('\n').filter((row) => row.includes('635.00')).length, 1, csv);
  await click(batch.getByText('Mark paid'));
  await click(button(batch, 'Batch 3 is paid'));
  await batch.locator('.badge', { hasText: 'Paid' }).waitFor();
}

async function seeItPaid(view) {
  await click(button(view, 'See all'));
  await openOwn(view, 'Claim');
  await assertTotal(view, '$635.00');
  await assertTexts(view.locator('.badge'), ['Paid']);
}

const STEPS = [
  ['demo-employee', 'get_travel', requestTrip],
  ['demo-manager', 'get_approvals', (view) => approveInQueue(view, '$640.00')],
  ['demo-employee', 'get_travel', claimExpenses],
  ['demo-manager', 'get_approvals', (view) => approveInQueue(view, '$635.00')],
  ['demo-finance', 'get_approvals', checkAndApprove],
  ['demo-finance', 'get_repayments', repay],
  ['demo-employee', 'get_travel', seeItPaid],
];

for (const framed of [true, false]) {
  test(`a trip goes from estimate to paid, ${framed ? 'framed' : 'frameless'}`, async (t) => {
    const server = await startPortal(t);
    for (const [key, tool, work] of STEPS) {
      const widget = await openWidget(t, server, tool, { key, framesBlocked: !framed });
      await work(await widget.view({ framed }), widget);
      await widget.page.close();
    }
  });
}
