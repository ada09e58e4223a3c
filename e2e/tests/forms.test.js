// The form conventions that no example uses, on the view runtime alone, and with MCPJam's foreign classes.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { button, openPage } from '../support/browser.js';
import { replaceElementClasses } from '../support/host.js';
import { eventually } from '../support/wait.js';

const line = (at, value = '') => `<div data-optional>
  <label>Amount ${at}<input name="lines.${at}.amount" value="${value}"></label></div>`;

/** Mounts `html`, and answers each call with a failure in `failingField`, or else with the same view again. */
async function mount(t, html, failingField) {
  const page = await openPage(t);
  await page.setContent('<main id="view"></main>');
  await page.evaluate(replaceElementClasses);
  for (const name of ['locale', 'fields', 'optimistic', 'repaint', 'notes', 'view']) {
    await page.addScriptTag({ path: join(import.meta.dirname, `../../kit/assets/${name}.js`) });
  }
  await page.evaluate(([html, field]) => {
    const shown = () => ({ view: 'form', data: {}, html: `<h1>Calls: ${window.inputs.length}</h1>${html}` });
    window.inputs = [];
    async function call(_tool, input) {
      window.inputs.push(input);
      return field ? { failure: { field, message: 'Too much.' } } : { shown: shown() };
    }
    return window.mountView(document.getElementById('view'), { call }).show(shown());
  }, [html, failingField]);
  const assertSent = (expected) => eventually(async () => {
    assert.deepEqual(await page.evaluate(() => window.inputs), expected);
  });
  return { page, assertSent };
}

test('gaps in a list close up, and a failure still lands on the row that caused it', async (t) => {
  const html = `<form data-tool="save">${line(0)}${line(1)}${line(2)}<button>Save</button></form>`;
  const { page, assertSent } = await mount(t, html, 'lines.1.amount');
  await page.getByLabel('Amount 0').fill('1');
  await page.getByLabel('Amount 2').fill('3');
  await button(page, 'Save').click();
  await assertSent([{ lines: [{ amount: '1' }, { amount: '3' }] }]);
  assert.equal(await page.locator('[aria-invalid]').getAttribute('name'), 'lines.2.amount');
});

test('a button can submit its form without one row', async (t) => {
  const html = `<form data-tool="save">${line(0)}${line(1)}<button data-without="lines.0">Remove</button></form>`;
  const { page, assertSent } = await mount(t, html);
  await page.getByLabel('Amount 0').fill('1');
  await page.getByLabel('Amount 1').fill('2');
  await button(page, 'Remove').click();
  await assertSent([{ lines: [{ amount: '2' }] }]);
});

test('a file is sent when chosen, and the rest of its form keeps what was typed', async (t) => {
  const html = `<form data-tool="save"><input type="hidden" name="id" value="7">${line(0)}
    <input type="file" name="receipt" aria-label="Receipt" data-tool="attach"></form>`;
  const { page, assertSent } = await mount(t, html);
  await page.getByLabel('Amount 0').fill('12');
  await page.getByLabel('Receipt').setInputFiles({ name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from('hi') });
  await assertSent([{ id: '7', receipt: { name: 'a.txt', base64: 'aGk=' } }]);
  await page.getByText('Calls: 1').waitFor();
  assert.equal(await page.getByLabel('Amount 0').inputValue(), '12');
});

test('ticks, choices and numbers are sent as what they are', async (t) => {
  const html = `<form data-tool="save"><input type="checkbox" name="on" aria-label="On">
    <input type="checkbox" name="off"><input type="checkbox" name="tag" value="unticked">
    <input type="radio" name="size" value="s" checked><input type="radio" name="size" value="l">
    <input type="number" name="count" value="2">
    <div data-optional><select name="unit"><option>km</option></select></div><button>Save</button></form>`;
  const { page, assertSent } = await mount(t, html);
  await page.getByLabel('On').check();
  await button(page, 'Save').click();
  await assertSent([{ on: true, off: false, size: 's', count: 2 }]);
});

const MALFORMED = {
  'a number': ['type="number"', '1-2'], 'half a date': ['type="date"', '02'], JSON: ['data-json', '{'],
};

for (const [kind, [attributes, typed]] of Object.entries(MALFORMED)) {
  test(`${kind} that cannot be read stops the call, even after a re-render`, async (t) => {
    const html = `<form data-tool="save">${line(0)}
      <div data-optional><label>Odd<input name="lines.1.odd" ${attributes}></label></div><button>Save</button></form>
      <button data-tool="refresh">Refresh</button>`;
    const { page, assertSent } = await mount(t, html);
    await page.getByLabel('Odd').pressSequentially(typed);
    await button(page, 'Refresh').click();
    await page.getByText('Calls: 1').waitFor();
    await button(page, 'Save').click();
    await page.locator('label:has([name="lines.1.odd"][aria-invalid]:focus)').getByRole('alert').waitFor();
    await assertSent([{}]);
  });
}
