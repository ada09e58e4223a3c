// A company of its own, from a provider's PDF to an employee's download, a letter and a leaver's link.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { button, click, findView, openPage } from '../../support/browser.js';
import { callTool } from '../../support/client.js';
import { startCompany } from '../../support/company.js';
import { assertShows, daysAgo } from '../../support/demo.js';
import { openWidget } from '../../support/host.js';
import { assertPagePresentable, openEverySection } from '../../support/looks.js';
import { download, visit } from '../../support/pages.js';
import { eventually } from '../../support/wait.js';
import { prepareMailServer } from '../operations/support/receivers.js';

const PEOPLE = `Employee ID,Name,Email,Personal Email,Job Title,Hire Date,Home Address,Country
E201,Noor Haddad,noor@example.com,,Head of People,2019-03-04,,US
E202,Ada Brandt,ada@example.com,ada@home.example,Senior Engineer,2021-06-07,"14 Elm Street, Albany",US
E203,山田 花子,hanako@example.com,,Designer,2022-01-10,,US
E204,अनिल शर्मा,anil@example.com,,Analyst,2022-01-10,,US
E205,김민수,minsu@example.com,,Analyst,2022-01-10,,US
`;
const [BEFORE, LATEST] = [daysAgo(35), daysAgo(5)];
const HEADER = 'Employee ID,Pay Date,Kind,Description,Amount,Currency\n';

function pay(date, salary) {
  const lines = [`earning,Salary,${salary}`, 'tax,Federal income tax,612.40', 'tax,NY SDI,2.60', 'deduction,Dental,18'];
  return [1, 2, 3, 4, 5].flatMap((at) => lines.map((line) => `E20${at},${date},${line},USD\n`)).join('');
}

async function start(t, env) {
  const server = await startCompany(t, env, PEOPLE);
  for (const role of ['admin', 'payroll']) await server.run('role', 'grant', 'E201', role);
  await server.load('pay', HEADER + pay(BEFORE, 4000) + pay(LATEST, 4200), '--release');
  const keyOf = (id) => server.run('key', 'create', '--employee', id);
  return { ...server, keyOf, visit: (id, path) => visit(t, server, id, path) };
}

/** By Poppler, which shares no code with the portal. */
const textOf = (path) => execFileSync('pdftotext', ['-layout', path, '-'], { encoding: 'utf8' });

test('a combined PDF is dropped on the admin page, and each person gets their own page', async (t) => {
  const server = await start(t);
  const printer = await openPage(t);
  const slip = (name, id) => `<section style="break-after:page"><h1>Payslip for ${name}</h1>
    <p>Employee ID: ${id}</p><p>Pay date: ${LATEST}</p><p>Net pay 3,567.00</p></section>`;
  const form = '<h1>Form W-2</h1><p>Wage and Tax Statement 2025</p><p>Ada Brandt</p>';
  await printer.setContent(slip('Noor Haddad', 'E201') + slip('Ada Brandt', 'E202') + form);
  const buffer = await printer.pdf({ outline: true, tagged: true });

  const admin = await server.visit('E201', '/admin');
  await admin.locator('[name=file]').setInputFiles({ name: 'Export 4471.pdf', mimeType: 'application/pdf', buffer });
  await admin.locator('.decide').waitFor();
  await assertPagePresentable(admin, 'page-admin-documents');
  // The tax form has her name, and no number.
  await admin.getByLabel('Yes, remember them').check();
  await click(button(admin, 'Import'));
  await admin.locator('.outcome-note').waitFor();

  const page = await server.visit('E202', '/documents');
  await findView(page);
  await assertShows(page, 'W-2');
  const text = textOf(await download(page, page.getByRole('button', { name: /Payslip/ }).first()));
  assert.match(text, /Payslip for Ada Brandt/);
  assert.doesNotMatch(text, /Noor|W-2/);
  await click(page.getByText('Download several payslips'));
  assert.match(await readFile(await download(page, button(page, 'The latest 3')), 'latin1'), /^PK/);
});

test('names in Japanese, Hindi and Korean are drawn with the system fonts', async (t) => {
  const server = await start(t);
  for (const [id, name] of [['E203', '山田'], ['E204', 'शर्मा'], ['E205', '김민수']]) {
    const page = await server.visit(id, '/payslip');
    assert.ok(textOf(await download(page, button(page, 'Download'))).includes(name), name);
  }
});

test('a letter with a salary is asked for, approved and downloaded by clicks', async (t) => {
  const server = await start(t);
  const admin = await server.visit('E201', '/admin/letter');
  const template = admin.getByLabel('Text');
  await template.fill(`${await template.inputValue()}\nCall us on 555 0100 to check this letter.`);
  await button(admin, 'Save').click();
  await admin.getByText('Saved.').waitFor();
  await assertPagePresentable(admin, 'page-admin-letter');

  const page = await server.visit('E202', '/documents');
  await click(page.getByText('Ask for an employment letter'));
  await page.getByLabel('What is it for?').fill('A mortgage');
  await page.getByLabel('Include my salary').check();
  await assertPagePresentable(page, 'page-documents-asking');
  await click(button(page, 'Review letter'));
  await click(button(page, 'Submit for approval'));
  await assertShows(page, 'Submitted');

  await admin.goto(`${server.url}/portal/approvals`);
  await click(button(admin, 'Approve'));
  await assertShows(admin, 'Type the salary');
  await admin.getByLabel('Gross salary').fill('USD 50,400 a year');
  await assertPagePresentable(admin, 'page-approvals-letter');
  await click(button(admin, 'Approve'));
  await admin.locator('[data-item]').waitFor({ state: 'detached' });

  await page.reload();
  const text = textOf(await download(page, button(page, 'Download')));
  assert.match(text, /Ada Brandt is employed[^]*USD 50,400 a year[^]*A mortgage[^]*555 0100/);
  await assertPagePresentable(page, 'page-letter');
});

test('a bonus, an explained line and a returned change are shown for what they are', async (t) => {
  const server = await start(t);
  const bonus = `E202,${daysAgo(2)},earning,Bonus,1000,USD\nE202,${daysAgo(2)},tax,Federal income tax,220,USD\n`;
  await server.load('pay', HEADER + bonus, '--off-cycle', '--release');
  const admin = await server.visit('E201', '/admin/lines');
  await admin.getByLabel('Name on the payslip').fill('NY SDI');
  await admin.getByLabel('Explanation for employees').fill('New York State disability insurance');
  await button(admin, 'Save').click();
  await admin.getByRole('link', { name: 'Edit' }).waitFor();
  await assertPagePresentable(admin, 'page-admin-lines');

  const page = await server.visit('E202', `/payslip?pay_date=${LATEST}`);
  await assertShows(page, 'New York State disability insurance');
  await assertPagePresentable(page, 'page-payslip-explained');
  await click(button(page, 'What changed?'));
  await assertShows(page, '+$200.00', 'an extra payment of $780.00 net');
  await assertPagePresentable(page, 'page-change-beside-bonus');
  await click(button(page, 'See extra payment'));
  await assertShows(page, '+$780.00');
  await assertPagePresentable(page, 'page-bonus');
  await click(button(page, 'Payroll'));
  await assertShows(page, 'Net pay by month');
  await assertPagePresentable(page, 'page-pay-with-bonus');

  await page.goto(`${server.url}/portal/me`);
  await click(page.getByText('Update details'));
  await page.getByLabel('Phone', { exact: true }).fill('555 01');
  await server.load('people', 'Employee ID,Name,Home Address\nE202,Ada Brandt,9 Oak Lane\n', '--partial');
  await click(button(page, 'Review change'));
  await click(button(page, 'Submit for approval'));
  await assertShows(page, 'Submitted');
  const key = await server.keyOf('E201');
  const [{ id, revision, changed }] = (await callTool(server, 'get_approvals', {}, key)).requests;
  assert.deepEqual(changed, ['phone']);
  await callTool(server, 'decide_request', { id, revision, decision: 'return', comment: 'Too short' }, key);
  await click(button(page, 'My info'));
  await assertShows(page, 'Returned', 'Too short');
  await openEverySection(page);
  await assertPagePresentable(page, 'page-my-info-returned');
  await page.getByLabel('Phone', { exact: true }).fill('555 0123');
  await click(button(page, 'Review change'));
  await assertShows(page, '555 0123', 'Submit for approval');
});

test('a leaver is told of their last payslip, and gets it by a mailed link', async (t) => {
  const mail = await prepareMailServer(t);
  await mail.start();
  const server = await start(t, mail.settings);
  await server.load('people', `Employee ID,Name,Termination Date\nE202,Ada Brandt,${daysAgo(3)}\n`, '--partial');
  await server.load('pay', `${HEADER}E202,${daysAgo(1)},earning,Final pay,1234.56,USD\n`, '--release');
  const hers = async () => (await mail.messages()).filter((text) => text.includes('X-RcptTo: ada@home.example'));
  await eventually(async () => assert.match((await hers()).join(), /A payslip for .* is ready[^]*\/portal\/leavers/));

  const page = await openPage(t);
  for (const address of ['nobody@home.example', 'ADA@home.example']) {
    await page.goto(`${server.url}/portal/me`);
    await page.getByRole('link', { name: 'Left the company?' }).click();
    await page.getByLabel('Personal email').fill(address);
    await assertPagePresentable(page, 'page-leavers-asking');
    await button(page, 'Send me a link').click();
    await page.getByText('a link is on its way').waitFor();
  }
  const link = /http\S+token=\S+/;
  await eventually(async () => assert.match((await hers()).join(), link));
  await page.goto((await hers()).join().match(link)[0].replace('=3D', '='));
  await button(page, 'Open my documents').click();
  assert.match(textOf(await download(page, page.locator('li a').first())), /Final pay\s+\$1,234\.56/);
  await assertPagePresentable(page, 'page-leavers');
  assert.doesNotMatch((await mail.messages()).join(), /1,?234\.56|nobody@/);
});

for (const switches of [{ dialect: 'mcp-app' }, { dialect: 'openai', framesBlocked: true }]) {
  test(`with PAY_IN_CHAT=widget, the widget has the pay and the model has none: ${switches.dialect}`, async (t) => {
    const server = await start(t, { PAY_IN_CHAT: 'widget' });
    const widget = await openWidget(t, server, 'get_payroll', { ...switches, key: await server.keyOf('E202') });
    const view = await widget.view();
    await assertShows(view, '$3,567.00');
    await click(button(view, 'What changed?'));
    await assertShows(view, '+$200.00');
    assert.doesNotMatch(JSON.stringify([widget.result, widget.modelContext, widget.state]), /3,?567|200\.00/);
  });
}
