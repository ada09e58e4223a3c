// /portal as a web site: addresses, history, sessions, and its plain forms.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertTexts, button, click } from '../../support/browser.js';
import { PAY, startTeam } from '../../support/company.js';
import { openInPortal } from '../../support/forms.js';
import { eventually } from '../../support/wait.js';

const AMOUNT = 'lines.1.amount';
const link = (page, name) => page.getByRole('link', { name, exact: true });
const storedText = (page) => page.evaluate(() => JSON.stringify(sessionStorage));

/** Ada, from her travel page, has opened a claim and corrected its second line without saving. */
async function startCorrecting(t) {
  const team = await startTeam(t);
  const claim = await team.draft('ada', { Taxi: '20', Hotel: '172.60' });
  const screen = await openInPortal(t, team, '/portal/travel', team.keys.ada);
  await click(screen.view.getByRole('button', { name: 'Taxi' }));
  const address = `/portal/request?id=${claim.id}`;
  await screen.assertAddress(address);
  await screen.unfold('details[id^=edit-]');
  await screen.view.locator(`[name="${AMOUNT}"]`).fill('72.60');
  return { team, claim, screen, address, page: screen.page };
}

async function assertSaves({ view }, total) {
  await click(button(view, 'Save claim'));
  await assertTexts(view.locator('.figure'), [total]);
}

test('reload, Back and Forward keep the screen and the typing, and what is saved is not restored', async (t) => {
  const { screen, page, address } = await startCorrecting(t);
  await screen.reload();
  await screen.assertValues({ [AMOUNT]: '72.60' });
  assert.ok(await page.locator(`[name="${AMOUNT}"]`).isVisible());
  await screen.back();
  await assertTexts(page.locator('h1'), ['Travel and expenses']);
  await assertTexts(page.locator('[aria-current], .draft'), ['Travel']);
  await screen.forward();
  await screen.assertAddress(address);
  await screen.assertValues({ [AMOUNT]: '72.60' });
  await assertSaves(screen, '$92.60');
  assert.doesNotMatch(await storedText(page), /72\.60/);
  await screen.back();
  await screen.assertAddress('/portal/travel');
});

test('typing that a reload restores follows its line, when lines were removed meanwhile', async (t) => {
  const { team, claim, screen, page } = await startCorrecting(t);
  await team.draft('ada', { Hotel: '172.60', Lunch: '9' }, claim);
  await screen.reload();
  await page.locator('form .changed').waitFor();
  await assertSaves(screen, '$81.60');
});

test('a page number and a search are in the address, and the scroll position comes back', async (t) => {
  const team = await startTeam(t);
  const more = Array.from({ length: 70 }, (_, at) => `${100 + at},Sam Number${100 + at},sam${at}@example.com,1\n`);
  await team.load('people', team.people + more.join(''));
  const viewport = { width: 800, height: 500 };
  const screen = await openInPortal(t, team, '/portal/directory', team.keys.ada, { viewport });
  const { page } = screen;
  const names = () => page.locator('.person strong').allInnerTexts();
  await page.getByRole('searchbox').fill('Sam');
  await page.keyboard.press('Enter');
  await page.waitForURL(/query=Sam/);
  const firstPage = await names();
  await button(page, 'Next').scrollIntoViewIfNeeded();
  const scrolled = await page.evaluate(() => scrollY);
  await click(button(page, 'Next'));
  await page.waitForURL(/page=2/);
  const secondPage = await names();
  assert.notDeepEqual(secondPage, firstPage);
  await screen.reload();
  assert.deepEqual(await names(), secondPage);
  await screen.back();
  await eventually(async () => assert.deepEqual(await names(), firstPage));
  assert.equal(await page.evaluate(() => scrollY), scrolled);
});

test('each screen that a click reaches comes back after a reload, with its title and section', async (t) => {
  const team = await startTeam(t);
  await team.load('pay', PAY.replaceAll('2026-11-25', '2026-10-25').replace('906', '900'), '--release');
  await team.load('pay', PAY, '--release');
  const screen = await openInPortal(t, team, '/portal/pay', team.keys.ada);
  const { page } = screen;
  const look = async () => [page.url(), await page.title(), await page.locator('main, [aria-current]').allInnerTexts()];
  async function assertComesBack(control) {
    const before = page.url();
    await click(control);
    await page.waitForURL((url) => url.href !== before);
    const reached = await look();
    await screen.reload();
    assert.deepEqual(await look(), reached);
  }
  await assertComesBack(page.locator('[data-tool=explain_pay_change]').first());
  await screen.back();
  await assertComesBack(page.locator('[data-tool=get_payslip]:visible').first());
  await link(page, 'Travel').click();
  await screen.unfold('#allowance');
  const journey = { destination: 'standard', start: '2026-11-02T07:00', end: '2026-11-04T20:00' };
  for (const [name, value] of Object.entries(journey)) await page.locator(`#allowance [name=${name}]`).fill(value);
  await assertComesBack(button(page, 'Estimate'));
});

test('a link, signing out and closing the tab each ask first', async (t) => {
  const { screen, page, address } = await startCorrecting(t);
  for (const control of [link(page, 'Pay'), button(page, 'Sign out')]) {
    await click(control);
    await screen.keepEditing();
    await screen.assertAddress(address);
  }
  const asked = page.waitForEvent('dialog');
  await page.close({ runBeforeUnload: true });
  await (await asked).dismiss();

  await click(link(page, 'Pay'));
  await screen.discardAndContinue();
  await screen.assertAddress('/portal/pay');
  await screen.back();
  await screen.assertValues({ [AMOUNT]: '172.60' });
});

test('an expired session does not cost the form', async (t) => {
  const { team, screen, page, address } = await startCorrecting(t);
  await screen.expireSession();
  await click(button(page, 'Save claim'));
  await click(button(page.getByRole('alert'), 'Sign in'));
  await screen.signIn(team.keys.ada);
  await screen.assertAddress(address);
  await assertSaves(screen, '$92.60');
});

test('a form is saved after signing in again in another tab, but never as someone else', async (t) => {
  const { team, screen, page } = await startCorrecting(t);
  await screen.expireSession();
  await (await screen.secondTab()).signIn(team.keys.ada);
  await assertSaves(screen, '$92.60');

  await link(page, 'Travel').click();
  await (await screen.unfold('#new-claim')).getByRole('textbox').fill('Private matter');
  await screen.expireSession();
  await (await screen.secondTab()).signIn(team.keys.ben);
  await click(button(page, 'Start claim'));
  await page.getByText('Ben Okafor').waitFor();
  await screen.assertValues({ title: '' });
  assert.doesNotMatch(await storedText(page), /Private matter/);
  assert.deepEqual((await team.as('ben')('get_travel')).requests, []);
});

test('signing out forgets what was typed on screens that Back has left', async (t) => {
  const { screen, page } = await startCorrecting(t);
  await screen.back();
  await page.getByRole('heading', { name: 'Travel and expenses' }).waitFor();
  assert.match(await storedText(page), /72\.60/);
  await click(button(page, 'Sign out'));
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  assert.doesNotMatch(await storedText(page), /72\.60/);
});

test('a second click on Disconnect lands on nothing, across the page load', async (t) => {
  const team = await startTeam(t);
  for (const label of ['One', 'Two', 'Six']) await team.run('key', 'create', '--employee', '2', '--label', label);
  const screen = await openInPortal(t, team, '/portal/apps', team.keys.ada);
  const { page } = screen;
  const row = page.locator('li', { hasText: 'Two' });
  const confirm = row.getByRole('button');
  await screen.clickTwice(row.locator('summary'), () => confirm.waitFor(), { clickCount: 2 });
  // Whatever the layout, the next page has another row's control under the pointer.
  await page.addInitScript(() => addEventListener('DOMContentLoaded', () => {
    const next = [...document.querySelectorAll('li')].find((it) => it.innerText.includes('Six'));
    const details = next.querySelector('details');
    details.open = true;
    details.querySelector('button').style.cssText = 'position: fixed; inset: 0; max-width: none';
  }));
  const loaded = page.waitForEvent('load');
  assert.equal(await screen.clickTwice(confirm, () => loaded), 'Disconnect Six');
  const keys = await page.locator('li strong').allInnerTexts();
  assert.deepEqual(['One', 'Two', 'Six'].filter((label) => keys.includes(label)), ['One', 'Six']);
});

test('Release is sent once and withdraws nothing', async (t) => {
  const team = await startTeam(t);
  await team.load('pay', PAY);
  const screen = await openInPortal(t, team, '/portal/admin', team.keys.fia);
  const { page } = screen;
  const posts = [];
  await page.route('**/admin/runs', (route) => posts.push(setTimeout(() => route.continue(), 300)));
  await click(page.locator('#runs summary', { hasText: 'Release' }));
  const confirm = page.locator('#runs [value=release]');
  await confirm.hover();
  await page.locator('[aria-disabled]').waitFor({ state: 'detached' });
  const loaded = page.waitForEvent('load');
  // Sent together, because the browser's own tools wait while a page is loading.
  await Promise.all([page.mouse.down(), page.mouse.up(), page.mouse.down(), page.mouse.up()]);
  await loaded;
  await page.mouse.down();
  await page.mouse.up();
  await assertTexts(page.locator('#runs .badge'), ['Released']);
  assert.equal(posts.length, 1);
  assert.equal(await page.locator('#runs details[open]').count(), 0);
});
