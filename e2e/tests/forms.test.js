// The form conventions that no example uses, on the view runtime alone, and with MCPJam's foreign classes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertTexts, button, click, openPage } from '../support/browser.js';
import { replaceElementClasses } from '../support/host.js';
import { viewRuntime } from '../support/runtime.js';
import { eventually } from '../support/wait.js';

const line = (at, value = '') => `<div data-optional>
  <label>Amount ${at}<input name="lines.${at}.amount" value="${value}"></label></div>`;

/** Mounts `html`, and answers each call with a failure in `failingField`, or else with the same view again. */
async function mount(t, html, failingField) {
  const page = await openPage(t);
  await page.setContent('<main id="view"></main>');
  await page.evaluate(replaceElementClasses);
  await page.addScriptTag({ content: viewRuntime() });
  await page.evaluate(([html, field]) => {
    const shown = () => ({ view: 'form', data: {}, html: `<h1>Calls: ${window.inputs.length}</h1>${html}` });
    window.inputs = [];
    async function call(_tool, input) {
      window.inputs.push(input);
      if (window.outcome) return window.outcome;
      return field ? { failure: { field, message: 'Too much.' } } : { shown: shown() };
    }
    window.mounted = window.mountView(document.getElementById('view'), { call });
    return window.mounted.show(shown());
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
      <button data-tool="refresh" data-keeps-typing>Refresh</button>`;
    const { page, assertSent } = await mount(t, html);
    await page.getByLabel('Odd').pressSequentially(typed);
    await button(page, 'Refresh').click();
    await page.getByText('Calls: 1').waitFor();
    await button(page, 'Save').click();
    await page.locator('label:has([name="lines.1.odd"][aria-invalid]:focus)').getByRole('alert').waitFor();
    await assertSent([{}]);
  });
}

/** A claim as the portal draws it: a hidden revision, index-named lines, and a blank line to add. */
function claim(revision, lines, title = 'Trip') {
  const fields = ([name, amount], at) => `<input name="lines.${at}.name" value="${name}" aria-label="Name ${at}">
    <input name="lines.${at}.amount" value="${amount}" aria-label="Amount ${at}">`;
  const record = `<input type="hidden" name="id" value="7"><input type="hidden" name="revision" value="${revision}">`;
  return `<h1>Revision ${revision}</h1>
    <details id="edit"><summary>Edit</summary><form data-tool="save">${record}
      <input name="title" value="${title}" aria-label="Title">${lines.map(fields).join('')}
      <div data-optional>${fields(['', ''], lines.length)}</div><button>Save</button></form></details>
    <form data-tool="submit">${record}<button>Submit</button></form>
    <form data-tool="tag" data-keeps-typing>${record}<button>Tag</button></form>`;
}

const TAXI = ['Taxi', '20'];
const HOTEL = ['Hotel', '172.60'];
const LUNCH = ['Lunch', '9'];

/** Mounts a claim with its form open. `answerWith` sets the next answer, and `refresh` repaints without a call. */
async function editClaim(t, lines) {
  const { page, assertSent } = await mount(t, '');
  const refresh = (html) => page.evaluate((html) => window.mounted.show({ view: 'claim', data: {}, html }), html);
  const answerWith = (html, failure) => page.evaluate(([html, failure]) => {
    window.outcome = { shown: { view: 'claim', data: {}, html }, failure };
  }, [html, failure]);
  await refresh(claim(1, lines));
  await click(page.getByText('Edit'));
  const values = () => page.locator('[name^=lines]').evaluateAll((all) => all.map((it) => it.value).join(' ').trim());
  return { page, assertSent, refresh, answerWith, values };
}

test('an edit in a closed section is asked about before another call, and revealed', async (t) => {
  const { page, assertSent } = await editClaim(t, [HOTEL]);
  await page.getByLabel('Amount 0').fill('72.60');
  await click(page.getByText('Edit'));
  await click(button(page, 'Submit'));
  await click(button(page, 'Keep editing'));
  assert.equal(await page.locator(':focus:visible').inputValue(), '72.60');
  await assertSent([]);
  await click(button(page, 'Submit'));
  await click(button(page, 'Discard and continue'));
  await assertSent([{ id: '7', revision: '1' }]);
});

test("the revision that one's own write brings is taken without a question or a warning", async (t) => {
  const { page, answerWith, values } = await editClaim(t, [HOTEL]);
  await page.getByLabel('Amount 0').fill('72.60');
  await answerWith(claim(2, [HOTEL]));
  await click(button(page, 'Tag'));
  await page.getByText('Revision 2').waitFor();
  assert.equal(await values(), 'Hotel 72.60');
  await assertTexts(page.locator('.changed, .draft, .question'), []);
});

test('after a conflict, typing follows its line and a new line stays new', async (t) => {
  const { page, answerWith, values } = await editClaim(t, [TAXI, HOTEL]);
  await page.getByLabel('Amount 1').fill('72.60');
  await page.getByLabel('Name 2').fill('Tip');
  await answerWith(claim(2, [HOTEL, LUNCH, LUNCH]), { message: 'Changed.', code: 'conflict' });
  await click(button(page, 'Save'));
  await assertTexts(page.getByRole('alert'), ['Changed.']);
  assert.equal(await values(), 'Hotel 72.60 Lunch 9 Lunch 9 Tip');
  assert.ok(await page.locator('form .changed').isVisible());
});

test('a refresh puts no typing over what was changed or removed elsewhere, and shows it instead', async (t) => {
  const { page, refresh, values } = await editClaim(t, [TAXI, HOTEL]);
  await page.getByLabel('Title').fill('Mine');
  await page.getByLabel('Amount 0').fill('25');
  await page.getByLabel('Amount 1').fill('72.60');
  await click(page.getByText('Edit'));
  await refresh(claim(2, [['Hotel', '99']], 'Theirs'));
  await refresh(claim(3, [['Hotel', '99']], 'Theirs'));
  assert.deepEqual([await page.getByLabel('Title').inputValue(), await values()], ['Theirs', 'Hotel 99']);
  const unplaced = 'Not saved: Title “Mine”, Taxi Amount 0 “25”, Hotel Amount 1 “72.60”';
  await assertTexts(page.locator('form .draft'), [`${unplaced}Discard`]);
  await click(button(page, 'Submit'));
  await page.getByRole('alertdialog').waitFor();
});

test('a refresh never gives an edited form a new revision unannounced, nor lets a waiting Enter send it', async (t) => {
  const { page, refresh, assertSent } = await editClaim(t, [HOTEL]);
  await page.getByLabel('Title').fill('Mine');
  await refresh(claim(2, [HOTEL]));
  await page.keyboard.press('Enter');
  assert.ok(await page.locator('form .changed').isVisible());
  await click(button(page, 'Save'));
  await assertSent([{ id: '7', revision: '2', title: 'Mine', lines: [{ name: 'Hotel', amount: '172.60' }] }]);
});

test('a confirm button that its section reveals under the pointer waits for a click of its own', async (t) => {
  const { page, assertSent } = await mount(t, `<details style="position: relative"><summary>Mark paid</summary>
    <button data-tool="pay" style="position: absolute; inset: 0; width: 100%">Yes</button></details>`);
  await click(page.getByText('Mark paid'));
  await page.mouse.down();
  await page.mouse.up();
  await page.locator('[data-tool=pay][aria-disabled]').waitFor();
  await assertSent([]);
  await click(button(page, 'Yes'));
  await assertSent([{}]);
});
