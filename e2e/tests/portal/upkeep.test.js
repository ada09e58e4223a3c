// An HR lead looks after a portal whose files come by themselves, without a terminal.
import assert from 'node:assert/strict';
import { mkdir, readFile, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { button, click } from '../../support/browser.js';
import { PAY, startCompany } from '../../support/company.js';
import { assertShows, daysAgo } from '../../support/demo.js';
import { assertPagePresentable } from '../../support/looks.js';
import { applyImport, download, fill, visit } from '../../support/pages.js';
import { makeFolder } from '../../support/programs.js';

const PEOPLE = `Employee ID,Name,Email,Job Title,Manager ID,Country,Status
1,Noor Haddad,noor@example.com,Head of People,,GB,Active
2,Ada Brandt,ada@example.com,Senior Engineer,1,GB,Active
3,Jonas Weber,jonas@example.com,Designer,1,DE,Active
4,Fia Lund,fia@example.com,Accountant,1,GB,Active
`;
const link = (page, name) => page.getByRole('link', { name, exact: true });
const unfold = (scope, text) => click(scope.locator('summary', { hasText: text }).first());

test('the status page leads to each remedy, and the rest is done in the browser', async (t) => {
  const inbox = await makeFolder(t);
  const server = await startCompany(t, { INBOX: inbox, COMPANY_NAME: 'Fernhill Studio' }, PEOPLE);
  await mkdir(join(inbox, 'people'));
  await writeFile(join(inbox, 'people', 'staff.csv'), PEOPLE.replace('Designer', 'Lead Designer').slice(0, -1));
  await server.run('role', 'grant', '1', 'admin');
  const page = await visit(t, server, '1', '/admin');
  await assertShows(page, 'Setting up');
  await assertPagePresentable(page, 'upkeep-setting-up');
  await server.run('role', 'grant', '1', 'payroll');
  const payOf = (days) => PAY.replaceAll('2026-11-25', daysAgo(days)).replaceAll('USD', 'GBP');
  await server.load('pay', payOf(40), '--source', 'UK bureau');

  await t.test('a role is granted, and the trail shows it', async () => {
    await click(link(page, 'People and roles'));
    await assertPagePresentable(page, 'upkeep-people');
    await click(link(page, 'Noor Haddad'));
    await unfold(page.locator('li', { hasText: 'Finance' }), 'Grant');
    await assertPagePresentable(page, 'upkeep-person');
    await click(button(page, 'Grant'));
    await assertShows(page, 'Saved.');
    await click(link(page, 'Audit trail'));
    await assertShows(page, 'Granted a role: Noor Haddad');
    await assertPagePresentable(page, 'upkeep-trail');
    assert.match(await readFile(await download(page, link(page, 'Download as CSV')), 'utf8'), /1 finance,Noor Haddad/);
  });

  await t.test('the travel policy and retention are changed', async () => {
    await page.goto(`${server.url}/portal/admin/travel-policy`);
    await fill(page, { 'Lodging (GBP)': '180', 'Add a category': 'Home office' });
    await click(button(page, 'Save'));
    await assertShows(page, 'Saved.', 'Home office');
    assert.equal(await page.getByLabel('Lodging (GBP)').inputValue(), '180');
    await assertPagePresentable(page, 'upkeep-travel-policy');
    await page.goto(`${server.url}/portal/admin/retention`);
    await fill(page, { Years: '6', 'Only in this country': 'UK' });
    await click(button(page, 'See what it deletes'));
    await assertShows(page, 'Today that would be 0');
    await assertPagePresentable(page, 'upkeep-retention-rule');
    await click(button(page, 'Set this rule'));
    await assertShows(page, 'Payslips and tax forms · GB · 6 years');
    await assertPagePresentable(page, 'upkeep-retention');
  });

  await t.test('a file that broke off waits, and is imported once somebody has checked it', async () => {
    await page.goto(`${server.url}/portal/admin`);
    while (!(await link(page, 'Open').count())) {
      await page.waitForTimeout(1000);
      await page.reload();
    }
    assert.deepEqual(await readdir(join(inbox, 'people')), []);
    await assertShows(page, 'staff.csv from people needs an answer', 'UK bureau: pay for', 'waits to be released');
    await assertPagePresentable(page, 'upkeep-status');
    await click(link(page, 'Open'));
    await assertShows(page, 'may have been cut short');
    await assertPagePresentable(page, 'upkeep-waiting-file');
    await page.getByLabel('The file is whole').check();
    await applyImport(page);
    await link(page, 'Open').waitFor({ state: 'detached' });
    await fill(page, { From: daysAgo(30), To: daysAgo(0) });
    assert.match(await readFile(await download(page, button(page, 'Download ZIP')), 'latin1'), /approvals\.csv/);
  });

  await t.test('a person sees who read their pay and takes their data, and is erased after leaving', async () => {
    await server.run('run', 'release', '1');
    const ada = await visit(t, server, '2', '/pay');
    await click(link(ada, 'Privacy'));
    await assertShows(ada, 'Read the pay overview');
    await assertPagePresentable(ada, 'upkeep-privacy');
    assert.match(await readFile(await download(ada, link(ada, 'Download all my data')), 'latin1'), /Salary,4000\.00/);
    await server.load('people', PEOPLE.replace('Engineer,1,GB,Active', 'Engineer,1,GB,Terminated'));
    await page.goto(`${server.url}/portal/admin/person?id=2`);
    await click(link(page, 'Erase…'));
    await assertShows(page, 'Payslips: 1');
    await assertPagePresentable(page, 'upkeep-erase');
    await fill(page, { 'Type their name to confirm': 'Ada Brandt' });
    await click(button(page, 'Erase for good'));
    await assertShows(page, 'They are erased.', 'Nobody matches.');
  });
});
