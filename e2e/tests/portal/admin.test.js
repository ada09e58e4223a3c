import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, click, openPage } from '../../support/browser.js';
import { callTool } from '../../support/client.js';
import { PAY, payFile, startCompany } from '../../support/company.js';
import { assertShows } from '../../support/demo.js';

const STAFF = `Employee ID,Name,Email,Country
1,Noor Haddad,noor@example.com,US
2,Ada Brandt,ada@example.com,US
3,Ben Okafor,ben@example.com,GB
4,Fia Lund,fia@example.com,GB
5,Jörg Weiß,joerg@example.com,DE
6,Uta Roth,uta@example.com,DE
`;

// Each provider numbers its people from 1. The British and the American one share a layout.
const bureau = (date, [one, other], raise) => `Employee No,Name,Pay Date,Basic Pay,SSP,Tax,Net Pay
1,"${one}",${date},${3000 + raise}.00,0.00,400.00,${2600 + raise}.00
2,"${other}",${date},2000.00,55.50,250.00,1805.50
`;
const PAYROLLS = {
  'us.csv': (month, raise) => bureau(`${month}/25/2026`, ['Brandt, Ada', 'Haddad, Noor'], raise),
  'uk.csv': (month, raise) => bureau(`28/${month}/2026`, ['Fia Lund', 'Ben Okafor'], raise),
  'lohn.csv': (month, raise) => `Pers.-Nr.;Mitarbeiter;Zahltag;Gehalt;Lohnsteuer;KV;Netto
1;Roth, Uta;27.${month}.2026;${4000 + raise},00;700,00;320,40;${2979 + raise},60
2;Weiß, Jörg;27.${month}.2026;3500,00;560,00;280,35;2659,65
`,
};

async function openAdminPage(t, people) {
  const server = await startCompany(t, undefined, people);
  await server.run('role', 'grant', '1', 'payroll');
  const page = await openPage(t);
  await page.goto(`${server.url}/portal/admin`);
  await page.getByLabel('Your key').fill(await server.run('key', 'create', '--employee', '1'));
  await button(page, 'Sign in').click();
  await page.waitForURL(`${server.url}/portal/admin`);
  const settled = async () => {
    await page.locator('#progress').waitFor({ state: 'hidden' });
    await page.locator('.decide').waitFor();
  };
  async function drop(text, name = 'pay.csv') {
    const dataTransfer = await page.evaluateHandle(([text, name]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    }, [text, name]);
    await page.locator('.drop').dispatchEvent('drop', { dataTransfer });
    await settled();
  }
  const netOf = async (employee) => {
    const key = await server.run('key', 'create', '--employee', employee);
    const { payslip } = await callTool(server, 'get_payroll', {}, key);
    return payslip && `${payslip.currency} ${payslip.net}`;
  };
  return { server, page, drop, settled, netOf };
}

test('three payrolls with their own numbers are set up once, and then take one drop and one click', async (t) => {
  const { page, drop, settled, netOf } = await openAdminPage(t, STAFF);
  const release = async () => {
    await click(button(page, 'Release now'));
    await page.locator('#report .outcome-note').waitFor();
  };
  for (const [name, file] of Object.entries(PAYROLLS)) {
    await drop(file(10, 0), name);
    await assertShows(page, 'These people were found by their names');
    if (name === 'lohn.csv') {
      await page.getByRole('group', { name: 'What is the column "KV"?' }).getByRole('combobox').selectOption('Tax');
      await settled();
    }
    assert.doesNotMatch(await page.locator('main').innerText(), /--|toml|employee-portal|_id/);
    await release();
  }
  assert.deepEqual(await Promise.all(['2', '4', '6'].map(netOf)), ['USD 2600.00', 'GBP 2600.00', 'EUR 2979.60']);

  for (const [name, file] of Object.entries(PAYROLLS)) {
    await drop(file(11, 100), `november-${name}`);
    assert.equal(await page.locator('#questions').count(), 0, name);
    await release();
  }
  assert.deepEqual(await Promise.all(['2', '4', '6'].map(netOf)), ['USD 2700.00', 'GBP 2700.00', 'EUR 3079.60']);
  await page.locator('#runs li').nth(5).waitFor();
  assert.deepEqual(await page.locator('#sources a').allInnerTexts(), ['lohn', 'uk', 'us']);
});

test('a draft is seen by nobody until it is released, and a faulty file cannot be imported', async (t) => {
  const { page, drop, settled, netOf } = await openAdminPage(t);
  await drop(PAY.replace('906.00', 'lots'));
  await page.locator('#report li', { hasText: /row 5.*Amount/i }).waitFor();
  assert.equal(await page.locator('[data-apply]').count(), 0);
  await click(button(page, 'Cancel'));

  await page.locator('[name=file]').setInputFiles(payFile(PAY));
  await settled();
  await click(button(page, 'Import as draft'));
  await click(page.locator('#runs summary', { hasText: 'Release' }));
  assert.equal(await netOf('2'), null);
  await click(button(page, 'Release now'));
  await assertShows(page, 'Run 1 is released: 2 payslips are visible.');
  assert.equal(await netOf('2'), 'USD 3094.00');
});

test('an open file and its answers outlast a reload, and none carries over to the next file', async (t) => {
  const { page, drop, settled } = await openAdminPage(t);
  await drop(PAY);
  await page.getByLabel('Kind of pay').selectOption('An extra payment');
  await assertShows(page, ': off-cycle.');
  await page.reload();
  await settled();
  assert.equal(await page.getByLabel('Kind of pay').inputValue(), 'off_cycle');
  await click(button(page, 'Import as draft'));
  await page.locator('#runs li').waitFor();
  await drop(PAY.replaceAll('11-25', '12-23'));
  assert.equal(await page.getByLabel('Kind of pay').inputValue(), 'regular');
});

test('a plan cannot be applied while a changed answer is on its way', async (t) => {
  const { page, drop } = await openAdminPage(t);
  await drop(PAY);
  const checked = Promise.withResolvers();
  await page.route('**/admin/import', (route) => checked.promise.then(() => route.continue()));
  await page.getByLabel('Kind of pay').selectOption('An extra payment');
  await assertShows(page, 'Reading the file');
  assert.ok(await button(page, 'Release now').isDisabled());
  checked.resolve();
  await page.locator('[data-apply=release]:enabled').waitFor();
});

test('a double click on Withdraw releases nothing, and a correction can be undone', async (t) => {
  const { server, page, netOf } = await openAdminPage(t);
  await server.load('pay', PAY, '--release');
  await server.load('pay', PAY.replace('906.00', '900.00'), '--release', '--replaces', '1');
  await server.load('pay', PAY.replaceAll('11-25', '12-23'));
  await page.reload();
  await page.locator('#withdraw-3 summary').dblclick();
  assert.match(await server.run('run', 'list'), /3 +2026-12-23 +draft/);
  await page.reload();
  await click(page.locator('#withdraw-2 summary'));
  await click(button(page, 'Go back to run 1'));
  await assertShows(page, 'Run 1 is released');
  assert.equal(await netOf('2'), 'USD 3094.00');
});
