// A German host and a German browser show no English, and nothing on a screen is hard-coded.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { click, findView, openPage } from '../../support/browser.js';
import { callTool } from '../../support/client.js';
import { PAY, startTeam } from '../../support/company.js';
import { openInChat, openInPortal } from '../../support/forms.js';
import { assertGerman, assertNothingHardCoded } from '../../support/language.js';
import { assertPagePresentable, assertPresentable, openEverySection } from '../../support/looks.js';

const RATE_SOURCE = 'GSA Bulletin FTR';
const JOURNEY = { destination: 'standard', start: '2026-11-02T07:00', end: '2026-11-04T20:00' };

/** A company with something on every screen. `typed` is all the text that came from its files and its people. */
async function startBusyTeam(t) {
  const team = await startTeam(t, { COMPANY_NAME: 'Nordwerk' });
  await team.load('pay', PAY.replaceAll('2026-11-25', '2026-10-25').replace('906', '900'), '--release');
  await team.load('pay', PAY, '--release');
  const paid = await team.submit('ada', { Bahn: '120' });
  for (const name of ['noor', 'fia']) {
    const { id, revision } = await team.as(name)('get_request', { id: paid.id });
    await team.as(name)('decide_request', { id, revision, decision: 'approve' });
  }
  await team.as('fia')('create_batch');
  const waiting = await team.submit('ben', { Taxi: '90' });
  const lines = [
    { date: '2026-11-02', category: 'lodging', description: 'Hotel', amount: '410.00' },
    { date: '2026-11-02', category: 'mileage', description: 'Flughafen', distance: '21' },
    { category: 'per_diem', ...JOURNEY },
  ];
  const draft = await callTool(team, 'save_claim', { title: 'Messe', lines }, team.keys.ada);
  const screens = {
    'my-info': ['ada', 'get_employee_info', {}, '/me'],
    home: ['ada', undefined, {}, ''],
    handbook: ['ada', 'search_handbook', { keywords: [] }, '/handbook'],
    'time-off': ['ada', 'get_time_off', {}, '/time-off'],
    team: ['noor', 'get_team', {}, '/team'],
    chart: ['ada', 'find_colleague', { chart_of: 'me' }],
    expenses: ['fia', 'find_expenses', {}, '/expenses'],
    payroll: ['ada', 'get_payroll', {}, '/pay'],
    payslip: ['ada', 'get_payslip', {}],
    'pay-change': ['ada', 'explain_pay_change', {}],
    travel: ['ada', 'get_travel', {}, '/travel'],
    estimate: ['ada', 'estimate_trip', JOURNEY],
    draft: ['ada', 'get_request', { id: draft.id }, `/request?id=${draft.id}`],
    exported: ['ada', 'get_request', { id: paid.id }],
    'to-decide': ['noor', 'get_request', { id: waiting.id }],
    approvals: ['noor', 'get_approvals', {}, '/approvals'],
    repayments: ['fia', 'get_repayments', {}, '/repayments'],
    directory: ['ada', 'find_colleague', {}, '/directory'],
    apps: ['ada', undefined, {}, '/apps'],
    admin: ['fia', undefined, {}, '/admin'],
  };
  const typed = `${team.people} ${PAY} ${RATE_SOURCE} Nordwerk Bahn Taxi Hotel Flughafen Messe standard people.csv`;
  return { team, draft, typed, screens: Object.entries(screens) };
}

test('a German host shows every view in German, at 320 px too, and no word is hard-coded', async (t) => {
  const { team, typed, screens } = await startBusyTeam(t);
  for (const [name, [person, tool, input]] of screens.filter(([, [, tool]]) => tool)) {
    await t.test(name, async (t) => {
      const context = { locale: 'de-DE', displayMode: 'fullscreen' };
      const switches = { input, context, key: team.keys[person], framesBlocked: name !== 'draft' };
      const { view, widget } = await openInChat(t, team, tool, switches);
      await openEverySection(view);
      await assertGerman(view);
      await assertPresentable(widget, `de-${name}`);
      await widget.setContext({ locale: 'en-XA' });
      await view.locator('#view:lang(en)').waitFor();
      await assertNothingHardCoded(view, typed);
    });
  }
});

test('a German browser shows every page in German, at 320 px too, and no word is hard-coded', async (t) => {
  const { team, typed, screens } = await startBusyTeam(t);
  const pages = screens.filter(([, screen]) => screen[3] !== undefined);
  for (const [name, [person, , , path]] of pages) {
    await t.test(name, async (t) => {
      const open = (locale) => openInPortal(t, team, `/portal${path}`, team.keys[person], { locale });
      const { page } = await open('de-DE');
      await openEverySection(page);
      await assertGerman(page);
      await assertPagePresentable(page, `de-page-${name}`);
      await assertNothingHardCoded((await open('en-XA')).page, typed);
    });
  }
  const page = await openPage(t, { locale: 'de-DE' });
  await page.goto(`${team.url}/portal`);
  await assertGerman(page);
});

test('a refusal, a conflict and the question are German in a chat and in /portal', async (t) => {
  const team = await startTeam(t);
  const surfaces = [
    (id) => openInChat(t, team, 'get_request', { input: { id }, key: team.keys.ada, context: { locale: 'de' } }),
    (id) => openInPortal(t, team, `/portal/request?id=${id}`, team.keys.ada, { locale: 'de-CH' }),
  ];
  for (const open of surfaces) {
    const claim = await team.draft('ada', { Taxi: '20', Bahn: '30' });
    const screen = await open(claim.id);
    const view = await findView(screen.page);
    const form = await screen.unfold('details[id^=edit-]');
    const save = form.locator('button.primary');
    await form.locator('[name="lines.0.amount"]').fill('viel');
    await click(save);
    await form.locator('.field [role=alert]').waitFor();
    await assertGerman(view);

    await form.locator('[name="lines.0.amount"]').fill('25');
    await form.locator('[name="lines.1.amount"]').fill('35');
    await team.draft('ada', { Bahn: '30' }, claim);
    await click(save);
    await form.locator('.changed').waitFor();
    await click(view.locator('.back'));
    await screen.question.waitFor();
    await assertGerman(view);
    assert.equal(await view.locator('.changed, .draft, .question').count(), 3);
    if (screen.widget) await assertPresentable(screen.widget, 'de-conflict');
    else await assertPagePresentable(screen.page, 'de-page-conflict');
  }
});
