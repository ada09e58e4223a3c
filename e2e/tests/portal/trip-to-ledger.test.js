// A trip abroad from its estimate to a DATEV file, in /portal, at a company that is imported from files.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertTexts, button, click, openPage } from '../../support/browser.js';
import { startCompany } from '../../support/company.js';
import { assertShows } from '../../support/demo.js';
import { assertPagePresentable } from '../../support/looks.js';
import { applyImport, download, drop, fill, visit } from '../../support/pages.js';
import { run } from '../../support/programs.js';
import { eventually } from '../../support/wait.js';

const PEOPLE = `Personalnummer;Name;E-Mail-Adresse;Manager ID;Land;Arbeitgeber;Kostenstelle
1;Noor Haddad;noor@example.com;;DE;Falkenau GmbH;100
2;Jonas Weber;jonas@example.com;1;DE;Falkenau GmbH;410
3;Fia Lund;fia@example.com;1;DE;Falkenau GmbH;200
`;
const GERMAN_TABLE = `country,country_name,place,full_day,part_day,lodging_flat
CH,Schweiz,Genf,70,47,197
CH,Schweiz,,70,47,195
IT,Italien,Rom,48,32,150
IT,Italien,,42,28,150
LU,Luxemburg,,63,42,139
`;
/** Invented. */
const EXCHANGE_RATES = 'Date,USD,CHF,\n2026-11-11,1.2,0.8,\n2026-11-10,1.2,0.9,\n';

const assertTotal = (page, total) => assertTexts(page.locator('.figure'), [total]);

async function unfold(scope, selector) {
  const details = scope.locator(selector);
  if (!(await details.evaluate((it) => it.open))) await click(details.locator('> summary'));
  return details;
}

/** As large as a phone's. */
async function photoOfReceipt(t) {
  const page = await openPage(t, { viewport: { width: 750, height: 1000 }, deviceScaleFactor: 4 });
  await page.setContent(`<body style="font: 40px monospace; padding: 60px; background: linear-gradient(#fff, #dcd5c6)">
    <h3>Hotel am Genfersee</h3><p>1 Nacht</p><p>CHF 160.00</p>`);
  return page.screenshot({ type: 'jpeg', quality: 100 });
}

async function importRates(finance) {
  for (const [name, table] of [['bmf-2026.csv', GERMAN_TABLE], ['eurofxref.csv', EXCHANGE_RATES]]) {
    await drop(finance, name, table);
    await applyImport(finance);
    await finance.reload();
  }
  await click(finance.getByRole('link', { name: 'Rates', exact: true }).last());
  await assertShows(finance, 'German foreign per diem');
  await assertPagePresentable(finance, 'ledger-rates');
}

async function estimate(page) {
  const form = await unfold(page, '#allowance');
  await fill(form, { Destination: 'Rome', Leaving: '2026-11-09T07:00', Back: '2026-11-12T20:00' });
  await fill(await unfold(form, '#stops-new'), { Place: 'Geneva', Arrival: '2026-11-11' });
  await click(button(page, 'Estimate'));
  // Rome's first and full day, then Geneva's full and last day.
  await assertShows(page, '€197.00', 'Rom', 'Genf');
  await unfold(page, '#journey');
  await (await unfold(page, '#meals-estimate')).getByLabel('Lunch').nth(1).selectOption('Employer');
  await click(button(page, 'Estimate'));
  await assertShows(page, '€177.80');
  await assertPagePresentable(page, 'ledger-estimate');
}

async function claim(page, photo) {
  async function add(category, values, [section, more], total) {
    await unfold(page, 'details[id^=edit-]');
    const line = await unfold(page, '#add-expense');
    await line.getByLabel('Category').selectOption(category);
    await fill(line, values);
    await fill(await unfold(line, section), more);
    await assertPagePresentable(page, `ledger-claim-${category}`);
    await click(button(page, 'Save claim'));
    await assertTotal(page, total);
  }
  await unfold(page, '#as-claim');
  await click(button(page, 'Start claim'));
  await assertTotal(page, '€177.80');
  const hotel = { Description: 'Hotel', Date: '2026-11-11', Amount: '160' };
  await add('lodging', hotel, ['#foreign-new', { 'Currency code': 'CHF' }], '€377.80');
  const taxi = { Description: 'Taxi zum Flughafen', Date: '2026-11-09', Amount: '21.40' };
  await add('ground', taxi, ['#books-new', { 'VAT %': '7' }], '€399.20');

  await page.getByLabel('The receipt is for').selectOption('2');
  const file = { name: 'hotel.jpg', mimeType: 'image/jpeg', buffer: photo };
  await page.getByLabel('Add a photo or PDF').setInputFiles(file);
  const stored = await readFile(await download(page, button(page, 'hotel.jpg')));
  assert.ok(stored.length < photo.length / 2, `${photo.length} bytes became ${stored.length}`);
  await click(button(page, 'Submit for approval'));
  await assertShows(page, 'With Noor Haddad');
}

async function claimADrive(page, server) {
  await page.goto(`${server.url}/portal/travel`);
  await fill(await unfold(page, '#new-claim'), { 'What is it for?': 'Fahrt zum Kunden' });
  await click(button(page, 'Start claim'));
  await fill(await unfold(page, '#add-mileage'), { Journey: 'Ulm', Date: '2026-11-16', 'Distance in km': '120' });
  await click(button(page, 'Save claim'));
  await assertTotal(page, '€36.00');
  await click(button(page, 'Submit for approval'));
  await assertShows(page, 'With Noor Haddad');
}

/** Opens the trip's claim, looks at the other one and comes back by keyboard, and leaves both approved. */
async function approve(page, name, change = async () => {}) {
  await assertPagePresentable(page, `ledger-queue-${name}`);
  await click(page.locator('[data-item]').first().getByRole('button', { name: 'Open' }));
  const title = (text) => assertTexts(page.locator('h1'), [text]);
  const receipt = page.locator('.beside img');
  await receipt.scrollIntoViewIfNeeded();
  // The photo has been shrunk to four million pixels.
  await eventually(async () => assert.equal(await receipt.evaluate((it) => it.naturalHeight), 2309));
  const line = await page.locator('.line', { hasText: 'Hotel' }).boundingBox();
  const picture = await receipt.boundingBox();
  assert.ok(picture.x >= line.x + line.width && Math.abs(picture.y - line.y) < 20, 'The receipt is beside its line.');
  const first = await page.locator('h1').innerText();
  await page.keyboard.press('ArrowRight');
  await title('Fahrt zum Kunden');
  await page.keyboard.press('ArrowLeft');
  await title(first);
  await change();
  await assertPagePresentable(page, `ledger-check-${name}`);
  await click(button(page, 'Approve'));
  await button(page, 'Approve').waitFor({ state: 'detached' });
  await page.keyboard.press('ArrowRight');
  await title('Fahrt zum Kunden');
  await click(button(page, 'Approve'));
  await button(page, 'Approve').waitFor({ state: 'detached' });
}

async function reduceTheHotel(page) {
  const form = await unfold(page, 'details[id^=reduce-]');
  await form.getByRole('combobox').selectOption('2');
  await fill(form, { 'Pay in EUR, or 0 to refuse': '190', Reason: 'Without the minibar' });
  await click(button(page, 'Change this line'));
  await assertTotal(page, '€389.20');
}

async function setAccounts(page, server) {
  await page.goto(`${server.url}/portal/admin/accounts`);
  await click(page.getByRole('link', { name: 'SKR03' }));
  await fill(page, { 'Owed to employees': '1740', 'Adviser number': '29098', 'Client number': '55003' });
  await click(button(page, 'Save'));
  await assertShows(page, 'The accounts are saved.');
  assert.equal(await page.getByLabel('Lodging').inputValue(), '4666');
  await assertPagePresentable(page, 'ledger-accounts');
}

test('a trip abroad goes from its estimate to a file that a DATEV parser reads', async (t) => {
  const server = await startCompany(t, {}, PEOPLE);
  await server.run('role', 'grant', '3', 'finance');
  const finance = await visit(t, server, '3', '/admin');
  await importRates(finance);

  const traveller = await visit(t, server, '2', '/travel');
  await estimate(traveller);
  await claim(traveller, await photoOfReceipt(t));
  await claimADrive(traveller, server);
  await approve(await visit(t, server, '1', '/approvals'), 'manager');
  await finance.goto(`${server.url}/portal/approvals`);
  await approve(finance, 'finance', () => reduceTheHotel(finance));

  await setAccounts(finance, server);
  await finance.goto(`${server.url}/portal/repayments`);
  await assertTotal(finance, '€425.20');
  await unfold(finance, '#create-batch');
  await click(button(finance, 'Create this batch'));
  await unfold(finance, '#files-1');
  await assertPagePresentable(finance, 'ledger-batch');
  const file = await download(finance, button(finance, 'DATEV'));
  assert.deepEqual(JSON.parse(await run(t, ['python', join(import.meta.dirname, 'read_datev.py'), file])), [
    ['4664', '1740', '177.80', '', 'C-1001'],
    ['4666', '1740', '190.00', '', 'C-1001'],
    ['4663', '1740', '21.40', '8', 'C-1001'],
    ['4668', '1740', '36.00', '', 'C-1002'],
  ]);
  await click(button(finance, 'See claims'));
  await assertShows(finance, '€425.20', 'Jonas Weber');
  await assertPagePresentable(finance, 'ledger-expenses');
});
