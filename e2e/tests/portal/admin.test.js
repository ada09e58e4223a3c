import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, click, openPage } from '../../support/browser.js';
import { callTool } from '../../support/client.js';
import { PAY, payFile, startCompany } from '../../support/company.js';
import { assertShows } from '../../support/demo.js';

async function openAdminPage(t) {
  const server = await startCompany(t);
  await server.run('role', 'grant', '1', 'payroll');
  const page = await openPage(t);
  await page.goto(`${server.url}/portal/admin`);
  await page.getByLabel('Your key').fill(await server.run('key', 'create', '--employee', '1'));
  await button(page, 'Sign in').click();
  await page.waitForURL(`${server.url}/portal/admin`);
  return { server, page, choose: (text) => page.locator('[name=file]').setInputFiles(payFile(text)) };
}

test('payroll uploads, previews, imports and releases a run, and only then does an employee see it', async (t) => {
  const { server, page, choose } = await openAdminPage(t);
  const key = await server.run('key', 'create', '--employee', '2');
  const latestNet = async () => (await callTool(server, 'get_payroll', {}, key)).payslip?.net;

  await choose(PAY.replace('906.00', 'lots'));
  await button(page, 'Preview').click();
  await page.locator('#report li', { hasText: /row 5.*Amount/i }).waitFor();
  assert.ok(await button(page, 'Import').isDisabled(), 'A refused file cannot be imported.');

  await choose(PAY);
  await button(page, 'Preview').click();
  await page.locator('#apply:enabled').waitFor();
  assert.doesNotMatch(await server.run('run', 'list'), /2026-11-25/);
  await button(page, 'Import').click();
  const release = page.locator('summary', { hasText: 'Release' });
  await release.waitFor();
  assert.equal(await latestNet(), undefined);

  await click(release);
  await click(page.getByRole('button', { name: 'Release run' }));
  await assertShows(page, 'Released');
  assert.equal(await latestNet(), '3094.00');
});

test('a file chosen while another is being previewed cannot be imported unseen', async (t) => {
  const { page, choose } = await openAdminPage(t);
  const chosen = Promise.withResolvers();
  await page.route('**/admin/import', (route) => chosen.promise.then(() => route.continue()));
  await choose(PAY);
  await button(page, 'Preview').click();
  await assertShows(page, 'Reading the file');
  await choose(PAY.replace('906.00', '1.00'));
  chosen.resolve();
  await page.getByText('Reading the file').waitFor({ state: 'detached' });
  assert.ok(await button(page, 'Import').isDisabled());
});
