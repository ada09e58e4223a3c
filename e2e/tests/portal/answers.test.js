// HR sets up the handbook, whom to ask and time off in the browser, and an employee and a manager get their answers.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertTexts, button, click, openPage } from '../../support/browser.js';
import { PAY, startCompany } from '../../support/company.js';
import { assertShows, daysAgo } from '../../support/demo.js';
import { assertPagePresentable } from '../../support/looks.js';
import { applyImport, download, drop, fill, visit } from '../../support/pages.js';

const PEOPLE = `Employee ID,Name,Email,Job Title,Manager ID,Hire Date,Country,Region
1,Noor Haddad,noor@example.com,Head of People,,2019-03-04,GB,England
2,Ada Brandt,ada@example.com,Senior Engineer,1,2021-06-07,GB,SCT
3,Jonas Weber,jonas@example.com,Designer,1,2024-01-08,DE,Bayern
`;
const BALANCES = `Employee ID,Time Off Type,Balance,Unit,Carried Over,Taken
2,Annual leave,21.5,days,3,6.5
2,Sickness,10,days,,
3,Annual leave,30,days,,
`;
const ABSENCES = `Employee ID,Leave Type,Start Date,End Date,Amount,Unit,Status
2,Holiday,${daysAgo(-14)},${daysAgo(-20)},5,days,Approved
2,Holiday,${daysAgo(-40)},${daysAgo(-40)},1,days,Pending
3,Sickness,${daysAgo(1)},${daysAgo(-3)},3,days,Approved
`;
const SECTIONS = {
  'Leaving us': 'Your notice period is three months. Give your resignation to your manager in writing.',
  Pension: 'We pay 6% of your salary into the workplace pension, and you may add to it at any time.',
  'Working abroad': 'You may work from another country for 20 days a year, if your manager agrees.',
};

/** As a word processor prints it, with a footer on each page. */
async function printedHandbook(t) {
  const page = await openPage(t);
  const section = ([heading, text]) => `<h2>${heading}</h2><p style="break-after:page">${text} ${text}</p>`;
  await page.setContent(`<h1>UK staff handbook</h1>${Object.entries(SECTIONS).map(section).join('')}`);
  const footerTemplate = '<p style="font-size:9px">Internal, page <span class="pageNumber"></span></p>';
  return page.pdf({ displayHeaderFooter: true, headerTemplate: '<p></p>', footerTemplate, margin: { bottom: 60 } });
}

async function setUp(t, server) {
  const page = await visit(t, server, '1', '/admin');
  const choose = async (question, answer) => {
    await page.getByRole('group', { name: question }).getByLabel(answer).check();
    await page.locator('#progress').waitFor({ state: 'hidden' });
  };
  const files = [
    ['Handbook 2027.pdf', await printedHandbook(t), () => choose('Whom are these for?', 'people in GB')],
    ['balances.csv', BALANCES, () => choose('Is "Annual leave" holiday?', 'their manager sees')],
    ['absences.csv', ABSENCES, () => assertShows(page, 'Which balance does "Holiday" draw on?')],
  ];
  for (const [name, content, answer] of files) {
    await drop(page, name, content);
    await answer();
    await assertPagePresentable(page, `answers-import-${name.match(/\w+/)}`);
    await applyImport(page);
    await page.reload();
  }
  await page.goto(`${server.url}/portal/admin/handbook`);
  await assertShows(page, 'UK staff handbook', 'For people in GB');
  await assertPagePresentable(page, 'answers-admin-handbook');

  await page.goto(`${server.url}/portal/admin/contacts`);
  await fill(page.getByRole('group', { name: 'Payroll query' }), { 'Person or team': 'Fia', Email: 'pay@example.com' });
  await fill(page.getByRole('group', { name: 'Booking leave' }), { Link: 'https://hr.example/leave' });
  await click(button(page, 'Save'));
  await assertShows(page, 'Saved.');
  await assertPagePresentable(page, 'answers-admin-contacts');

  await page.goto(`${server.url}/portal/admin/time-off`);
  await fill(page, { Date: daysAgo(-50), Name: 'Founders’ day', 'Only in this country': 'UK' });
  await click(button(page, 'Add this day'));
  await assertShows(page, 'A company day off · GB');
  await assertPagePresentable(page, 'answers-admin-time-off');
  return page;
}

const go = (page, name) => click(page.locator('.top nav').getByRole('link', { name, exact: true }));

async function ask(page, question) {
  await fill(page, { 'Ask a question': question });
  await page.keyboard.press('Enter');
}

test('what HR sets up in the browser answers an employee and a manager', async (t) => {
  const server = await startCompany(t, { PAY_DAYS: '25' }, PEOPLE);
  await server.run('role', 'grant', '1', 'admin');
  await server.load('pay', PAY, '--release');
  const manager = await setUp(t, server);

  const page = await visit(t, server, '2', '');
  await assertShows(page, 'Hello, Ada Brandt', '16.5', 'Jonas Weber');
  await assertPagePresentable(page, 'answers-home');
  await ask(page, 'how do I quit?');
  await assertTexts(page.locator('.found h2').first(), ['Leaving us']);
  await page.reload();
  await assertShows(page, 'three months', 'pay@example.com');
  await assertPagePresentable(page, 'answers-search');
  await click(page.getByRole('button', { name: 'Open UK staff handbook' }).first());
  await assertTexts(page.locator('h2'), Object.keys(SECTIONS));
  assert.doesNotMatch(await page.locator('main').innerText(), /Internal/);
  await assertPagePresentable(page, 'answers-policy');
  await download(page, button(page, 'Download'));

  await go(page, 'Time off');
  await assertShows(page, '16.5 days free', '1 requested', 'Founders’ day', 'Holidays · SCT', 'Jonas Weber');
  const booking = page.getByRole('link', { name: 'Book time off' });
  assert.equal(await booking.getAttribute('href'), 'https://hr.example/leave');
  await assertPagePresentable(page, 'answers-time-off');
  await page.goto(`${server.url}/portal/payslip`);
  const query = await page.getByRole('link', { name: 'Query this' }).getAttribute('href');
  assert.match(query, /^mailto:pay@example.com.*3%2C094/);

  const abroad = await visit(t, server, '3', '/handbook?question=pension');
  await assertShows(abroad, 'Nothing matches');
  await ask(abroad, 'brandt');
  await click(abroad.getByRole('button', { name: 'Reports to Noor Haddad' }));
  await click(abroad.getByRole('button', { name: 'Noor Haddad' }));
  await assertTexts(abroad.locator('.chart ul strong'), ['Ada Brandt', 'Jonas Weber']);

  await go(manager, 'Team');
  await assertShows(manager, '21.5 days', 'Away until');
  assert.doesNotMatch(await manager.locator('main').innerText(), /Sick/);
  await assertPagePresentable(manager, 'answers-team');
});
