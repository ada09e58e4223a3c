// WCAG 2.2 AA in both themes, and no sideways scroll at 320 px, for the pages of /portal.
import { test } from 'node:test';
import { button, click, findView, openPage } from '../../support/browser.js';
import { PAY, payFile, startCompany } from '../../support/company.js';
import { assertPagePresentable, openEverySection } from '../../support/looks.js';
import { startPortal } from '../../support/server.js';

const SECTIONS = {
  'Mina Aldane': ['', '/me', '/pay', '/documents', '/travel', '/directory', '/request?id=C-1006'],
  'Cleo Marchetti': ['/approvals', '/repayments', '/expenses'],
};

test('every page of /portal is presentable', async (t) => {
  const server = await startPortal(t);
  async function visit(t, path, person) {
    const page = await openPage(t);
    await page.goto(`${server.url}/portal${path}`);
    if (person) await page.getByRole('button', { name: person }).click();
    await (person ? button(page, 'Sign out') : page.getByRole('heading', { name: 'Sign in' })).waitFor();
    return page;
  }

  await t.test('sign-in', async (t) => assertPagePresentable(await visit(t, ''), 'page-sign-in'));
  for (const [person, paths] of Object.entries(SECTIONS)) {
    for (const path of paths) {
      await t.test(`/portal${path}`, async (t) => {
        const page = await visit(t, path, person);
        await findView(page);
        await assertPagePresentable(page, `page-${path.match(/\w+/) ?? 'home'}`);
      });
    }
  }
  await t.test('apps', async (t) => assertPagePresentable(await visit(t, '/apps', 'Mina Aldane'), 'page-apps'));
});

const STAFF_EXPORT = `Employee ID,Name,Email,Job Title,Employment Status,Salary,NI Number,Manager ID
1,Noor Haddad,noor@example.com,Director,Full-Time,91000,QQ123456A,
2,Ada Brandt,ada@example.com,Senior Engineer,Terminated,64000,QQ123457A,1
3,Ben Okafor,ben@example.com,Designer,Gardening,52000,QQ123458A,1
4,Fia Lund,fia@example.com,Accountant,Part-Time,38000,QQ123459A,9
`;
const BUREAU_EXPORT = `Employee No,Name,Pay Date,Tax Code,Basic Pay,SSP,Total Gross,PAYE,Employee NI,Employer NI,Net Pay
71,Ada Brandt,28/10/2026,1257L,£3100.00,£118.75,£3218.75,£410.40,£164.16,£402.45,£2644.19
72,Noor Haddad,28/10/2026,BR,£5200.00,£0.00,£5200.00,£1032.20,£271.50,£717.45,£3896.30
`;

test('the admin page is presentable at each step of an import', async (t) => {
  const server = await startCompany(t);
  for (const role of ['admin', 'payroll']) await server.run('role', 'grant', '1', role);
  const page = await openPage(t);
  await page.goto(`${server.url}/portal/admin`);
  await page.getByLabel('Your key').fill(await server.run('key', 'create', '--employee', '1'));
  await button(page, 'Sign in').click();
  async function check(name, selector) {
    await page.locator(selector).first().waitFor();
    await page.locator('#progress').waitFor({ state: 'hidden' });
    await assertPagePresentable(page, `page-admin-${name}`);
  }
  const choose = (text) => page.locator('[name=file]').setInputFiles(payFile(text));

  await check('empty', '.drop');
  const files = { unknown: 'Wer,Was\nAda,1\n', people: STAFF_EXPORT, faulty: `${PAY}9,x\n` };
  for (const [name, file] of Object.entries(files)) {
    await choose(file);
    await check(name, '.decide');
    await click(button(page, 'Cancel'));
  }
  await choose(BUREAU_EXPORT);
  await check('pay', '.decide');
  await click(button(page, 'Release now'));
  await check('done', '#runs li');
  await server.load('pay', PAY, '--release');
  await server.load('pay', PAY.replace('906.00', '900.00'), '--release', '--accept');
  await page.reload();
  await click(page.locator('#withdraw-3 summary'));
  await check('runs', '#runs details[open]');
  await click(page.getByRole('link', { name: 'pay', exact: true }));
  await openEverySection(page);
  await check('source', '#source');
});
