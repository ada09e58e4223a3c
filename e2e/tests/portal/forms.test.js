// What is on screen is what is acted on: the same checks in a framed widget, a frameless one and /portal.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertTexts, button, click } from '../../support/browser.js';
import { receiptFile, startTeam } from '../../support/company.js';
import { openInChat, openInPortal } from '../../support/forms.js';
import { eventually } from '../../support/wait.js';

const inChat = (switches) => (t, team, name, { tool, input }) => {
  return openInChat(t, team, tool, { ...switches, input, key: team.keys[name] });
};
const SURFACES = {
  framed: inChat({}),
  frameless: inChat({ dialect: 'openai', framesBlocked: true }),
  '/portal': (t, team, name, { address }) => openInPortal(t, team, address, team.keys[name]),
};

const request = ({ id }) => ({ tool: 'get_request', input: { id }, address: `/portal/request?id=${id}` });
const QUEUE = { tool: 'get_approvals', address: '/portal/approvals' };
const REPAYMENTS = { tool: 'get_repayments', address: '/portal/repayments' };

const assertTotal = ({ view }, total) => assertTexts(view.locator('.figure'), [total]);
const amount = ({ view }, line) => view.locator(`[name="lines.${line}.amount"]`);
const editLines = (screen) => screen.unfold('details[id^=edit-]');
const stored = (team, name, { id }) => team.as(name)('get_request', { id });

for (const [surface, open] of Object.entries(SURFACES)) {
  test(`a correction in a closed section is not bypassed by Submit, or dropped by Back: ${surface}`, async (t) => {
    const team = await startTeam(t);
    const claim = await team.draft('ada', { Hotel: '172.60' });
    const screen = await open(t, team, 'ada', request(claim));
    const { view } = screen;
    await editLines(screen);
    await amount(screen, 0).fill('72.60');
    await click(view.getByText('Edit lines'));
    for (const control of [button(view, 'Submit for approval'), button(view, 'Travel')]) {
      await click(control);
      await screen.keepEditing();
      assert.equal(await view.locator(':focus:visible').inputValue(), '72.60');
    }
    assert.equal((await stored(team, 'ada', claim)).status, 'draft');

    await click(button(view, 'Save claim'));
    await assertTotal(screen, '$72.60');
    await click(button(view, 'Submit for approval'));
    await assertTexts(view.locator('.badge'), ['Submitted']);
    assert.equal((await stored(team, 'ada', claim)).total, '72.60');
  });

  test(`attaching, downloading and removing a receipt keep the typing, and ask nothing: ${surface}`, async (t) => {
    const team = await startTeam(t);
    const claim = await team.draft('ada', { Taxi: '20', Hotel: '172.60' });
    const screen = await open(t, team, 'ada', request(claim));
    const { view, page, widget } = screen;
    await editLines(screen);
    await amount(screen, 1).fill('72.60');
    await view.locator('[name=line]').selectOption('2');
    await view.locator('[name=upload]').setInputFiles(receiptFile);
    const downloaded = widget ? eventually(() => assert.equal(widget.links.length, 1)) : page.waitForEvent('download');
    await click(button(view, receiptFile.name));
    await downloaded;
    assert.equal((await stored(team, 'ada', claim)).claim.receipts[0].line, 2);
    await click(button(view, `Remove ${receiptFile.name}`));
    await button(view, receiptFile.name).waitFor({ state: 'detached' });
    await assertTexts(view.locator('.question, .changed, .draft'), []);
    await click(button(view, 'Save claim'));
    await assertTotal(screen, '$92.60');
  });

  test(`saving from a second tab neither deletes nor revives a line: ${surface}`, async (t) => {
    const team = await startTeam(t);
    const claim = await team.draft('ada', { Taxi: '20', Hotel: '172.60' });
    const stale = await open(t, team, 'ada', request(claim));
    await editLines(stale);
    await amount(stale, 0).fill('25');
    await amount(stale, 1).fill('72.60');

    const other = await stale.secondTab();
    await editLines(other);
    const added = await other.unfold('#add-expense');
    await added.getByLabel('Description').fill('Lunch');
    await added.getByLabel('Date').fill(claim.claim.lines[0].date);
    await added.getByLabel('Category').selectOption('meals');
    await added.getByLabel('Amount').fill('9');
    await click(button(other.view, 'Remove line 1'));
    await assertTotal(other, '$181.60');

    await click(button(stale.view, 'Save claim'));
    await stale.view.getByRole('alert').waitFor();
    await assertTotal(stale, '$181.60');
    await stale.assertValues({ 'lines.0.amount': '72.60', 'lines.1.description': 'Lunch' });
    await stale.view.locator('.draft', { hasText: 'Taxi Amount “25”' }).waitFor();
    await click(button(stale.view, 'Save claim'));
    await assertTotal(stale, '$81.60');
  });

  test(`a stale screen that shows $20 does not submit $70: ${surface}`, async (t) => {
    const team = await startTeam(t);
    const claim = await team.draft('ada', { Taxi: '20' });
    const screen = await open(t, team, 'ada', request(claim));
    await assertTotal(screen, '$20.00');
    const changed = await team.draft('ada', { Taxi: '20', Train: '50' }, claim);
    await click(button(screen.view, 'Submit for approval'));
    await screen.view.getByRole('alert').waitFor();
    await assertTotal(screen, '$70.00');
    assert.equal((await stored(team, 'ada', claim)).status, 'draft');

    await editLines(screen);
    await amount(screen, 1).fill('55');
    await team.draft('ada', { Train: '50' }, changed);
    await screen.comeBackIntoView();
    await assertTotal(screen, '$50.00');
    await screen.assertValues({ 'lines.0.amount': '55', 'lines.1.amount': '' });
    assert.ok(await screen.view.locator('form .changed').isVisible());
  });

  test(`a second click on Approve approves nobody else, and a comment in another row stays: ${surface}`, async (t) => {
    const team = await startTeam(t);
    for (const [at, name] of ['ada', 'ben', 'ada', 'ben'].entries()) await team.submit(name, { Taxi: `1${at}` });
    const screen = await open(t, team, 'noor', QUEUE);
    const rows = screen.view.locator('[data-item]');
    const waiting = (count) => () => eventually(async () => assert.equal(await rows.count(), count));
    await rows.nth(2).locator('[name=comment]').fill('Which taxi?');
    await screen.clickTwice(button(rows.first(), 'Approve'), waiting(3), { clickCount: 2 });
    // The notice of a decision is in place by now, so the next row slides exactly under the pointer.
    assert.equal(await screen.clickTwice(button(rows.first(), 'Approve'), waiting(2)), 'Approve');
    assert.equal((await team.as('noor')('get_approvals')).requests.length, 2);
    assert.equal(await rows.first().locator('[name=comment]').inputValue(), 'Which taxi?');
    await screen.enterTwice(button(rows.first(), 'Return'), waiting(1));
    assert.equal((await team.as('noor')('get_approvals')).requests.length, 1);
  });

  test(`"Mark paid" says what it will do, and a double click does not confirm it: ${surface}`, async (t) => {
    const team = await startTeam(t);
    const claim = await team.submit('ada', { Taxi: '20' });
    for (const name of ['noor', 'fia']) {
      const { id, revision } = await stored(team, name, claim);
      await team.as(name)('decide_request', { id, revision, decision: 'approve' });
    }
    await team.as('fia')('create_batch');
    const screen = await open(t, team, 'fia', REPAYMENTS);
    const confirm = screen.view.locator('[data-tool=mark_batch_paid]');
    await screen.clickTwice(screen.view.getByText('Mark paid'), () => confirm.waitFor(), { clickCount: 2 });
    assert.equal((await stored(team, 'ada', claim)).status, 'exported');
    await click(confirm);
    await eventually(async () => assert.equal((await stored(team, 'ada', claim)).status, 'paid'));
  });
}

for (const surface of ['framed', 'frameless']) {
  test(`a reopened widget shows the claim as it is now, and saves nothing by itself: ${surface}`, async (t) => {
    const team = await startTeam(t);
    const lines = [{ description: 'Taxi', amount: '20', date: '2026-12-01', category: 'ground' }];
    const first = await SURFACES[surface](t, team, 'ada', { tool: 'save_claim', input: { title: 'Visit', lines } });
    await team.draft('ada', { Taxi: '20', Train: '50' }, first.widget.result.structuredContent);
    const reopened = await first.reopen();
    await assertTotal(reopened, '$70.00');
    assert.deepEqual(reopened.widget.calls.map((it) => it.name), ['get_request']);
    await editLines(reopened);
    await amount(reopened, 0).fill('25');
    await click(button(reopened.view, 'Save claim'));
    await assertTotal(reopened, '$75.00');
  });
}
